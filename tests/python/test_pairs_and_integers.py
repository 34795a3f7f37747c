"""Results that are the sum of two numbers, and integers as arguments and results."""

import csv
import math
from fractions import Fraction
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "manual" / "inner.c"
HEAD = """#include <math.h>
#include <stddef.h>
#include <stdint.h>
typedef struct { double hi, lo; } pair;
"""
PRODUCT = ["--reference", "x*y", "--format", "binary64", "--result-format", "double-double"]
EXP = ["exp", "--result-format", "double-double"]
PLOTTED = ["from", "to", "min_ulp", "max_ulp"]


def subject(source):
    """The options for the function `f` of that text."""
    Path("f.c").write_text(HEAD + source)
    return ["--lib", "f.c", "--symbol", "f", "--threads", 1]


def example(symbol):
    return ["--lib", EXAMPLES, "--symbol", symbol, "--threads", 1]


def row_of(fpmath, *arguments, status=0):
    (row,) = fpmath.json("audit", *arguments, status=status)["results"]
    return row


def exact(text):
    return Fraction(float.fromhex(text))


@pytest.mark.parametrize(
    "source",
    [
        "pair f(double x, double y) { return (pair){x * y, fma(x, y, -x * y)}; }",
        "void f(pair* r, double x, double y) { *r = (pair){x * y, fma(x, y, -x * y)}; }",
        "void f(double* hi, double* lo, double x, double y) { *hi = x * y, *lo = fma(x, y, -*hi); }",
        "void f(double x, double y, double r[2]) { r[1] = x * y, r[0] = fma(x, y, -r[1]); }",
        "double f(double x, double y, double* lo) { *lo = fma(x, y, -x * y); return x * y; }",
    ],
)
def test_a_pair_may_come_in_any_way(fpmath, source):
    ranges = ["--range", "1.1:1.1000000000001", "--range", "1.7"]
    row = row_of(fpmath, *PRODUCT, *subject(source), *ranges, "--max-abs", 0)
    assert (row["inputs"], row["max_ulp"], row["pair_format"]) == (450, 0, "double-double")


def test_a_half_that_is_not_stored_fails(fpmath):
    lazy = subject("void f(double x, double y, double* hi, double* lo) { *hi = x * y; }")
    row_of(fpmath, *PRODUCT, *lazy, "--range", "1", "--max-rel", "2^-10", status=1)


def test_the_bound_is_the_exact_error_at_the_worst_input(fpmath):
    inner = [*EXP, *example("exp_inner"), "--range", "1.1:1.10000000001"]
    row = row_of(fpmath, *inner)
    x = exact(row["worst_input"][0])
    value = sum(x**n / math.factorial(n) for n in range(60))
    error = abs(sum(map(exact, row["worst_result"].strip("()").split(","))) - value)
    assert row["max_abs"] == pytest.approx(float(error), rel=1e-12, abs=0)
    assert row["max_rel"] == pytest.approx(float(error / value), rel=1e-9, abs=0)
    assert row["max_ulp"] == pytest.approx(float(error * 2**104), rel=1e-12)
    for option, bound in [("--max-abs", row["max_abs"]), ("--max-rel", row["max_rel"])]:
        row_of(fpmath, *inner, option, bound * (1 + 1e-12))
        assert row_of(fpmath, *inner, option, bound * (1 - 1e-12), status=1)["over_limit"] == 1
    power = math.ceil(10 * math.log2(row["max_rel"])) / 10
    assert f"2^{power:g} relative" in fpmath("audit", *inner, "--max-rel", f"2^{power}").stdout


def test_one_lost_bit_of_a_pair_is_found(fpmath):
    source = """typedef struct { float hi, lo; } floats;
    floats f(float x) { return (floats){x * x, fmaf(x, x, -x * x) + (x == 1.25f ? 0x1p-60f : 0)}; }"""
    square = ["--reference", "x*x", "--format", "binary32", "--result-format", "float-float"]
    row = row_of(fpmath, *square, *subject(source), "--range", "1.2:1.3", "--max-abs", "2^-61", status=1)
    assert (row["over_limit"], row["worst_input"], row["max_abs"]) == (1, ["0x1.4p+0"], 2**-60)


