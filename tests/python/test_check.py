"""`fpmath check`: the file that it writes, and the changes of a library that must fail it.

Set FPMATH_TEST_SEED to plant the faults elsewhere.
"""

import os
import random
import signal
import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from support import assert_in_order, cc, document

SEED = os.environ.get("FPMATH_TEST_SEED", "1")
LIB = ("--lib", "./lib.so", "--threads", "1")
TYPES = {"f16": ("_Float16", "unsigned short"), "f": ("float", "unsigned"), "": ("double", "unsigned long")}


def function(name, suffix="f16", fault=""):
    """glibc's function of a double, rounded. `fault` may change the result's encoding, `out.bits`."""
    real, bits = TYPES[suffix]
    return f"""double {name}f64(double);
{real} {name}{suffix}({real} x) {{
  union {{ {real} value; {bits} bits; }} in = {{x}}, out = {{{name}f64(x)}};
  {fault}
  return out.value;
}}"""


def build(*functions):
    Path("lib.c").write_text("#include <fenv.h>\n" + "\n".join(functions))
    cc("-O1", "-w", "-fno-builtin", "-shared", "-fPIC", "lib.c", "-o", "lib.so", "-lm")


def limits():
    return Path("limits.txt").read_text()


def lines_of(name):
    return [line for line in limits().splitlines() if line.split()[:1] == [name]]


@pytest.fixture
def check(fpmath):
    def run(*options, status=0):
        return fpmath("check", "limits.txt", *LIB, *options, status=status)

    return run


def off(where, steps):
    return f"if ({where}) out.bits += {steps};"


@pytest.mark.parametrize("case", range(6))
def test_a_known_error_hides_no_smaller_one(check, case):
    """The new fault is in the known one's binade: beside it, or in the middle of it."""
    chance = random.Random(f"{SEED} {case}")
    name = chance.choice(["sqrt", "cbrt", "atan", "log1p"])
    known = chance.randrange(0x3C00, 0x5C00, 0x400) + chance.randrange(100, 900)
    new = known + chance.choice([-1, 1, 3, chance.randrange(4, 100)])
    huge = off(f"in.bits == {known} || in.bits == {known + 2}", chance.randrange(100, 1000))
    build(function(name, fault=huge))
    check("--update")
    assert "over-limit:2:" in limits()
    check()
    small = off(f"in.bits == {new}", chance.randrange(2, 5))
    build(function(name, fault=huge + small))
    assert "new failure" in check(status=1).stdout
    # As many results fail as before.
    build(function(name, fault=huge.replace(f"== {known} ", f"== {new} ")))
    assert "one may be new" in check(status=1).stdout


@pytest.mark.parametrize("suffix", ["f", ""])
def test_a_sample_sees_a_small_fault_beside_a_known_one(check, suffix):
    chance = random.Random(SEED + suffix)
    start = 2.0 ** chance.randrange(-2, 5)
    huge = off(f"x > {start} && x < {1.3 * start}", 10**6)
    build(function("cbrt", suffix, huge))
    check("--update", "--quick")
    assert " quick " in limits() and "over-limit:" in limits()
    assert "1 sampled by --quick" in check("--quick").stdout
    build(function("cbrt", suffix, huge + off(f"x > {1.4 * start} && x < {1.7 * start}", 9)))
    assert "new failure" in check("--quick", status=1).stdout


def test_a_known_error_at_round_numbers_cannot_be_traded(check):
    """These inputs have one first argument, and their errors are all alike."""

    def wrong_at(*ys):
        where = " || ".join(f"y == {y}" for y in ys)
        build(f"""double hypotf64(double, double);
double hypot(double x, double y) {{
  union {{ double value; long bits; }} out = {{hypotf64(x, y)}};
  {off(f"x == 0 && ({where})", 9)}
  return out.value;
}}""")

    wrong_at(0.5, 1, 3)
    check("--update", "--quick")
    assert "over-limit:" in limits()
    wrong_at(0.5, 2, 3)
    assert "changed: hypot: over-limit" in check("--quick", status=1).stdout


def test_a_measured_limit_allows_no_zero_of_the_wrong_sign(check):
    def negated(where):
        build(function("exp", fault=off("x == 1", 1) + off(where, 0x8000)))

    negated("0")
    check("--update")
    negated("x == -300 || x == -301")
    assert_in_order(check(status=1).stdout, "new failure: expf16: 2 zeros of the wrong sign", r"\(-0x1.2cp\+8\)")
    check("--update")
    assert "zero-sign:2:" in limits()
    check()
    negated("x == -300 || x == -302")
    assert "changed: expf16: zero-sign" in check(status=1).stdout


