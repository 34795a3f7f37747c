"""A pass means that everything asked for was judged, and the words say no more than the evidence."""

import csv
import decimal
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NARROW = ("--range", "1:1.00001", "--threads", 1)


def source(text, name="subject.c"):
    Path(name).write_text(text)
    return name


def library(fpmath, *macros):
    flags = " ".join(["-w -fno-builtin -fno-math-errno", *(f"-D{macro}" for macro in macros)])
    return "--lib", fpmath.inputs / "unjudged.c", f"--cflags={flags}"


def reports(fpmath):
    fpmath("report", "report.json", "-o", "r.md", "-o", "r.csv", "-o", "r.html")
    return [Path(name).read_text() for name in ("r.md", "r.csv", "r.html")]


def not_judged(document):
    return [(one["function"], one["fails"]) for one in document["not_judged"]]


def test_one_range_serves_every_real_argument(fpmath):
    document = fpmath.json("audit", "all", *library(fpmath, "WRONG_VALUE"), *NARROW, "--max-ulp", 1, status=1)
    verdicts = {row["function"]: row["verdict"] for row in document["results"]}
    assert verdicts == {"sqrtf": "pass", "fdimf": "pass", "hypotf": "fail"}
    assert document["not_judged"] == []
    assert fpmath.json("audit", "ldexpf", "--range", "1:2", "--count", 1)["results"][0]["range"] == "1:2,all"
    # All 2^32 combinations would take an hour.
    assert fpmath.json("audit", "ldexpf", "--range", 1)["results"][0]["lower_bound"]


@pytest.mark.parametrize(
    "words, value",
    [
        (["2.4"], "0x1.333334p+1"),
        (["-0.7"], "-0x1.666666p-1"),
        (["inf"], "inf"),
        (["3f800000", "--encodings"], "0x1p+0"),
    ],
)
def test_a_range_may_be_one_value(fpmath, words, value):
    (row,) = fpmath.json("audit", "expf", "--range", *words)["results"]
    assert (row["inputs"], row["worst_input"]) == (1, [value])


def test_a_wrong_type_fails_a_run_with_a_limit(fpmath):
    mixed = library(fpmath, "WRONG_TYPE")
    assert not_judged(fpmath.json("audit", "all", *mixed, *NARROW)) == [("cbrtf", False)]
    done = fpmath("audit", "all", *mixed, *NARROW, "--max-ulp", 1, "--json", "report.json", status=2)
    assert re.search(r"Not judged, so the run fails:\n  cbrtf, .*double\(double\)", done.stdout)
    markdown, table, page = reports(fpmath)
    assert "**1 failure.**" in markdown and "not_judged,cbrtf" in table and "not judged: " in page


def test_conform_fails_by_what_it_cannot_call(fpmath):
    wrong = source("float fabsf(float x) { return __builtin_fabsf(x); }\ndouble cbrtf(double x) { return x; }\n")
    done = fpmath("conform", "--lib", wrong, "--cflags=-w", status=2)
    assert "1 of 2 conform" in done.stdout and "Not judged, so the run fails:\n  cbrtf" in done.stdout


def test_a_function_in_a_namespace_is_not_passed_over(fpmath):
    text = "float fabsf(float x) { return __builtin_fabsf(x); }\nnamespace my { float tanf(float x) { return x; } }\n"
    words = ("audit", "all", "--lib", source(text, "subject.h"), *NARROW, "--max-ulp", 1)
    assert not_judged(fpmath.json(*words, status=2)) == [("tanf", True)]


def test_nothing_to_check_fails_a_run_with_a_limit(fpmath):
    words = ("audit", "all", *library(fpmath), "--inputs", source("sqrt 2\n", "auto-libm-test-in"))
    assert not_judged(fpmath.json(*words, "--max-ulp", 1, status=2)) == [("fdimf", True)]
    done = fpmath("audit", "all", *library(fpmath), *NARROW, "--format", "binary32,binary16", status=2)
    assert "no library has a function in binary16" in done.stderr


