"""The rows that `fpmath bench` writes for functions."""

import os
from pathlib import Path

import pytest
from support import document

ONE_ROW = ["--benchmark_filter=function/throughput", "--benchmark_min_time=0.001"]
# It aborts on an input outside its range, or in the wrong denormal mode.
PICKY = """float expf(float x) {
  volatile float tiny = 0x1p-140f;
  if (!(x >= 1 && x <= 1.001f) || tiny * 2 != 0) __builtin_trap();
  return x;
}"""


def test_every_row_runs(fpmath):
    Path("picky.c").write_text(PICKY)
    libraries = ["--lib", "glibc", "--lib", "./picky.c", "--lib", "fpmath:simd"]
    output = ["--benchmark_min_time=0.001", "--benchmark_out=out.json"]
    fpmath("bench", *libraries, "--range", "1:1.001", "--denormals", "ftz-daz", *output)
    rows = [row for row in document("out.json")["benchmarks"] if "/slowest/" not in row["name"]]
    assert ["ratio" in row for row in rows[:3]] == [False, True, True]
    assert [row["lanes"] for row in rows[3:6]] == [1, 1, 16]
    assert [row["inputs"] for row in rows[6:]] == [8389] * 5 + [256] * 2
    assert rows[6]["mpfr_share"] < 0.1 and rows[-1]["mpfr_share"] == 1
    assert all(row["real_time"] > 0 for row in rows)


@pytest.mark.parametrize("bounds", ["1e400:1e500", "1e-4000:2e-4000"])
def test_inputs_are_spread_over_a_range_that_doubles_lack(fpmath, bounds):
    code = "_Float128 expf128(_Float128 x) { static _Float128 last; if (x > last && last > 0) __builtin_trap(); "
    Path("rising.c").write_text(code + "return last = x; }")
    fpmath("bench", "--function", "expf128", "--lib", "./rising.c", "--range", bounds, *ONE_ROW, status=3)


def test_a_rows_name_has_every_range(fpmath):
    ranges = ["--range", "1:2", "--range", "3:4", "--range", "1:2"]
    assert "/fma/1:2,3:4,1:2/" in fpmath("bench", "--function", "fma", *ranges, "--benchmark_list_tests").stdout


def test_a_crash_names_its_input(fpmath):
    Path("picky.c").write_text(PICKY)
    done = fpmath("bench", "--lib", "./picky.c", "--range", "2:2", status=3)
    assert "fpmath: expf(0x1p+1) of ./picky.c" in done.stderr


@pytest.mark.skipif(os.environ.get("FPMATH_WATCHES") == "0", reason="this build watches no code")
@pytest.mark.parametrize(("condition", "share"), [("x >= 1.25f && x < 1.5f", 0.25), ("x == 0x1.456788p0f", 0)])
def test_the_slowest_path_is_timed_with_its_share(fpmath, condition, share):
    code = "float expf(float x) { if (%s) for (volatile int i = 0; i < 300; ++i) {} return x; }"
    Path("slow.c").write_text(code % condition)
    options = ["--benchmark_filter=slowest", "--benchmark_min_time=0.001", "--benchmark_out=out.json"]
    done = fpmath("bench", "--lib", "./slow.c", "--lib", "fpmath", "--range", "1:2", *options)
    (row,) = document("out.json")["benchmarks"]
    assert row["share"] == pytest.approx(share, abs=0.01) and row["real_time"] > 30
    assert 1.25 <= float.fromhex(row["label"].removeprefix("expf(").removesuffix(")")) < 1.5
    assert "fpmath has no rows for its slowest path" in done.stderr
