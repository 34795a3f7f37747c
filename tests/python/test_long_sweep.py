"""`audit --sweep` past 2^32 inputs. Most of them are excluded, so that the tests are quick."""

from pathlib import Path

import pytest
from support import assert_holds

# 2^33 doubles, of which 2^19 at each end are judged.
LOW, HIGH = "0x1.000000008p0", "0x1.00001fff8p0"
WIDE = ["--range", "1:0x1.00002p0", "--exclude", f"x>{LOW} && x<{HIGH}", "--sweep", "--threads", 1]
SUBJECT = """
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
double mine(double x) {
  if (x == 0x1.00001fffc0001p0 && access("crash", F_OK) == 0) abort();
  return x == 0x1.00001fffc0003p0 ? nextafter(nextafter(exp(x), 3), 3) : exp(x);
}
"""
MINE = ["audit", "exp", "--lib", "mine.c", "--symbol", "mine", "--max-ulp", 1]


@pytest.fixture(autouse=True)
def subject(fpmath):
    Path("mine.c").write_text(SUBJECT)


def test_it_counts_as_short_sweeps_do(fpmath):
    (whole,) = fpmath.json(*MINE, *WIDE, status=1)["results"]
    (low,) = fpmath.json(*MINE, "--range", f"1:{LOW}")["results"]
    (high,) = fpmath.json(*MINE, "--range", f"{HIGH}:0x1.00002p0", status=1)["results"]
    assert whole["exhaustive"] and whole["max_ulp"] == pytest.approx(high["max_ulp"])
    for count in "inputs", "misrounded":
        assert whole[count] == low[count] + high[count] > 0


def test_it_resumes_from_a_small_checkpoint(fpmath):
    expected = fpmath.json(*MINE, *WIDE, status=1)["results"]
    Path("crash").touch()
    fpmath(*MINE, *WIDE, "--resume", "state", status=3)
    Path("crash").unlink()
    assert 'tile total"' in Path("state").read_text()
    for _ in range(2):
        assert_holds(expected, fpmath.json(*MINE, *WIDE, "--resume", "state", status=1)["results"])
        assert Path("state").stat().st_size < 5000


def test_a_resumed_run_still_fails_by_flags(fpmath):
    Path("mine.c").write_text(SUBJECT.replace("abort();", "abort(); volatile double y = 1 / (x - 1);"))
    words = [*MINE[:-1], 4, *WIDE, "--flags", "--errno", "ignored", "--resume", "state"]
    for _ in range(2):
        assert "1 call with wrong flags" in fpmath(*words, status=1).stdout


def test_its_limits(fpmath):
    assert "fewer than 2^64 inputs" in fpmath("audit", "exp", "--sweep", status=2).stderr
    assert "2^32 choices" in fpmath("audit", "pow", "--range", 2, "--range", "1:2", "--sweep", status=2).stderr
    assert "--count" in fpmath("audit", "exp", "--sweep", "--count", 9, status=2).stderr


@pytest.mark.parametrize("command", [["conform"], ["diff", "--lib", "mine.c"]])
def test_the_host_never_stands_in_for_the_gpus_build(fpmath, command):
    done = fpmath(*command, "exp", "--lib", "cuda:mine.c", "--symbol", "mine", status=2)
    assert "only audit --sweep" in done.stderr
