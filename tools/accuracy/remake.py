#!/usr/bin/env python3
"""Remakes the accuracy tables and the list of defects; docs/results/accuracy.md says how.

Exit status: 0 done; 1 a defect was not confirmed; 2 something is missing or failed; 3 out of time, so run it again.
"""

import argparse
import math
import os
import sys
import time
from pathlib import Path

from formats import FORMATS
from libraries import LIBRARIES, library_named
from measure import Failed, Measurer, OutOfTime
from pages import write_pages
from records import STEPS


def measure(options: argparse.Namespace) -> int:
    # JAX would otherwise take most of a GPU's memory, in this process too.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    deadline = time.monotonic() + options.seconds
    libraries = [library_named(spec) for spec in options.lib] or LIBRARIES
    formats, count = options.format or list(FORMATS), int(options.count)
    measurers = [Measurer(options.fpmath, options.results, one, formats, count, deadline) for one in libraries]
    problems: list[str] = []
    status = 0
    try:
        for step in (step for step in STEPS if step == "conform" or step in (options.step or STEPS)):
            for measurer in list(measurers):
                try:
                    measurer.measure(step, options.function, problems)
                except Failed as error:
                    problems.append(str(error))
                    measurers.remove(measurer)
    except OutOfTime:
        print("Out of time. The same command goes on from here.", file=sys.stderr)
        status = 3
    for problem in problems:
        print(f"FAILED: {problem}", file=sys.stderr)
    return status or (2 if problems else 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fpmath", type=Path)
    parser.add_argument("results", type=Path, help="a folder; what it holds is not measured again")
    parser.add_argument("--only", choices=["measure", "write"], help="measuring needs the libraries, and writing MPFR")
    parser.add_argument("--lib", action="append", default=[], help="these libraries (default: all)")
    parser.add_argument("--function", action="append", default=[], help="measure only these C names")
    parser.add_argument("--format", action="append", choices=FORMATS, help="search and sweep only these formats")
    parser.add_argument("--step", action="append", choices=STEPS, help="measure only these steps, and conform")
    parser.add_argument("--count", type=float, default=1e8, help="the inputs of a search (default: 1e8)")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop measuring after this time")
    parser.add_argument("--partial", action="store_true", help="write the pages even if results are missing")
    parser.add_argument("--pages", type=Path, default=Path(__file__).resolve().parents[2] / "docs/results",
                        help="where to write them (default: docs/results)")
    options = parser.parse_args()
    status = 0 if options.only == "write" else measure(options)
    if status or options.only == "measure":
        return status
    specs = options.lib or [library.spec for library in LIBRARIES]
    return write_pages(options.results, specs, options.pages, options.partial)


if __name__ == "__main__":
    sys.exit(main())
