"""Functions that several test files use."""

import json
import re
import subprocess
from pathlib import Path

import pytest

INPUTS = Path(__file__).resolve().parent.parent / "cli" / "Inputs"
# The folder in INPUTS that holds what each release stored.
RELEASES = {"16c25fd": "released", "579190f": "released_579190f"}
OF_THE_MACHINE = {"file", "build_id", "target", "entry_offset", "version"}


def document(path):
    return json.loads(Path(path).read_text())


def edited(source, change, target="x.json"):
    """Writes the report as `change(document, rows)` leaves it, and gives the new file's name."""
    report = document(source)
    change(report, report["results"])
    Path(target).write_text(json.dumps(report))
    return target


def cc(*arguments):
    subprocess.run(["cc", *arguments], check=True)


def assert_in_order(text, *patterns):
    """Each regular expression matches after the one before it. A run of blanks in the text counts as one."""
    rest = re.sub(r"[ \t]+", " ", text)
    for pattern in patterns:
        match = re.search(pattern, rest, re.MULTILINE)
        assert match, f"no {pattern!r} in what is left of:\n{text}"
        rest = rest[match.end() :]


def jobs_in(checkpoint):
    """Without those on fixed inputs, which 16c25fd lacked."""
    jobs = [json.loads(line) for line in Path(checkpoint).read_text().splitlines()[1:]]
    return [job for job in jobs if " fixed " not in job[0] and " traps " not in job[0]]


def keep_first_lines(path, count):
    Path(path).write_text("".join(Path(path).read_text().splitlines(keepends=True)[:count]))


def assert_holds(old, new, where="results", mean_within=0):
    """The new report has every stored figure. Means are estimates, so work that is done again can move them."""
    if isinstance(old, dict):
        for key in old.keys() - OF_THE_MACHINE:
            assert_holds(old[key], new[key], f"{where}.{key}", mean_within)
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for one, other in zip(old, new):
            assert_holds(one, other, where, mean_within)
    elif where.endswith((".mean_ulp", ".bias_ulp")):
        assert abs(old - new) <= max(mean_within, 1e-9 * abs(old)), where
    else:
        assert old == new, where


def require_packages(*wanted):
    """Skips the test unless each is the start of some installed package's `NAME:ARCHITECTURE VERSION`."""
    query = "dpkg-query --show --showformat '${Package}:${Architecture} ${Version}\\n'"
    installed = subprocess.getoutput(query).splitlines()
    for package in wanted:
        if not any(line.startswith(package) for line in installed):
            pytest.skip(f"the checkpoint is of a build by {package}")
