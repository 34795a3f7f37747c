"""`fpmath diff`, on libraries with planted differences."""

import json
import os
import random
import re
import subprocess
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import assert_in_order, cc

HEAD = """#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
static inline float step(float y, int n) { union { float f; int i; } u = {y}; u.i += n; return u.f; }
"""
# Correctly rounded in every mode, since a double's square root has more than twice the bits.
ROOT = "(float)sqrt(x)"


def source(name, body):
    Path(name).write_text(HEAD + body + "\n")
    return f"./{name}"


def unary(name, expression, function="sqrtf"):
    return source(name, f"float {function}(float x) {{ return {expression}; }}")


def diff(fpmath, *arguments, status=1):
    return fpmath.json("diff", *arguments, "--threads", "1", status=status)


def counts(row):
    return {name: row[name] for name in ("worse", "better", "even", "nan_bits", "undecided") if row[name]}


def bounds(row):
    return [(float.fromhex(one["from"]), float.fromhex(one["to"]), one["differ"]) for one in row["intervals"]]


def test_two_builds_with_one_soname(fpmath):
    """Each is called with the helper library that lies beside it, and that has the other's names."""
    for folder, fault in [("a", "x == 1.25f"), ("b", "x >= 1.5f && x < 0x1.8001p0f ? 2 : 0")]:
        os.mkdir(folder)
        helper = source(f"{folder}/h.c", f"int fault(float x) {{ return {fault}; }}")
        cc("-shared", "-fPIC", helper, "-Wl,-soname,libhelp.so", "-o", f"{folder}/libhelp.so")
        main = source(f"{folder}/m.c", f"int fault(float); float sqrtf(float x) {{ return step({ROOT}, fault(x)); }}")
        links = [f"-L{folder}", "-lhelp", "-lm", "-Wl,-rpath,$ORIGIN,-soname,libmine.so"]
        cc("-shared", "-fPIC", "-fno-builtin", main, *links, "-o", f"{folder}/libmine.so")
    words = ["sqrtf", "--lib", "a/libmine.so", "--lib", "b/libmine.so", "--range", "1.2:1.6"]
    for threads in (1, 2):
        (row,) = fpmath.json("diff", *words, "--threads", threads, status=1)["results"]
        assert (row["differ"], counts(row), row["exhaustive"]) == (129, {"worse": 128, "better": 1}, True)
        assert bounds(row) == [(1.25, 1.25, 1), (1.5, float.fromhex("0x1.8000fep0"), 128)]
        assert row["inputs"] == 0x3FCCCCCC - 0x3F99999A + 1
    same = diff(fpmath, "sqrtf", "--lib", "a/libmine.so", "--lib", "a/libmine.so", "--range", "1.2:1.3", status=0)
    assert same["passed"] and same["results"][0]["differ"] == 0


def test_no_worse_and_modes(fpmath):
    old = unary("old.c", f"step({ROOT}, x == 3 && fegetround() == FE_UPWARD ? -1 : 0)")
    new = unary("new.c", ROOT)
    words = ["sqrtf", "--range", "2.99:3.01", "--rounding", "all"]
    # The root of 3 rounded down is nearer than the correct result.
    rows = diff(fpmath, *words, "--lib", old, "--lib", new)["results"]
    assert {row["rounding"]: counts(row) for row in rows if row["differ"]} == {"up": {"better": 1}}
    example = next(row for row in rows if row["differ"])["examples"][0]
    assert example["old"]["ulp"] < example["new"]["ulp"] and example["new"]["result"] == example["correct"]
    diff(fpmath, *words, "--lib", old, "--lib", new, "--no-worse", status=0)
    diff(fpmath, *words, "--lib", new, "--lib", old, "--no-worse")


def test_counts_against_exact_arithmetic(fpmath):
    """Seeded errors of a few ULPs on both sides of the exact root, in either library."""
    generator = random.Random(5)
    offsets = [[generator.choice([0, 0, 0, -2, -1, 1, 2]) for _ in range(1200)] for _ in range(2)]
    place = "(int)((x - 2) * 0x1p22f)"
    old, new = (
        unary(name, f"step({ROOT}, ((const int[]){{{str(table)[1:-1]}}})[{place}])")
        for name, table in zip(["old.c", "new.c"], offsets)
    )
    wanted = {"worse": 0, "better": 0}
    for i, (before, after) in enumerate(zip(*offsets)):
        # In units of 2^-23, the new result is nearer if the root lies on its side of the midpoint.
        square = (2**24 + 2 * i) * 2**23
        middle = round(square**0.5) + Fraction(before + after, 2)
        if before != after:
            wanted["better" if (square > middle**2) == (after > before) else "worse"] += 1
    words = ["sqrtf", "--lib", old, "--lib", new, "--range", f"2:{(2 + 1199 / 2**22).hex()}"]
    for oracle in ("certified", "mpfr"):
        assert counts(diff(fpmath, *words, "--oracle", oracle)["results"][0]) == wanted