def test_a_change_of_mode_cannot_be_known(check):
    build(function("cbrt", fault="if (x == 1003) fesetround(FE_UPWARD);"))
    assert "cannot be known: cbrtf16" in check("--update", status=1).stdout
    assert not Path("limits.txt").exists()


def test_a_known_broken_rule_hides_no_other_call(check):
    def raising(*inputs):
        where = " || ".join(f"in.bits == {bits}" for bits in inputs)
        build(function("cbrt", fault=f"if ({where}) feraiseexcept(FE_DIVBYZERO);"))

    raising(0)
    check("--update")
    raising(0, 0x7C00)
    assert_in_order(check(status=1).stdout, "new failure: cbrtf16: .*in 8 calls, where the file knows 4", r"\(inf\)")
    raising(0x7C00)
    assert "one may be new" in check(status=1).stdout


def test_a_mend_and_a_loose_limit_are_reported(check):
    build(function("cbrt", fault=off("x == 2", 500) + off("x == 64", 2)))
    check("--update")
    assert lines_of("cbrtf16")[0].split()[1:5] == ["2.01", "swept", "at", "0x1p+6"]
    build(function("cbrt"))
    assert_in_order(check().stdout, "mended: cbrtf16: over-limit", "can be tightened: cbrtf16: from 2.01", "PASS")
    check("--update")
    assert lines_of("cbrtf16")[0].split()[:3] == ["cbrtf16", "correct", "swept"]
    build(function("cbrt", fault=off("x == 64", 1)))
    check(status=1)


@pytest.mark.parametrize("start", ["", "* 1\n"])
def test_functions_appear_and_vanish(check, start):
    Path("limits.txt").write_text(start)
    build(function("sqrt"), function("cbrt"))
    check("--update")
    build(function("sqrt"), function("atan"))
    assert_in_order(check(status=1).stdout, "appeared: atanf16", "vanished: cbrtf16", "FAIL: 2 of 3")
    check("--only", "sqrtf16")
    check("--only", "cbrtf16", status=1)
    assert "logf16" in check("--only", "logf16", status=2).stderr
    check("--update", "--only", "atanf16")
    assert lines_of("atanf16") and lines_of("cbrtf16")
    check("--update")
    names = [line.split()[0] for line in limits().replace(start, "").splitlines()]
    assert names == ["version", "errno", "atanf16", "sqrtf16"]
    check()


def test_an_update_changes_only_what_differs(fpmath, check):
    build(function("cbrt"), function("log2"))
    check("--update")
    version, errno, cbrt, log2 = limits().splitlines()
    lines = ["\ufeff# ours", version, errno, "", cbrt.upper() + "  # why", "# above", log2 + "  # beside", ""]
    Path("limits.txt").write_bytes(before := "\r\n".join(lines).encode())
    assert "is up to date" in fpmath("check", "limits.txt", "--lib", "./lib.so", "--update", "--threads", 3).stdout
    assert Path("limits.txt").read_bytes() == before
    build(function("cbrt"), function("log2", fault=off("x == 4", 1)))
    check("--update")
    after = Path("limits.txt").read_bytes().decode().split("\r\n")
    assert after[:6] == lines[:6] and after[7:] == [""]
    assert after[6].split()[:2] == ["log2f16", "1.01"] and after[6].endswith("  # beside")


def test_a_quick_update_keeps_what_a_whole_run_measured(check):
    """The sample sees the smaller errors of a binade that the whole run found to be failing."""
    build(function("cbrt", "f", off("x >= 2 && x < 4", 3)))
    Path("limits.txt").write_text("cbrtf 1\n")
    check("--update", "--quick")
    known = limits().partition(" known ")[2].strip()
    Path("limits.txt").write_text(before := f"version 1\ncbrtf 1 swept known {known} over-limit/full:9:1\n")
    check("--update", "--quick")
    assert limits() == before


