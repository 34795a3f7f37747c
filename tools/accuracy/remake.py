#!/usr/bin/env python3
"""Remakes the accuracy tables and the list of defects; docs/results/accuracy.md says how.

Exit status: 0 done; 1 a defect was not confirmed; 2 something is missing or failed; 3 out of time, so run it again.
"""

import argparse
import math
import os
import shutil
import sys
import time
from pathlib import Path

from formats import FORMATS
from libraries import LIBRARIES
from measure import Measurer
from pages import renew
from records import STEPS
from schedule import run_all
from sources import Source, source


def measure(options: argparse.Namespace, sources: list[Source]) -> int:
    # JAX would otherwise take a GPU where there is one.
    os.environ["JAX_PLATFORMS"] = "cpu"
    deadline = time.monotonic() + options.seconds
    fpmath = Path(str(shutil.which(options.fpmath))).resolve()
    choices = options.function, options.format or list(FORMATS), options.step or STEPS, int(options.count)
    stages = [Measurer(fpmath, options.results, one, *choices, deadline).stages() for one in sources]
    failures, out_of_time = run_all(stages, options.jobs, deadline)
    if failures:
        print(f"{failures} of the tasks failed; see FAILED above.", file=sys.stderr)
    if out_of_time:
        print("Out of time. The same command goes on from here.", file=sys.stderr)
    return 3 if out_of_time else 2 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fpmath")
    parser.add_argument("results", type=Path, help="a folder; what it holds is not measured again")
    parser.add_argument("--only", choices=["measure", "write"], help="measuring needs the libraries, and writing MPFR")
    parser.add_argument("--lib", action="append", default=[], metavar="LIB[@VERSION[=PATH]]",
                        help="renew these columns (default: all that fpmath knows by name)")
    parser.add_argument("--function", action="append", default=[], help="measure only these C names")
    parser.add_argument("--format", action="append", choices=FORMATS, help="search and sweep only these formats")
    parser.add_argument("--step", action="append", choices=STEPS, help="measure only these steps, and conform")
    parser.add_argument("--count", type=float, default=1e7, help="the inputs of a search (default: 1e7)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)),
                        help="commands at a time, which share the cores (default: one for each core)")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop measuring after this time")
    parser.add_argument("--partial", action="store_true", help="write the pages even if results are missing")
    parser.add_argument("--pages", type=Path, default=Path(__file__).resolve().parents[2] / "docs/results",
                        help="where to write them (default: docs/results)")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    try:
        given = {one.name: one for one in map(source, options.lib)}
    except ValueError as error:
        parser.error(str(error))
    if len(given) < len(options.lib):
        parser.error("a --lib is given twice")
    if options.only != "write":
        if not shutil.which(options.fpmath):
            parser.error(f"cannot run {options.fpmath}")
        sources = list(given.values()) or [Source(library.spec) for library in LIBRARIES if not library.needs_path]
        if (status := measure(options, sources)) or options.only == "measure":
            return status
    return renew(options.results, list(given), options.pages, options.partial)


if __name__ == "__main__":
    sys.exit(main())