def test_constant_results(fpmath):
    """Workers store a long run of equal results once."""
    old = unary("old.c", "x == 0x1.234566p7f ? 1 : INFINITY", "expf")
    new = unary("new.c", "x >= 0x1.5p7f && x <= 0x1.6p7f ? 0x1p127f : INFINITY", "expf")
    (row,) = diff(fpmath, "expf", "--lib", old, "--lib", new, "--range", "128:256")["results"]
    assert counts(row) == {"worse": 2**19 + 1, "better": 1}
    assert bounds(row)[1] == (0x150 / 2, 0x160 / 2, 2**19 + 1)
    other = unary("other.c", "0x1p127f", "expf")
    (row,) = diff(fpmath, "expf", "--lib", new, "--lib", other, "--range", "192:256")["results"]
    assert counts(row) == {"worse": 2**22 + 1}


def test_nans_zeros_and_infinities(fpmath):
    old = unary("old.c", "x == 0 ? x : x == -1 ? 1 : NAN")
    new = unary("new.c", "x == 0 ? 0 : x == -1 ? 2 : -NAN")
    words = ["sqrtf", "--lib", old, "--lib", new, "--range"]
    (row,) = diff(fpmath, *words, "-3:-2")["results"]
    assert counts(row) == {"nan_bits": 2**22 + 1} and bounds(row) == [(-3, -2, 2**22 + 1)]
    diff(fpmath, *words, "-3:-2", "--any-nan", status=0)
    diff(fpmath, *words, "-3:-2", "--no-worse", status=0)
    assert counts(diff(fpmath, *words, "-0", "--no-worse")["results"][0]) == {"worse": 1}
    assert counts(diff(fpmath, *words, "-1", "--no-worse")["results"][0]) == {"undecided": 1}
    # The exact value is less than 200 ULPs below the overflow.
    far, infinite = unary("far.c", "0x1p127f", "expf"), unary("inf.c", "INFINITY", "expf")
    (row,) = diff(fpmath, "expf", "--lib", far, "--lib", infinite, "--range", "0x1.62e42ep6")["results"]
    assert counts(row) == {"worse": 1}


def test_errors_beyond_a_double(fpmath):
    """Both are more than 2^1024 ULPs off, on opposite sides."""
    old, new = (source(f"{y}.c", f"double exp(double x) {{ return {y}; }}") for y in ("1e10", "-1e20"))
    (row,) = diff(fpmath, "exp", "--lib", old, "--lib", new, "--range", "-700", "--no-worse")["results"]
    assert counts(row) == {"undecided": 1}


def test_search(fpmath):
    old = source("old.c", "double hypot(double x, double y) { return hypotl(x, y); }")
    new = source("new.c", "double hypot(double x, double y) { return hypotl(x, y) * (x > 5 && x < 5.1 ? 2 : 1); }")
    words = ["diff", "hypot", "--lib", old, "--lib", new, "--count", "300000"]
    one, two = (fpmath.json(*words, "--threads", threads, status=1)["results"] for threads in (1, 2))
    assert one == two and one[0]["method"] == "search" and one[0]["inputs"] >= 300000
    assert one[0]["worse"] > 0 and all(5 < low <= high < 5.1 for low, high, _ in bounds(one[0]))
    text = fpmath(*words, "--exclude", "x > 5 && x < 6").stdout
    assert "no result differs; a search is not a proof" in text


def test_a_short_cut_that_takes_one_base_too_many(fpmath):
    """Only 0x1.ffffecp-1 has a finite power there, and only in a tenth of one binade of exponents."""
    body = "float powf(float x, float y) { return %s ? INFINITY : pow(x, y); }"
    old, new = source("old.c", body % 0), source("new.c", body % "x > 0 && x <= 0x1.ffffecp-1f && y < -0x1p27f")
    (row,) = diff(fpmath, "powf", "--lib", old, "--lib", new, "--count", "1", "--no-worse")["results"]
    assert row["examples"][0]["input"][0] == "0x1.ffffecp-1"
    (row, *_) = fpmath.json("audit", "powf", "--lib", new, "--count", "1", "--max-ulp", "1", status=1)["results"]
    assert row["worst_input"][0] == "0x1.ffffecp-1"