def test_written_limits_stay_and_hold(fpmath, check):
    build(function("log2", fault=off("x == 4", 3) + off("x == 2", 1)))
    # Any rule of C that the function breaks is known, so the limit decides.
    Path("limits.txt").write_text("log2f16 none\n")
    check("--update")
    known = "".join(lines_of("log2f16")[1:])
    for text, status in [
        ("log2f16 3", 0),
        ("log2f16 2.9", 1),
        ("log2f16 1 + 0.5*abs(x)", 0),
        ("log2f16 1 + 0.49*abs(x)", 1),
        ("log2f16 1 abs 0.006", 0),
        ("log2f16 1 rel 0.002", 1),
        ("log2f16 3 inside 4:5\nlog2f16 1 outside 4:5", 0),
        ("log2f16 3 inside 4:5", 1),
        ("log2f16 3\nlog2f16 up 1", 1),
        ("log2f16 4\nlog2f16 up 4", 0),
    ]:
        Path("limits.txt").write_text(f"{text}\n{known}\n")
        assert check(status=None).returncode == status, text
    Path("limits.txt").write_text("log2f16 3 inside 4:5\n")
    check("--update")
    assert [line.split()[1] for line in lines_of("log2f16")] == ["3", "1.01"]
    check()
    fpmath("audit", "log2f16", *LIB, "--profile", "./limits.txt")


def test_a_listed_input_is_judged_where_the_sample_misses_it(check):
    build(function("cbrt", "f"))
    Path("limits.txt").write_text("cbrtf at 0x1.234568p+40\n")
    check("--update", "--quick")
    build(function("cbrt", "f", off("x == 0x1.234568p+40f", 2)))
    assert "cbrtf(0x1.234568p+40)" in check("--quick", status=1).stdout


def test_the_sample_has_huge_powers_of_numbers_next_to_one(check):
    power = "double pow(double, double); float powf(float x, float y) {{ {} return pow(x, y); }}"
    build(power.format(""))
    check("--update", "--quick")
    build(power.format("if (x == 1 - 10 * 0x1p-24f && y > 0x1p27f) return 0;"))
    assert "powf(0x1.ffffecp-1, " in check("--quick", status=1).stdout


def test_limits_by_part_and_mode_and_glibcs_file(fpmath):
    entries = ['Function: "exp_upward":\nfloat: 1\n', 'Function: Real part of "cexp":\nfloat: 2\n']
    Path("libm-test-ulps").write_text("# Begin\n" + "\n".join(entries))
    near = ("--range", "1:1.0001", "--profile", "./libm-test-ulps")
    rows = fpmath.json("audit", "expf", "--rounding", "nearest,up", *near, status=None)["results"]
    assert {row["rounding"]: row["limit"]["max_ulp"] for row in rows} == {"nearest": 0, "up": 1}
    rows = fpmath.json("audit", "cexpf", "--range", "1", *near[2:], status=None)["results"]
    assert [row["limit"]["max_ulp"] for row in rows] == [2, 0]


@pytest.mark.parametrize(
    "line, words",
    [
        ("sqrff 1", "unknown function"),
        ("sqrtf16 1x", "'1x' is not a limit"),
        ("sqrtf16 1 + -2*abs(x)", "is not a limit"),
        ("<<<<<<< HEAD", "'<<<<<<<' marks a merge conflict"),
        ("=======", "merge conflict"),
        ("version 2", "reads version 1"),
        ("errno maybe", "expected errno required"),
        ("sqrtf16 1 swept known over-limit:1", "not a known failure"),
        ("sqrtf16 1 known over-limit:1:2", "belong on a line"),
        ("sqrtf16 1 at one", "not a binary16 number"),
    ],
)
def test_a_bad_line_is_named_and_the_file_is_kept(check, line, words):
    Path("limits.txt").write_text(text := f"# first\n{line}\n")
    assert_in_order(check("--update", status=2).stderr, "limits.txt:2: ", words)
    assert limits() == text


def test_a_missing_file_is_no_pass(check):
    assert "--update makes it" in check(status=2).stderr


def test_glibc_does_not_stand_in_for_a_forgotten_library(fpmath):
    Path("limits.txt").write_text("sqrtf correct\n")
    assert "--lib is required" in fpmath("check", "limits.txt", "--quick", "--only", "sqrtf", status=2).stderr