def test_a_profile_must_have_a_line_for_each_function(fpmath):
    words = (*library(fpmath), *NARROW, "--profile", "./limits.txt")
    source("sqrtf 1\n", "limits.txt")
    assert not_judged(fpmath.json("audit", "all", *words, status=2)) == [("fdimf", True)]
    assert "has no line for fdimf" in fpmath("audit", "fdimf", *words, status=2).stderr
    source("sqrtf 1\nfdimf none\n", "limits.txt")
    assert {row["verdict"] for row in fpmath.json("audit", "all", *words)["results"]} == {"pass", "measured"}


@pytest.mark.parametrize(
    "where, status, words",
    [
        ("inside 0:3", 0, "proved for all"),
        ("outside 2:3", 0, "proved for all"),
        ("inside 0:1.000005", 0, "but some have no limit; not a proof"),
        ("outside 1.000002:1.000003", 0, "but some have no limit; not a proof"),
        ("inside 0:1.000005\nsqrtf 2", 0, "proved for all"),
        ("inside 2:3", 2, "has no line for sqrtf in this range"),
    ],
)
def test_inputs_without_a_limit_are_not_proved(fpmath, where, status, words):
    done = fpmath("audit", "sqrtf", *NARROW, "--profile", source(f"sqrtf 1 {where}\n", "./p.txt"), status=status)
    text = done.stdout + done.stderr
    assert words in text
    assert ("Every result" in text) == ("proved" in text) == ("proved" in words)


def test_a_list_that_the_limit_leaves_out_is_not_judged(fpmath):
    words = ("--inputs", source("9\n", "list.txt"), "--profile", source("sqrtf 1 inside 0:3\n", "./p.txt"))
    document = fpmath.json("audit", "sqrtf", *words, status=2)
    assert not_judged(document) == [("sqrtf", True)] and document["results"][0]["verdict"] == "measured"


def test_a_budget_says_when_it_has_no_effect(fpmath):
    assert "--budget has no effect on expf" in fpmath("audit", "expf", *NARROW, "--budget", 1).stderr
    assert "no effect" not in fpmath("audit", "exp", "--range", "1:2", "--count", 1).stderr


def test_a_float_function_is_searched_on_request(fpmath):
    row = fpmath.json("audit", "logf", "--range", "all", "--search", "--count", 1e6)["results"][0]
    assert row["method"] == "search" and 0.8 < row["max_ulp"] < 0.818
    assert "--search has no effect on expf" in fpmath("audit", "expf", "--range", "1:1.01", "--search").stderr


@pytest.mark.parametrize(
    "words",
    [
        "powf --range 2.4 --range 1:1.002 --exclude y>1.001",
        "powf --range 2.4 --range=-1.002:-1 --exclude x>3||y>-1.001",
        "ldexpf --range 1.001 --range=-9000:9000 --exclude abs(y)<77",
        "powf --range=-3 --range 0x1p24:0x1.004p24",
        "powf --range=-3 --range=-0x1.004p24:-0x1p24",
        "sinl --range 0x1p-3000:0x1.0000000000004p-3000",
    ],
)
def test_a_sweep_at_an_odd_place_spares_mpfr_and_agrees_with_it(fpmath, words):
    audit = "audit", *words.split(), "--rounding", "all"
    fast, plain = fpmath.json(*audit), fpmath.json(*audit, "--oracle", "mpfr")
    for one, other in zip(fast["results"], plain["results"], strict=True):
        assert all(one[field] == other[field] for field in ("inputs", "misrounded", "histogram"))
    assert fast["environment"]["costs"][0]["mpfr_evaluations"] < fast["results"][0]["inputs"] / 4


def test_a_vector_proof_says_that_each_input_met_one_lane(fpmath):
    text = fpmath("audit", "expf", "--lib", "fpmath:simd", *NARROW, "--max-ulp", 1).stdout
    assert "proved for all 84 inputs, each in one lane\n" in text