def test_grids_lists_and_second_results(fpmath):
    body = "float frexpf(float x, int* e) { float y = frexp(x, e); *e += %s; return y; }\n"
    body += "float fmaxf(float x, float y) { return %s ? 0 : x > y ? x : y; }"
    libraries = ["--lib", source("old.c", body % (0, 0))]
    libraries += ["--lib", source("new.c", body % ("x == 3", "x == -0x1.0002p0f && y == 0x1.000004p1f"))]
    for last in ("-1", "-0x1.0001p0"):
        first = "-0x1.001p0" if last == "-1" else "-0x1.0004p0"
        (row,) = diff(fpmath, "fmaxf", *libraries, "--range", f"{first}:{last}", "--range", "2:0x1.00001p1")["results"]
        assert counts(row) == {"worse": 1} and row["examples"][0]["input"] == ["-0x1.0002p+0", "0x1.000004p+1"]
        assert row["inputs"] == 9 * (2049 if last == "-1" else 385)
    Path("cases.wc").write_text("2\n3\n4\n")
    rows = diff(fpmath, "frexpf", *libraries, "--inputs", "cases.wc")["results"]
    assert [(row["inputs"], counts(row)) for row in rows] == [(3, {}), (3, {"worse": 1})]


def test_flags(fpmath):
    old = unary("old.c", f"x < 0 ? (errno = EDOM, feraiseexcept(FE_INVALID), NAN) : {ROOT}")
    no_errno = unary("a.c", f"x < 0 ? (feraiseexcept(FE_INVALID), NAN) : {ROOT}")
    stray = unary("b.c", f"(x == 2 && feraiseexcept(FE_OVERFLOW), {ROOT})")
    words = ["sqrtf", "--lib", old, "--lib", no_errno, "--range", "-2.1:-2"]
    diff(fpmath, *words, status=0)
    diff(fpmath, *words, "--flags", "--errno", "ignored", status=0)
    (row,) = diff(fpmath, *words, "--flags")["results"]
    assert row["worse"] == row["inputs"] and row["examples"][0]["old"]["errno"] == "EDOM"
    (row,) = diff(fpmath, "sqrtf", "--lib", stray, "--lib", old, "--range", "1.99:2.01", "--flags")["results"]
    assert counts(row) == {"better": 1} and row["examples"][0]["old"]["flags"] == ["overflow", "inexact"]


def test_one_file_two_ways(fpmath):
    text = f"float sqrtf(float x) {{ return step({ROOT}, x == AT); }} float other(float x) {{ return {ROOT}; }}"
    words = ["sqrtf", "--lib", source("f.c", text), "--range", "2:2.3"]
    (row,) = diff(fpmath, *words, "--cflags", "-DAT=0", "--cflags", "-DAT=2.25f")["results"]
    assert counts(row) == {"worse": 1}
    assert "0x1.800002p+0" in fpmath(*row["examples"][0]["new"]["again"].split()[1:]).stdout
    (row,) = diff(fpmath, *words, "--cflags", "-DAT=2.25f", "--symbol", "sqrtf", "--symbol", "other")["results"]
    assert counts(row) == {"better": 1}
    assert diff(fpmath, *words, "--lib", "glibc", "--cflags", "-DAT=2.25f")["results"][0]["better"] == 1


@pytest.mark.parametrize(
    "words, message",
    [
        ("--lib glibc", "needs two subjects"),
        ("--lib glibc --lib musl --lib fpmath", "--lib is given 3 times"),
        ("--lib f.c --lib f.c --cflags -O1", "give --cflags twice"),
        ("--lib glibc --lib fpmath --cflags -O1", "--cflags has no effect"),
        ("--lib glibc --lib fpmath --range 1:1.01 --exclude x>0", "leaves no input"),
    ],
)
def test_refusals(fpmath, words, message):
    assert message in fpmath("diff", "expf", *words.split(), status=2).stderr


