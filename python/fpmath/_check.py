"""`fpmath check` as a function."""

from __future__ import annotations

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence
from xml.etree import ElementTree

from ._command import Outcome, run
from ._report import Error, SubjectFailure


@dataclass(frozen=True, repr=False)
class Check:
    """`text` is what the command prints. It is true if it `passed`."""

    functions: tuple[str, ...]
    # What was found, for each function that fails.
    failures: dict[str, str]
    text: str

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text


def failure_of(outcome: Outcome) -> Error:
    message = (outcome.output + outcome.messages.removeprefix("fpmath: ")).strip()
    return (SubjectFailure if outcome.status == 3 else Error)(message or f"fpmath ended with status {outcome.status}")


def check(
    file: str | os.PathLike[str],
    library: str | os.PathLike[str],
    *,
    update: bool = False,
    quick: bool = False,
    only: str | Sequence[str] | None = None,
    options: Sequence[str] = (),
) -> Check:
    """Checks `library`, which is what `--lib` takes, against the limits and known failures in `file`.

    `update` writes the file, and then confirms it by a quick check. `options` are any others of `fpmath check`.
    Raises `Error` or `SubjectFailure`.
    """
    words = ["check", os.path.abspath(file), f"--lib={os.fspath(library)}", *options]
    if only is not None:
        words.append("--only=" + (only if isinstance(only, str) else ",".join(only)))
    changes = ""
    if update:
        outcome = run([*words, "--update", *["--quick"] * quick], [], "")
        if outcome.status != 0:
            raise failure_of(outcome)
        changes = outcome.output

    # The JUnit file decides, since every exit status reads as 0 where SIGCHLD is ignored.
    with tempfile.TemporaryDirectory(prefix="fpmath-") as folder:
        path = Path(folder, "report.xml")
        outcome = run([*words, f"--junit={path}", *["--quick"] * (quick or update)], [], "")
        written = path.read_bytes() if path.exists() else b""
    if not written or outcome.status not in (0, 1):
        raise failure_of(outcome)
    sys.stderr.write(outcome.messages)
    found = {case.attrib["name"]: case.findtext("failure") for case in ElementTree.fromstring(written).iter("testcase")}
    failures = {name: text for name, text in found.items() if text is not None}
    return Check(tuple(sorted(found)), failures, changes + outcome.output)