def test_a_failure_holds_nothing_that_reads_as_a_pass(fpmath):
    subject = source("double f(double x) { return x == 2 ? 0 : __builtin_sqrt(x); }\n")
    words = ("--lib", subject, "--symbol", "f", "--range", "1:4", "--count", 1, "--inputs", source("3\n", "list.txt"))
    text = fpmath("audit", "sqrt", *words, "--correctly-rounded", "--json", "report.json", status=1).stdout
    assert "no fault" not in text
    for form in (text, Path("report.json").read_text(), *reports(fpmath)):
        assert re.search("faults? among", form) and "correct on" not in form


def test_the_largest_error_counts_a_lone_call(fpmath, monkeypatch):
    words = ("audit", "sqrtf", "--lib", fpmath.inputs / "hiding.c", "--cflags=-w", "--symbol", "wrong_alone")
    document = fpmath.json(*words, "--range", "1:1.001")
    (row,) = document["results"]
    lone = row["lone_call"]["ulp"]
    assert lone > 4 * row["max_ulp"]
    assert float(next(csv.DictReader(reports(fpmath)[1].splitlines()))["max_ulp"]) == lone

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(ROOT / "python" / "fpmath")
    monkeypatch.syspath_prepend(ROOT / "tools" / "accuracy")
    import _report
    import tables

    assert _report.Row.of(row).max_ulp == lone
    assert float(tables.cell(document, "1:1.001").lstrip("≥")) == pytest.approx(lone, rel=0.01)


def test_control_characters_do_not_reach_the_terminal(fpmath):
    name = source("float sqrtf(float x) { return x; }\n", "a\x1b[1mb.c")
    runs = [
        fpmath("audit", "sqrtf", "--lib", name, *NARROW, "--max-ulp", 1, status=1),
        fpmath("audit", "sqrtf", "--inputs", "absent" + name, status=2),
        fpmath("explain", "sqrtf", "--lib", name, 2),
        fpmath("conform", "--lib", name, "--rounding", "nearest", status=1),
        fpmath("list", "--lib", name),
    ]
    for done in runs:
        assert "\x1b" not in done.stdout + done.stderr and r"a\x1b[1mb.c" in done.stdout + done.stderr
    assert "\x1b" not in fpmath("bench", "--function", "sqrtf", "--lib", name, "--benchmark_list_tests").stdout


def is_near(text, exact):
    return abs(decimal.Decimal(text) / exact - 1) < decimal.Decimal("1e-5")


@pytest.mark.parametrize("x", [11000, -11000])
def test_an_absolute_error_beyond_a_doubles_range(fpmath, x):
    """The subject gives 0, so the error is the exact value."""
    words = ("expl", "--lib", source("long double expl(long double x) { return 0; }\n"))
    exact = decimal.Decimal(x).exp()
    assert is_near(re.search(r"(\S+) absolute", fpmath("explain", *words, "--", x).stdout)[1], exact)
    text = fpmath("audit", *words, "--range", x, "--json", "report.json").stdout
    assert is_near(re.search(r"max absolute error: >= (\S+)", text)[1], exact)
    assert is_near(next(csv.DictReader(reports(fpmath)[1].splitlines()))["max_abs"], exact)


def test_an_error_in_ulps_beyond_a_doubles_range(fpmath):
    words = ("fabs", "--lib", source("double fabs(double x) { return 0x1p1000; }\n"))
    ulps = decimal.Decimal(2) ** 2052
    text = fpmath("explain", *words, "0x1p-1000").stdout
    figures = re.search(r"(\S+) ULP, misrounded\n +(\S+) absolute, (\S+) relative", text).groups()
    assert all(map(is_near, figures, [ulps, decimal.Decimal(2) ** 1000, decimal.Decimal(2) ** 2000]))
    (row,) = fpmath.json("audit", *words, "--range", "0x1p-1000")["results"]
    assert is_near(row["wide_max_ulp"], ulps) and row["max_abs"] == 2.0**1000
