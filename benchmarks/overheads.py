#!/usr/bin/env python3
"""Times audits of every function, swept and searched, beside plain MPFR, and lists the worst first.

Each is run short and long. An overhead is the time of one thread, beyond the subject's own calls:
that of the short run, and that of each further input. With --interfaces, it times the other ways to
use fpmath instead, with the subject and the start-up.
"""

import argparse
import array
import json
import math
import os
import random
import re
import resource
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

#: Where a sweep's windows start. The other arguments are fixed.
STARTS = (-0.3, 0.6, 2.3, 37.0)
FIXED_REAL, FIXED_INTEGER = "1.7", "3"
#: The width and the precision of each format.
FORMATS = {
    "bfloat16": (16, 8),
    "binary16": (16, 11),
    "binary32": (32, 24),
    "binary64": (64, 53),
    "x87": (80, 64),
    "binary128": (128, 113),
}


class Subject(NamedTuple):
    function: str
    library: str
    #: The type of each argument, such as "binary32" or "int32".
    types: list[str]

    def is_searched(self) -> bool:
        return sum(FORMATS.get(name, (32, 0))[0] for name in self.types) > 32

    def window(self, start: float, inputs: int) -> list[str]:
        """The options for so many values of the first real argument, or for a binade of them."""
        swept = next(i for i, name in enumerate(self.types) if name in FORMATS)
        bits = FORMATS[self.types[swept]][1] - 1
        significand, exponent = math.frexp(abs(start))
        first = int(2 * significand * 2**bits)
        ends = [f"{'-' * (start < 0)}{n:#x}p{exponent - 1 - bits}" for n in (first, first + min(inputs, 2**bits) - 1)]
        ranges = [FIXED_REAL if name in FORMATS else FIXED_INTEGER for name in self.types]
        ranges[swept] = ":".join(reversed(ends) if start < 0 else ends)
        return [f"--range={text}" for text in ranges]


class Cost(NamedTuple):
    #: Of overhead.
    seconds: float
    inputs: int
    #: With the subject's time, of the call's slowest result.
    longest: float

    def ns_beyond(self, short: "Cost") -> float:
        return 1e9 * max(self.seconds - short.seconds, 1e-6) / max(self.inputs - short.inputs, 1)


class Row(NamedTuple):
    name: str
    short_seconds: float
    ns: float
    mpfr_ns: float


class Audits:
    def __init__(self, fpmath: str) -> None:
        self.fpmath = fpmath

    def document(self, *words: str) -> Any:
        done = subprocess.run([self.fpmath, *words, "--json", "-"], capture_output=True, text=True)
        if not done.stdout:
            raise SystemExit(f"fpmath {' '.join(words)}: {done.stderr}")
        return json.loads(done.stdout)

    def subjects(self, libraries: list[str], pattern: str) -> list[Subject]:
        """Each function, from the first library that has it."""
        found: dict[str, str] = {}
        for library in libraries:
            for function in self.document("list", "--lib", library)["libraries"][0]["functions"]:
                if re.fullmatch(pattern, function):
                    found.setdefault(function, library)
        if not found:
            raise SystemExit(f"no function matches '{pattern}'")
        types = self.document("list", *found)["arguments"]
        return [Subject(function, library, types[function]) for function, library in found.items()]

    def cost(self, subject: Subject, runs: list[list[str]]) -> Cost:
        audit = ["audit", subject.function, "--lib", subject.library, "--threads=1"]
        documents = [self.document(*audit, *options) for options in runs]
        costs = [cost for document in documents for cost in document["environment"]["costs"]]
        return Cost(
            sum(cost["seconds"] - cost.get("subject_seconds", 0) for cost in costs),
            sum(row["inputs"] for document in documents for row in document["results"]),
            max(cost["seconds"] for cost in costs),
        )

    def rows(self, subject: Subject, budget: float, inputs: int) -> Iterator[Row]:
        def swept(count: int, *options: str) -> Cost:
            return self.cost(subject, [[*subject.window(start, count), *options] for start in STARTS])

        start = swept(1, "--oracle=mpfr")
        plain = swept(1 << 12, "--oracle=mpfr").ns_beyond(start)
        if plain < 2000:
            # So few quick values are lost in the noise of starting.
            plain = swept(1 << 16, "--oracle=mpfr").ns_beyond(start)
        if subject.is_searched():
            short = self.cost(subject, [["--count=1"]])
            long = self.cost(subject, [[f"--budget={short.longest + budget}"]])
            yield Row(f"{subject.function} searched", short.seconds, long.ns_beyond(short), plain)
        short = swept(1)
        if FORMATS.get(subject.types[0], (32, 0))[0] > 16:
            long = swept(inputs)
        else:
            # A binade of 16 bits is too short to time, so the first argument takes all its values.
            later = ["--range=2:2.2" if name in FORMATS else f"--range={FIXED_INTEGER}" for name in subject.types[1:2]]
            long = self.cost(subject, len(STARTS) * [["--range=all", *later, *subject.window(1, 1)[2:]]])
        yield Row(f"{subject.function} swept", short.seconds / len(STARTS), long.ns_beyond(short), plain)