def test_fixed_point_is_swept(fpmath):
    sine = ["--reference", "32768*sinpi(x/32768)", "--format", "int16", *example("sin_q15")]
    row = row_of(fpmath, *sine, "--max-ulp", 16)
    assert (row["inputs"], row["exhaustive"], row["format"]) == (65536, True, "int16")
    value = 32768 * math.sin(math.pi * int(row["worst_input"][0]) / 32768)
    assert row["max_ulp"] == pytest.approx(abs(int(row["worst_result"]) - value))
    plain = row_of(fpmath, *sine, "--max-ulp", 15, "--oracle", "mpfr", status=1)
    fast = row_of(fpmath, *sine, "--max-ulp", 15, status=1)
    for key in ["misrounded", "histogram", "over_limit", "max_ulp"]:
        assert fast[key] == plain[key]


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
@pytest.mark.parametrize("sign", ["", "u"])
def test_every_integer_type_keeps_its_ends(fpmath, sign, bits):
    name = f"{sign}int{bits}"
    least = 0 if sign else -(2 ** (bits - 1))
    greatest = least + 2**bits - 1
    Path("ends.txt").write_text(f"{least}\n{greatest}\n")
    # It wraps at the greatest value alone.
    following = subject(f"{name}_t f({name}_t x) {{ return x + 1ull; }}")
    options = ["--reference", "saturate(x+1)", "--format", name, "--inputs", "ends.txt", "--max-ulp", 0]
    row = row_of(fpmath, *options, *following, status=1)
    assert (row["over_limit"], row["worst_input"], row["worst_result"]) == (1, [str(greatest)], str(least))
    assert row["max_ulp"] == pytest.approx(2**bits - 1)


def test_a_search_of_integers_tries_small_ones(fpmath):
    source = "int64_t f(int64_t x) { return x / 3 + (x >> 8 == 0x21 ? 5 : 0); }"
    row_of(fpmath, "--reference", "x/3", "--format", "int64", *subject(source), "--count", 1, "--max-ulp", 1, status=1)


@pytest.mark.parametrize(
    "types, right, wrong",
    [
        (("uint64", "binary32"), "float f(uint64_t n) { return n; }", "float f(uint64_t n) { return held(n); }"),
        (("int64", "binary32"), "float f(int64_t n) { return n; }", "float f(int64_t n) { return held(n); }"),
        (
            ("binary64", "int64"),
            "int64_t f(double x) { return llrint(x); }",
            "int64_t f(double x) { return llround(x); }",
        ),
        (
            ("binary64", "int32"),
            "int32_t f(double x) { return lrint(x); }",
            "int32_t f(double x) { return fabs(x) < 1000 ? lrintf(x) : lrint(x); }",
        ),
    ],
)
def test_a_conversion_fails_from_its_types_alone(fpmath, types, right, wrong):
    held = "static double held(volatile double x) { return x; }\n"
    options = ["--format", types[0], "--result-format", types[1], "--correctly-rounded", "--count", 1]
    assert row_of(fpmath, *options, *subject(held + right))["misrounded"] == 0
    assert row_of(fpmath, *options, *subject(held + wrong), status=1)["misrounded"] > 0


def test_only_a_plain_conversion_is_open_out_of_range(fpmath):
    wraps = subject("int8_t f(int16_t x) { return x; }")
    types = ["--format", "int16", "--result-format", "int8", "--correctly-rounded"]
    assert any("outside [-128, 127]" in text for text in row_of(fpmath, *types, *wraps)["not_checked"])
    row = row_of(fpmath, "--reference", "saturate(x)", *types, *wraps, status=1)
    # Of the values that do not fit, one in 256 wraps to the right end.
    assert row["over_limit"] == 65536 - 256 - 254


