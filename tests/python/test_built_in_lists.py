"""The lists of hard cases that come with fpmath, as a search uses them."""

from pathlib import Path

import pytest
from support import document

LISTS = Path(__file__).parents[2] / "utils/hard/lists"
# Rounded from binary128, after an error of ULPS units in the last place of a double.
SUBJECT = """
#define _GNU_SOURCE
#include <math.h>
double nearly(double x) {
  _Float128 y = FUNC(x);
  return y + ldexpf128(ULPS, ilogbf128(y) - 52);
}
"""


def audit(fpmath, name, ulps, bounds, *options, status):
    Path("nearly.c").write_text(SUBJECT)
    lib = ["--lib", "nearly.c", "--symbol", "nearly", f"--cflags=-DFUNC={name}f128 -DULPS={ulps}"]
    words = ["audit", name, *lib, f"--range={bounds}", "--correctly-rounded", "--count", 1, *options]
    text = fpmath(*words, "--json", "report.json", status=status).stdout
    return text, document("report.json")["results"][0]["hard"]


@pytest.mark.parametrize("name, bounds", [("exp", "1:700"), ("sin", "-16:-0.001")])
def test_an_error_that_only_the_hardest_cases_show(fpmath, name, bounds):
    text, hard = audit(fpmath, name, "0x1p-51", bounds, status=1)
    assert hard["misrounds_from"] >= 50 and "built_in" not in hard and "correct on" not in text


def test_another_name_for_a_function_has_its_list(fpmath):
    Path("nearly.c").write_text(SUBJECT)
    lib = ["--lib", "nearly.c", "--symbol", "nearly", "--cflags=-DFUNC=log1pf128 -DULPS=0x1p-51"]
    words = [*lib, "--range=0.25:1e300", "--correctly-rounded", "--count", 1]
    first, other = (fpmath.json("audit", name, *words, status=1)["results"][0] for name in ("log1p", "logp1"))
    assert other["hard"]["misrounds_from"] == first["hard"]["misrounds_from"] >= 50


def test_a_pass_names_the_cases_that_it_covers(fpmath):
    listed = [float.fromhex(line) for line in (LISTS / "sin.wc").read_text().splitlines()[2:]]
    count = sum(1 <= x <= 16 for x in listed)
    text, hard = audit(fpmath, "sin", 0, "1:20", status=0)
    assert hard["built_in"] == {"cases": count, "bits": 52, "bounds": "[1, 16]"}
    assert f"correct on all {count} cases of 52 bits or more in [1, 16]\n" in text

    _, hard = audit(fpmath, "sin", 0, "1:20", "--exclude", "x>8", status=0)
    assert "built_in" not in hard


@pytest.mark.parametrize("path", sorted(LISTS.glob("*.wc")), ids=lambda path: path.stem)
def test_a_new_search_finds_what_a_list_has(fpmath, path):
    listed = [float.fromhex(line) for line in path.read_text().splitlines()[2:]]
    # The short numbers are exact cases, which are counted apart.
    x = min((x for x in listed if abs(x) < 2**20 and x % 2**-20), key=lambda x: abs(x - 0.7))
    low, high = sorted([x * (1 - 2**-24), x * (1 + 2**-24)])
    found = fpmath.json("hard", path.stem, f"--range={low.hex()}:{high.hex()}", "--bits", 52)
    assert [float.fromhex(case["input"][0]) for case in found["cases"]] == [x]
