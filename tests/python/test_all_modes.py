"""`all` stands for every rounding mode, and for the denormal modes that the processor has."""

import platform
from pathlib import Path

ROUNDINGS = ["nearest", "up", "down", "zero"]
DENORMALS = ["ieee", "ftz", "daz", "ftz-daz"] if platform.machine() == "x86_64" else ["ieee", "ftz-daz"]
ALL = ["--rounding", "all", "--denormals", "all", "--correctly-rounded", "--threads", 1]
MODES = {(rounding, denormals) for rounding in ROUNDINGS for denormals in DENORMALS}


def by_mode(document):
    rows = {(row["rounding"], row["denormals"]): row for row in document["results"]}
    assert rows.keys() == MODES
    return rows


def test_each_mode_is_in_force(fpmath):
    Path("half.c").write_text("float half(float x) { return x / 2; }")
    # Half of each of these 8 normal numbers is subnormal, and half of an odd one is a tie.
    half = ["--reference", "x/2", "--format", "binary32", "--lib", "half.c", "--symbol", "half"]
    document = fpmath.json("audit", *half, "--range", "0x1p-126:0x1.00000ep-126", *ALL)
    for (_, denormals), row in by_mode(document).items():
        flushes = denormals.startswith("ftz")
        assert (row["inputs"], row["misrounded"], row["flushed"]) == (8, 0, 8 if flushes else 0)
        assert flushes or row["max_ulp"] == 0.5


def test_a_fault_in_one_mode_is_found_there(fpmath):
    Path("root.c").write_text(
        """#include <fenv.h>
        #include <math.h>
        float root(float x) {
          volatile float tiny = 0x1p-126f;
          volatile float half = tiny / 2;
          return x == 4 && fegetround() == FE_DOWNWARD && half != 0 ? 0x1.000002p1f : sqrtf(x);
        }"""
    )
    root = ["sqrtf", "--lib", "root.c", "--symbol", "root"]
    document = fpmath.json("audit", *root, "--range", "4:4.001", *ALL, status=1)
    for mode, row in by_mode(document).items():
        is_wrong = mode == ("down", "ieee")
        assert (row["inputs"], row["misrounded"]) == (2098, 1 if is_wrong else 0)
        assert not is_wrong or (row["worst_input"], row["max_ulp"]) == (["0x1p+2"], 1)


def test_explain_shows_each_mode(fpmath):
    document = fpmath.json("explain", "expf", "--lib", "fpmath", *ALL[:4], "0.5")
    for (rounding, _), row in by_mode(document).items():
        assert row["result"] == ("0x1.a6129ap+0" if rounding == "up" else "0x1.a61298p+0")
