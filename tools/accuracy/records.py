"""The results folder: a file for each library, function and step, so that folders join by copying."""

import json
import re
from pathlib import Path
from typing import Any

from libraries import release
from operations import Operation, operation

Json = dict[str, Any]
# The least thorough first.
STEPS = ["conform", "known", "search", "sweep"]


def file_name(text: str) -> str:
    return re.sub(r"[^\w.+]+", "-", text).strip("-.")


def folder_of(results: Path, name: str) -> Path:
    return results / file_name(name)


def write_atomically(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(content, encoding="utf-8")
    draft.replace(path)


def save(path: Path, record: Json) -> None:
    write_atomically(path, json.dumps(record))


def load(path: Path) -> Json:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise SystemExit(f"{path} is damaged ({error}); delete it to measure it again") from error


def subject_of(record: Json) -> Json:
    return (record["results"] + record["failures"])[0]


def operation_of(record: Json) -> Operation:
    subject = subject_of(record)
    old_glibc = subject["library"] == "glibc" and release(subject["version"]) < (2, 43)
    return operation(subject["function"], subject["format"], integer_fromfp=old_glibc)