def test_what_no_result_shows(fpmath):
    both = source("both.c", f"float sqrtf(float x) {{ return {ROOT}; }} float fabsf(float x) {{ return x; }}")
    one = unary("one.c", ROOT)
    (event,) = diff(fpmath, "all", "--lib", both, "--lib", one, "--range", "2", "--no-worse")["events"]
    assert (event["function"], event["kind"], event["fails"]) == ("fabsf", "vanished", True)
    diff(fpmath, "all", "--lib", one, "--lib", both, "--range", "2")
    diff(fpmath, "all", "--lib", one, "--lib", both, "--range", "2", "--no-worse", status=0)

    leaves = source("leaves.c", f"float sqrtf(float x) {{ fesetround(FE_UPWARD); return {ROOT}; }}")
    report = diff(fpmath, "sqrtf", "--lib", one, "--lib", leaves, "--range", "4", "--no-worse")
    assert report["results"][0]["differ"] == 0 and report["events"][0]["kind"] == "side_effect"

    crashes = unary("crashes.c", f"x == 2.5f ? (abort(), 0) : {ROOT}")
    report = diff(fpmath, "sqrtf", "--lib", one, "--lib", crashes, "--range", "2.4:2.6", status=3)
    assert report["failures"][0]["input"] == ["0x1.4p+1"] and "crashes.c (new)" in report["failures"][0]["cause"]
    assert report["results"][0]["partial"] and not report["passed"]


def test_markdown_and_junit(fpmath):
    body = f"float sqrtf(float x) {{ return step({ROOT}, %s); }} float fabsf(float x) {{ return step(x, %s); }}"
    body += " float floorf(float x) { return 2; }"
    old, new = source("old.c", body % ("x == 2", 0)), source("<b>|&.c", body % (0, "x == 2"))
    outputs = ["--markdown", "out.md", "--junit", "out.xml"]
    words = ["diff", "sqrtf", "fabsf", "floorf", "--lib", old, "--lib", new, "--range", "2:2.001", "--no-worse"]
    text = fpmath(*words, *outputs, status=1).stdout
    assert_in_order(text, "largest gain: sqrtf", r"largest loss: fabsf\(0x1p\+1\)", "FAIL: 1 worse, 1 better, in 2 of")
    markdown = Path("out.md").read_text()
    assert_in_order(markdown, r"\*\*FAIL\*\* \| fabsf", r"pass \| sqrtf", "No difference in 1 comparison")
    assert "<b>" not in markdown and not re.search(r"[^\\]\|&", markdown)
    cases = ElementTree.parse("out.xml").findall("testsuite/testcase")
    assert [case.get("classname") for case in cases if case.find("failure") is not None] == ["fabsf"]
    assert len(cases) == 3 and new in cases[0].get("name")


def test_bench_table_names_a_mended_infinity(fpmath):
    """Counts of misrounded results would hardly move."""
    old = source("old.c", "double sqrt(double x) { return x == 2 ? INFINITY : sqrtl(x); }")
    new = source("new.c", "double sqrt(double x) { return sqrtl(x); }")
    words = ["--function", "sqrt", "--lib", old, "--lib", new, "--range", "1:4", "--count", "1"]
    table = fpmath("bench", *words, "--benchmark_min_time=0.001", "--markdown", "-").stdout
    assert_in_order(table, r"→ ≥ 0\.5", r"\| 1 better; sqrt\(0x1p\+1\) = inf → 0x1.6a.*, over 1e\+308 → 0\.435")


def test_package_with_two_callables(fpmath):
    python = os.environ.get("FPMATH_PYTHON", "/usr/bin/python3")
    if subprocess.run([python, "-c", "import numpy"], capture_output=True).returncode != 0:
        pytest.skip("NumPy is missing")
    script = """if True:
        import json, numpy, fpmath
        def wrong(x): return numpy.where(x == 2.25, numpy.float32(1), numpy.sqrt(x))
        gain = fpmath.diff(wrong, lambda x: numpy.sqrt(x), "sqrt", range=(2.2, 2.3), no_worse=True)
        loss = fpmath.diff("glibc", wrong, "sqrt", range=(2.2, 2.3), no_worse=True)
        print(json.dumps([bool(gain), gain.better, gain.rows[0].intervals, bool(loss), loss.rows[0].example]))
    """
    environment = {"PYTHONPATH": str(Path(__file__).parents[2] / "python"), "FPMATH": os.environ["FPMATH_COMMAND"]}
    output = subprocess.check_output([python, "-c", script], env={**os.environ, **environment})
    assert json.loads(output) == [True, 1, [[2.25, 2.25]], False, [2.25]]
