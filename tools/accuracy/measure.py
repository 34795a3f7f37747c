"""Runs fpmath on what the results folder lacks, and repeats each faulty call by itself."""

import hashlib
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from calls import repeat
from claims import claims_of, unrepeated
from libraries import Library, library_named
from plan import is_long_sweep, known_inputs, order_of, search_options, steps_of
from records import Json, folder_of, load, operation_of, save, subject_of
from schedule import Failed, OutOfTime, Stages, Task
from sources import Source

# Functions to a command: a framework is slow to import, but an unfinished command is kept only as a checkpoint.
BATCH = 24


def trim(record: Json) -> None:
    """Drops the bulk that no page needs."""
    claimed = {claim.input for claim in claims_of(record)}
    for row in record["results"]:
        row["binades"] = [one for one in row.get("binades", []) if tuple(one.get("worst_input", ())) in claimed]
        for key in ("fixed_samples", "branches", "stages"):
            row.pop(key, None)


@dataclass(frozen=True)
class Measurer:
    fpmath: Path
    results: Path
    source: Source
    only: list[str]
    formats: list[str]
    steps: list[str]
    count: int
    deadline: float

    @property
    def library(self) -> Library:
        return library_named(self.source.spec)

    def path(self, name: str) -> Path:
        return folder_of(self.results, self.source.name) / name

    def run(self, arguments: list[str]) -> Json:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+", errors="replace") as messages:
            report = Path(folder) / "report.json"
            command = self.source.command(self.fpmath, arguments)
            command += ["--python", sys.executable] if self.source.spec.startswith("python:") else []
            with subprocess.Popen([*command, "--json", report], stdout=subprocess.DEVNULL, stderr=messages) as process:
                try:
                    status = process.wait(min(self.deadline - time.monotonic(), 1e9))
                except subprocess.TimeoutExpired:
                    process.kill()
                    raise OutOfTime from None
            if status not in (0, 1, 3) or not report.exists():
                messages.seek(0)
                raise Failed(f"`{' '.join(command)}` ended with status {status}\n{messages.read().rstrip()}")
            return load(report)

    def list_functions(self, _threads: int) -> list[Task]:
        entry = self.run(["list"])["libraries"][0]
        if not entry["functions"]:
            raise Failed(f"fpmath finds no function in {self.source.name}")
        save(self.path("library.json"), {"name": self.source.name, "functions": entry["functions"]})
        return []

    def labelled(self, row: Json) -> Json:
        """fpmath knows a library by its path, and the pages know it by its name and release."""
        if problem := self.source.mismatch(row["version"], row.get("file", "")):
            raise Failed(problem)
        return {**row, "library": self.source.spec, "version": self.source.version or row["version"]}

    def options(self, step: str, conformance: Json | None) -> tuple[str, ...]:
        errno = ("--errno", self.library.errno) if self.library.errno else ()
        if conformance is None:
            return errno
        mode = ("--denormals", "ftz-daz") if self.library.may_flush else ()
        # The sweeps of binary32 take most of the time even without flags.
        flags = ("--flags", *errno) if errno and not is_long_sweep(step, conformance) else ()
        inputs = search_options(operation_of(conformance), self.count) if step == "search" else ()
        return (*inputs, *mode, *flags)

    def measure(self, step: str, names: list[str], options: tuple[str, ...], threads: int) -> list[Task]:
        start = time.monotonic()
        key = hashlib.sha256(json.dumps([step, names, options]).encode()).hexdigest()[:12]
        scratch = self.path(f"{key}.{'wc' if step == 'known' else 'checkpoint'}")
        if step == "conform":
            arguments = ["conform", *names, *options]
        elif step == "known":
            scratch.write_text("\n".join(input for name in names for input in known_inputs()[name]))
            arguments = ["audit", *names, *options, "--inputs", str(scratch)]
        else:
            arguments = ["audit", *names, *options, "--resume", str(scratch)]
        report = self.run([*arguments, "--timeout", "60", "--threads", str(threads)])
        scratch.unlink(missing_ok=True)
        print(f"{self.source.name}, {step}, {time.monotonic() - start:.1f} s: {' '.join(names)}", flush=True)
        for name in names:
            record = {
                "step": step,
                "count": self.count if step == "search" else None,
                "cpu": report["environment"]["cpu"],
                "results": [self.labelled(row) for row in report["results"] if row["function"] == name],
                "failures": [self.labelled(one) for one in report["failures"] if one["function"] == name],
                "calls": {},
            }
            if not record["results"] and not record["failures"]:
                raise Failed(f"fpmath reported nothing of {name} in {self.source.name}")
            trim(record)
            save(self.path(f"{name}.{step}.json"), record)
        return self.repetitions([self.path(f"{name}.{step}.json") for name in names])

    def repeat_calls(self, path: Path, _threads: int) -> list[Task]:
        record = load(path)
        try:
            record["calls"] |= repeat(record, unrepeated(record), self.source.launcher)
        except (OSError, subprocess.SubprocessError, ImportError) as error:
            raise Failed(f"{path}: the plain calls failed: {error}") from error
        save(path, record)
        return []

    def repetitions(self, paths: list[Path]) -> list[Task]:
        """They come before all measuring, since a record is of no use without them."""
        return [Task((-1,), partial(self.repeat_calls, path)) for path in paths if unrepeated(load(path))]

    def tasks(self, step: str, functions: dict[str, Json | None]) -> list[Task]:
        """`functions` has each one's record of conformance, unless that is the step."""
        alike = defaultdict(list)
        for place, (name, record) in enumerate(functions.items()):
            operation = operation_of(record) if record else None
            # One file of known inputs serves only functions with the same arguments.
            arguments = tuple(operation.arguments) if operation and step == "known" else ()
            size = 1 if record and is_long_sweep(step, record) else BATCH
            order = order_of(step, record) if record else (0, 0)
            alike[order, self.options(step, record), arguments, size].append((place, name))
        tasks = []
        for (order, options, _, size), group in alike.items():
            # Cut before the finished ones are left out, so that a batch finds its checkpoint again.
            for batch in (group[first : first + size] for first in range(0, len(group), size)):
                if names := [name for _, name in batch if not self.path(f"{name}.{step}.json").exists()]:
                    run = partial(self.measure, step, names, options)
                    tasks.append(Task((*order, batch[0][0]), run, self.library.on_gpu))
        return tasks

    def stages(self) -> Stages:
        if not (index := self.path("library.json")).exists():
            yield [Task((-1,), self.list_functions, self.library.on_gpu)]
        if not index.exists():
            return
        names = [name for name in load(index)["functions"] if not self.only or name in self.only]
        unfinished = self.repetitions([path for name in names for path in index.parent.glob(f"{name}.*.json")])
        yield unfinished + self.tasks("conform", dict.fromkeys(names))
        # Those records tell each function's format.
        records = {name: load(path) for name in names if (path := self.path(f"{name}.conform.json")).exists()}
        tasks = []
        for step in (step for step in self.steps if step != "conform"):
            tasks += self.tasks(step, {
                name: record for name, record in records.items()
                if step in steps_of(record) and (step == "known" or subject_of(record)["format"] in self.formats)
            })
        yield tasks
