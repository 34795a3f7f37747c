"""`audit --sweep` past 2^32 inputs. Most of them are excluded, so that the tests are quick."""

import json
from pathlib import Path

import pytest
from support import assert_holds, document, jobs_in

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


def checkpoint_line(key, items):
    check = 0xCBF29CE484222325
    for byte in (key + json.dumps(items, separators=(",", ":"))).encode():
        check = (check ^ byte) * 0x100000001B3 % 2**64
    return json.dumps([key, items, check]) + "\n"


def test_counts_are_exact_up_to_the_limit(fpmath):
    """It resumes a sweep of every double but the NaNs, from a made-up total that lacks 101 inputs."""
    fpmath(*MINE, *WIDE, "--resume", "wide", status=1)
    ((key, (_, part, *_), _),) = jobs_in("wide")
    Path("mine.c").write_text(SUBJECT.replace("x == 0x1.00001fffc0001p0", "1"))
    words = [*MINE, "--range=-inf:inf", "--sweep", "--threads", 1, "--resume", "state"]
    Path("crash").touch()
    fpmath(*words, status=3)
    Path("crash").unlink()

    inputs = 2**64 - 2**53 + 2
    histogram, measured = slice(5, 15), 5 + 137
    more = inputs - 101 - sum(part[histogram])
    part[histogram.start] += more
    part[measured] += more
    latest = [0xFFEFFFFFFFFFFFFF - 100, 0, 1, 0, 1]
    Path("state").write_text(Path("state").read_text() + checkpoint_line(key, [latest, part]))
    for _ in range(2):
        assert f" {inputs:,} " in fpmath(*words, "--json", "all.json").stdout
        (row,) = document("all.json")["results"]
        assert row["exhaustive"] and row["inputs"] == inputs and 0 <= row["mean_ulp"] < 1e-9
    fpmath("report", "all.json", "-o", "all.csv")
    assert str(inputs) in Path("all.csv").read_text()


@pytest.mark.parametrize(
    "words",
    [
        "exp",
        "powf",
        "expl --range 1:4",
        "expf128 --range 1:2",
        # 2^64 + 47 inputs, which are fewer than 2^64 when they are multiplied in doubles.
        "pow --range 0:0x1.97829cbc14e5ep-940 --range 2:0x1.000000000003p1",
    ],
)
def test_counts_that_would_wrap_are_refused(fpmath, words):
    assert "fewer than 2^64 inputs" in fpmath("audit", *words.split(), "--sweep", status=2).stderr


def test_its_limits(fpmath):
    assert "2^32 choices" in fpmath("audit", "pow", "--range", 2, "--range", "1:2", "--sweep", status=2).stderr
    assert "--count" in fpmath("audit", "exp", "--sweep", "--count", 9, status=2).stderr


@pytest.mark.parametrize("command", [["conform"], ["diff", "--lib", "mine.c"]])
def test_the_host_never_stands_in_for_the_gpus_build(fpmath, command):
    done = fpmath(*command, "exp", "--lib", "cuda:mine.c", "--symbol", "mine", status=2)
    assert "only audit --sweep" in done.stderr
