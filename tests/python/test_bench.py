"""The rows that `fpmath bench` writes for functions."""

from pathlib import Path

from support import document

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
    rows = document("out.json")["benchmarks"]
    assert ["ratio" in row for row in rows[:3]] == [False, True, True]
    assert [row["lanes"] for row in rows[3:6]] == [1, 1, 16]
    assert [row["inputs"] for row in rows[6:]] == [8389] * 5 + [256] * 2
    assert rows[6]["mpfr_share"] < 0.1 and rows[-1]["mpfr_share"] == 1
    assert all(row["real_time"] > 0 for row in rows)


def test_a_crash_names_its_input(fpmath):
    Path("picky.c").write_text(PICKY)
    done = fpmath("bench", "--lib", "./picky.c", "--range", "2:2", status=3)
    assert "fpmath: expf(0x1p+1) of ./picky.c" in done.stderr