def cpu_seconds(command: list[str]) -> float:
    """Of the command and all that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_results(path: Path, count: int) -> None:
    """A table of calls of expf at random places."""
    chance = random.Random(1)
    inputs = array.array("f", (chance.uniform(-80, 80) for _ in range(count)))
    results = array.array("f", map(math.exp, inputs))
    path.write_text("".join(f"{x.hex()},{y.hex()}\n" for x, y in zip(inputs, results)))


def interfaces(fpmath: Path, folder: Path, count: int) -> Iterator[tuple[str, list[str], int]]:
    """The name, the command and the number of inputs of each."""
    audit = [str(fpmath), "audit", "--threads=1"]
    subprocess.run([fpmath, "server", "expf", "--output", folder / "serve.c"], check=True)
    subprocess.run(["cc", "-O2", folder / "serve.c", "-lm", "-o", folder / "serve"], check=True)
    window = Subject("expf", "", ["binary32"]).window(1, count)
    for name, options in {
        "a sweep of expf": ["expf"],
        "--rounding all": ["expf", "--rounding=all"],
        "--flags": ["expf", "--flags"],
        "--shape": ["expf", "--shape"],
        "--reference": ["--reference=exp(x/2)^2", "--format=binary32", "--lib=glibc", "--symbol=expf"],
        "python:numpy": ["expf", "--lib=python:numpy"],
        "exec:": ["expf", f"--lib=exec:{shlex.join([str(folder / 'serve')])}"],
    }.items():
        yield name, [*audit, *options, *window], count
    write_results(folder / "calls.csv", count // 8)
    yield "--results", [*audit, "expf", "--results", str(folder / "calls.csv")], count // 8
    yield "matches", [str(fpmath.with_name("match_expf")), str(count)], count


def print_interfaces(fpmath: Path) -> None:
    costs: dict[str, list[float]] = {}
    for count in (1 << 10, 1 << 23):
        with tempfile.TemporaryDirectory() as folder:
            for name, command, inputs in interfaces(fpmath, Path(folder), count):
                costs.setdefault(name, []).extend([cpu_seconds(command), inputs])
    slopes = {name: 1e9 * (large - small) / (many - few) for name, (small, few, large, many) in costs.items()}
    print(f"{'interface':24}{'small run, s':>14}{'ns for each more input':>26}")
    for name in sorted(slopes, key=lambda name: -slopes[name]):
        print(f"{name:24}{costs[name][0]:14.2f}{slopes[name]:26.1f}")


def print_rows(rows: list[Row]) -> None:
    print(f"{'audit':32}{'short run, s':>14}{'overhead, ns':>14}{'plain MPFR, ns':>16}{'ratio':>8}")
    for row in sorted(rows, key=lambda row: -row.ns):
        print(f"{row.name:32}{row.short_seconds:14.3f}{row.ns:14.1f}{row.mpfr_ns:16.0f}{row.mpfr_ns / row.ns:8.1f}")
    ratios = [row.mpfr_ns / row.ns for row in rows]
    slow = sum(ratio < 10 for ratio in ratios)
    print(f"{len(rows)} audits; the median ratio is {statistics.median(ratios):.0f}, and {slow} are below 10")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default=".*", help="a regular expression for the functions' names")
    parser.add_argument("--fpmath", type=Path, default=Path("build/bin/fpmath"), help="the command")
    parser.add_argument("--lib", action="append", help="may be repeated (default: glibc, then llvm-libc)")
    parser.add_argument("--budget", type=float, default=2, help="the further seconds of a long search")
    parser.add_argument("--inputs", type=int, default=1 << 20, help="the inputs of each window of a sweep")
    parser.add_argument("--jobs", type=int, default=1, help="audits at a time, each on a core of its own")
    parser.add_argument("--interfaces", action="store_true", help="needs `ninja match_expf`")
    arguments = parser.parse_args()
    if arguments.interfaces:
        return print_interfaces(arguments.fpmath.resolve())
    audits = Audits(str(arguments.fpmath))
    subjects = audits.subjects(arguments.lib or ["glibc", "llvm-libc"], arguments.pattern)
    # An audit and its subject's process share one core, as they do when every core has a thread.
    cores = sorted(os.sched_getaffinity(0))
    jobs = min(arguments.jobs, len(cores))
    with ThreadPoolExecutor(jobs, initializer=lambda: os.sched_setaffinity(0, {cores.pop()})) as pool:
        each = pool.map(lambda subject: list(audits.rows(subject, arguments.budget, arguments.inputs)), subjects)
        print_rows([row for rows in each for row in rows])


if __name__ == "__main__":
    main()