@pytest.mark.parametrize("result", ["uint8", "uint32", "uint64"])
def test_an_unsigned_result_wraps(fpmath, result):
    types = ["--format", "int16", "--result-format", result, "--correctly-rounded"]
    for oracle in "certified", "mpfr":
        row_of(fpmath, *types, "--oracle", oracle, *subject(f"{result}_t f(int16_t x) {{ return x; }}"))
        clamps = subject(f"{result}_t f(int16_t x) {{ return x == -3 ? 0 : x; }}")
        assert row_of(fpmath, *types, "--oracle", oracle, *clamps, status=1)["over_limit"] == 1


@pytest.mark.parametrize(
    "what, prototype, bounds",
    [
        (["--format", "binary32", "--result-format", "int8"], "int8_t f(float x)", "1000:1001"),
        (["lrintf"], "long f(float x)", "1e30:1.001e30"),
        (["--reference", "sqrt(x)", "--format", "e2m1"], "uint8_t f(uint8_t x)", "-6:-0.5"),
    ],
)
def test_a_range_where_every_result_is_right_is_not_judged(fpmath, what, prototype, bounds):
    words = [*what, f"--range={bounds}", "--correctly-rounded", *subject(prototype + " { return 2; }")]
    done = fpmath("audit", *words, status=2)
    assert "proved" not in done.stdout and "none of these inputs" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "options, message",
    [
        ([*EXP, "--correctly-rounded"], "is not rounded"),
        ([*EXP, "--flags"], "no rules for the flags"),
        (["expf", "--result-format", "float-float"], r"is pair(double), but"),
        (["--reference", "x", "--format", "double-double"], "only a result can be"),
    ],
)
def test_what_cannot_be_judged_is_refused(fpmath, options, message):
    one = subject("pair f(double x) { return (pair){1, 0}; }")
    assert message in fpmath("audit", *options, *one, "--range", "0", status=2).stderr


@pytest.mark.parametrize("oracle", ["certified", "mpfr"])
def test_a_plot_has_the_signed_errors(fpmath, oracle):
    source = "int16_t f(int16_t x) { return x / 3 + (x == 3000 ? 7 : x == -3000 ? -4 : 0); }"
    fpmath("audit", "--reference", "x/3", "--format", "int16", *subject(source), "--oracle", oracle, "--plot", "p.csv")
    with open("p.csv") as file:
        columns = [{key: float(line[key]) for key in PLOTTED} for line in csv.DictReader(file)]
    for column in columns:
        least = -4 if column["from"] <= -3000 < column["to"] else -2 / 3
        greatest = 7 if column["from"] <= 3000 < column["to"] else 2 / 3
        assert least - 1e-6 < column["min_ulp"] <= column["max_ulp"] < greatest + 1e-6
    assert max(column["max_ulp"] for column in columns) == pytest.approx(7)
    assert min(column["min_ulp"] for column in columns) == pytest.approx(-4)


def test_diff_weighs_the_sums_of_pairs(fpmath):
    """The two errors differ by a billionth, and the first numbers differ the other way."""
    Path("old.c").write_text(HEAD + "pair f(double x) { return (pair){x + 0x1p-10, 0}; }")
    Path("new.c").write_text(HEAD + "pair f(double x) { return (pair){x - 0x1p-10, 0x1p-9 + 0x1p-40}; }")
    Path("same.c").write_text(HEAD + "pair f(double x) { return (pair){0x1p-10, x}; }")
    options = ["--reference", "x", *PRODUCT[2:], "--symbol", "f", "--range", "1.5", "--no-worse", "--threads", 1]
    for first, second, worse, better in [("old", "new", 1, 0), ("new", "old", 0, 1), ("old", "same", 0, 0)]:
        (row,) = fpmath.json("diff", *options, "--lib", f"{first}.c", "--lib", f"{second}.c", status=worse)["results"]
        assert (row["differ"], row["worse"], row["better"]) == (1, worse, better)