def test_a_library_that_stops_setting_errno_fails(check):
    build(function("sqrt"))
    check("--update")
    assert lines_of("errno") == ["errno required"]
    assert "is up to date" in check("--update").stdout
    build("#include <errno.h>", function("sqrt", fault="errno = before;").replace("{", "{ int before = errno;", 1))
    assert "missing-errno" in check(status=1).stdout
    Path("limits.txt").write_text(limits().replace("errno required\n", ""))
    check()


@pytest.mark.parametrize(
    "earlier, later, status",
    [
        ("inside 1:4", "inside 2:4", 2),
        ("inside 1:4", "inside 2:5", 0),
        ("outside 2:4", "outside 1:4", 2),
        ("outside 1:4", "outside 2:4", 0),
        ("outside 2:4", "inside 5:6", 2),
        ("outside 2:4", "inside 4:6", 0),
    ],
)
def test_a_line_that_could_never_apply_is_refused(check, earlier, later, status):
    build(function("sqrt"))
    Path("limits.txt").write_text(f"sqrtf16 9 {earlier}\nsqrtf16 1 {later}\n")
    assert ("limits.txt:2: sqrtf16 is listed twice" in check("--update", status=status).stderr) == (status == 2)


def test_a_heading_stays_at_the_top(check):
    Path("limits.txt").write_text("# ours\nsqrtf16 1\n")
    build(function("sqrt"), function("cbrt"))
    check("--update", "--only", "sqrtf16")
    check("--update")
    assert [line.split()[0] for line in limits().splitlines()] == ["#", "version", "errno", "cbrtf16", "sqrtf16"]


def test_a_partial_run_writes_nothing(check):
    build(function("cbrt"), function("sqrt", fault="if (x == 3) __builtin_trap();"))
    assert "left as it is" in check("--update", status=3).stdout
    assert not Path("limits.txt").exists()
    Path("limits.txt").write_text("sqrtf16 skip\n")
    check("--update")
    assert "Skipped, as the file says: sqrtf16" in check().stdout


def test_an_interrupted_run_writes_nothing_and_resumes(check):
    waits = 'if (x == 1003) { close(creat("reached", 0600)); while (access("go", 0) != 0) usleep(1000); }'
    build("#include <fcntl.h>\n#include <unistd.h>", function("atan"), function("cbrt", fault=waits), function("sqrt"))
    words = ["check", "limits.txt", *LIB, "--update", "--timeout", "500"]
    with subprocess.Popen([os.environ["FPMATH_COMMAND"], *words, "--resume", "jobs"]) as run:
        while run.poll() is None and not Path("reached").exists():
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        Path("go").touch()
    assert run.returncode == 130 and not Path("limits.txt").exists()
    check("--update", "--resume", "jobs")
    resumed = limits()
    Path("limits.txt").unlink()
    check("--update")
    assert limits() == resumed


def test_reports_put_new_failures_first(check):
    build(function("atan", fault=off("x == 2", 500)), function("sqrt"))
    check("--update")
    build(function("atan"), function("sqrt", fault=off("x == 2", 3)))
    check("--markdown", "comment.md", "--junit", "junit.xml", status=1)
    assert_in_order(Path("comment.md").read_text(), "FAIL: 1 of 2", r"\*\*new failure\*\*: sqrtf16", "mended.*atanf16")
    cases = list(ET.parse("junit.xml").iter("testcase"))
    assert [(case.get("name"), case.find("failure") is not None) for case in cases] == [
        ("sqrtf16", True),
        ("atanf16", False),
    ]


def test_a_quick_audit_samples_and_says_so(fpmath):
    done = fpmath("audit", "expf", "--quick", "--max-ulp", 1, "--threads", 1, "--json", "one.json")
    assert "only samples expf" in done.stderr and "not a proof" in done.stdout
    (one,) = document("one.json")["results"]
    (other,) = fpmath.json("audit", "expf", "--quick", "--max-ulp", 1, "--threads", 3)["results"]
    assert not one["exhaustive"] and one["inputs"] < 2**24
    assert all(one[key] == other[key] for key in ("inputs", "max_ulp", "binades"))
    fpmath("audit", "expf", "--quick", "--max-ulp", 0.4, status=1)


def test_a_known_failure_at_a_nan_passes_once_it_is_written(fpmath):
    Path("lib.c").write_text("long double fdiml(long double x, long double y) { return x > y ? (double)(x - y) : 0; }")
    fpmath("check", "limits.txt", "--lib", "lib.c", "--update")
    fpmath("check", "limits.txt", "--lib", "lib.c", "--quick")
