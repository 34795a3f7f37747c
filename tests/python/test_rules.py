"""The rules of IEEE 754, CUDA and OpenCL, undecided values, and hard cases that are exact."""

import ctypes
import math
import os
import subprocess
from pathlib import Path

import pytest

ROOT = "0x1.18d5a7p+0"


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """rules.c, by the value that it stores where C prescribes none."""
    source = Path(__file__).resolve().parent.parent / "cli" / "Inputs" / "rules.c"
    built = [tmp_path_factory.mktemp("rules") / "rules.so" for _ in range(2)]
    for stored, path in enumerate(built):
        flags = ["-O1", "-frounding-math", "-shared", "-fPIC", f"-DSTORED={stored}", f"-DROOT={ROOT}"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", path, "-lm"], check=True)
    return built


@pytest.fixture
def audit(fpmath, libraries):
    """Gives the rows of an audit."""

    def run(words, symbol, status=0, stored=0):
        subject = ["--lib", libraries[stored], "--symbol", symbol, "--threads", 1]
        return fpmath.json("audit", *words.split(), *subject, status=status)["results"]

    return run


@pytest.mark.parametrize("oracle", ["certified", "mpfr"])
def test_cuda_bounds_a_bessel_function_in_ulps_and_then_absolutely(audit, oracle):
    cuda = f"--profile cuda --oracle {oracle}"
    (row,) = audit(f"j0f --range 8:8.001 {cuda}", "junk", 1)
    assert row["over_limit"] == row["inputs"]
    assert row["limit"]["text"].endswith("else 2.2e-06 absolute")
    (row,) = audit(f"j0f --range 0x1.fffp2:8.001 {cuda}", "rough_j0", 1)
    assert row["over_limit"] == 0x800


@pytest.mark.parametrize(
    "words, symbol, status",
    [
        ("j1 --range 9:10 --count 1", "wide_junk", 1),
        ("erfinvf --range 0.5:0.5001", "junk", 1),
        ("ynf --range 5:5 --range 5:5.0001", "rough_yn", 0),
        ("ynf --range 5:5 --range 4.9999:5", "rough_yn", 1),
        ("ynf --range 5:5 --range 5:5.0001", "junk_of_order", 1),
        ("jnf --range 128:128 --range 200:200.001", "junk_of_order", 1),
    ],
)
def test_cuda_bounds_every_function_of_its_guide(audit, words, symbol, status):
    audit(words + " --profile cuda", symbol, status)


def test_a_range_without_a_bound_is_only_measured(audit):
    (row,) = audit("lgammaf --range -4.5:-4.499 --profile cuda", "junk")
    assert row["verdict"] == "measured"


@pytest.mark.parametrize("oracle", ["certified", "mpfr"])
@pytest.mark.parametrize(
    "words, symbol",
    [
        ("frexpf --range inf:inf", "frexp_stores"),
        ("lgammaf_r --range -0:0", "lgamma_stores"),
        ("lgammaf_r --range -3.0001:-2.9999", "lgamma_stores"),
        ("remquof --range 1:1.0001 --range 0:0", "remquo_stores"),
        ("remquof --range inf:inf --range 1:1.0001", "remquo_stores"),
    ],
)
def test_opencl_prescribes_a_stored_zero(audit, words, symbol, oracle):
    audit(f"{words} --profile opencl --oracle {oracle}", symbol)
    audit(f"{words} --profile opencl --oracle {oracle}", symbol, 1, stored=1)


@pytest.mark.parametrize("oracle", ["certified", "mpfr"])
def test_opencl_wants_seven_bits_of_a_quotient(fpmath, audit, oracle):
    words = f"remquof --range 1000:1000.1 --range -0.03:-0.02999999 --oracle {oracle}"
    audit(words + " --profile opencl", "remquo_stores")
    fpmath("audit", *words.split(), "--lib", "glibc", "--correctly-rounded")
    fpmath("audit", *words.split(), "--lib", "glibc", "--profile", "opencl", status=1)


def test_other_edge_rules_of_opencl(audit):
    audit("rintf --range 1.499:1.501 --rounding all --profile opencl", "rint_to_nearest")
    step = "nextafterf --range 0:0 --range 1:1 --profile opencl"
    audit(step + " --denormals ftz-daz", "next_normal")
    audit(step, "next_normal", 1)
    (row,) = audit("lgammaf --range 0.999:1.001 --profile opencl", "junk", 1)
    assert row["over_limit"] == 1


def missing_underflows(row):
    return sum(rule["count"] for rule in row["flag_findings"] if rule["rule"] == "missing-underflow")


def test_a_tiny_value_underflows_though_its_result_is_normal(fpmath, audit, libraries):
    words = "ldexpf --range 0x1.fffffep-1:0x1.fffffep-1 --range -126:-126 --flags --correctly-rounded"
    (row,) = audit(words, "quiet_ldexp", 1)
    assert missing_underflows(row) == 1
    for function, symbol in [("ldexpf", "quiet_ldexp"), ("fmul", "quiet_product")]:
        shown = fpmath("conform", function, "--lib", libraries[0], "--symbol", symbol, status=1)
        assert "FAIL missing-underflow" in shown.stdout


@pytest.mark.parametrize(
    "rounding, x, missing",
    [
        ("nearest", "0x1.fffffefffffffp-127", 1),
        ("nearest", "0x1.ffffffp-127", 0),
        ("up", "0x1.fffffep-127", 1),
        ("up", "0x1.fffffe0000001p-127", 0),
        ("down", "-0x1.fffffdp-127", 1),
    ],
)
def test_underflow_is_optional_only_if_the_rules_for_tininess_differ(audit, rounding, x, missing):
    words = f"fmul --range {x}:{x} --range 1:1 --rounding {rounding} --flags --correctly-rounded"
    assert audit(words, "quiet_product", missing)[0]["wrong_flags"] == missing


@pytest.mark.parametrize("rounding", ["down", "all"])
def test_a_sum_that_cancels_is_minus_zero_only_downward(audit, rounding):
    def check(reference, ranges, symbol, status=0):
        words = f"--format binary32 --rounding {rounding} --correctly-rounded {ranges}"
        rows = audit(f"--reference {reference} {words}", symbol, status)
        assert all(row["over_limit"] == 0 for row in rows if row["rounding"] != "down")

    check("x+y", "--range 1:1.000002 --range -1.000002:-1", "sum")
    check("x+y", "--range -0:0 --range -0:0", "sum")
    check("x+y", "--range 1:1 --range -1:-1", "sum_without_minus_zero", 1)
    check("x+abs(x)", "--range -1.001:-1", "twice_positive_part")
    check("x+abs(x)", "--range -1.001:-1", "zero", 1)
    check("copysign(x,y-1)", "--range 1:1.0001 --range 1:1", "sign_of_difference")
    check("2*log(x)", "--range 1:1", "zero")


@pytest.mark.parametrize(
    "words, symbol",
    [
        ("--format binary32 --range 179.99:180.01 --max-abs 1e-6", "sine_of_degrees"),
        ("--format binary64 --range 180:180 --max-abs 1e-6", "wide_sine_of_degrees"),
        ("--format binary32 --range 180:180 --max-ulp 1", "zero"),
        ("--format binary64 --range 180:180 --max-ulp 1", "wide_zero"),
    ],
)
def test_a_limit_that_holds_wherever_the_value_lies_is_met(audit, words, symbol):
    (row,) = audit("--reference sin(x*pi/180) " + words, symbol)
    assert row["undecided"] == 0


def test_a_limit_that_depends_on_an_undecided_value_is_not_met(audit):
    words = "--reference sin(x*pi/180) --format binary32 --range 180:180 "
    assert audit(words + "--correctly-rounded", "zero", 1)[0]["undecided"] == 1
    assert audit(words + "--max-abs 1e-6", "junk", 1)[0]["over_limit"] == 1


def test_flags_at_undecided_values(audit):
    words = "--reference sin(x)^2+cos(x)^2 --format binary32 --flags --max-ulp 1 --range "
    (row,) = audit(words + "1:1.000001 --strict --oracle mpfr", "one", 1)
    assert (row["undecided"], row["inputs"], row["wrong_flags"]) == (9, 9, 0)
    (row,) = audit(words + "1:1.000001 --oracle mpfr", "one_that_underflows", 1)
    assert (row["undecided"], row["wrong_flags"]) == (0, 9)
    (row,) = audit(words + "1:1.00001 --strict", "one", 1)
    assert (row["undecided"], row["wrong_flags"]) == (row["inputs"], 0)


def test_all_hard_cases_include_the_exact_ones(audit):
    (row,) = audit("sqrt --range 0x1.341p0:0x1.342p0 --correctly-rounded --count 1", "wrong_square", 1)
    assert float.fromhex(row["worst_input"][0]) == float.fromhex(ROOT) ** 2


def test_a_value_just_off_a_boundary_is_hard_and_not_exact(fpmath):
    def hard(reference, ends):
        words = ["--format", "binary64", "--range", ends, "--bits", 40, "--threads", 1]
        found = fpmath.json("hard", "--reference", reference, *words)
        assert found["exact"] == 0 and found["complete"]
        return [case["bits"] for case in found["cases"]]

    # The root is 1 + 2^-2886.39, and half an ULP is 2^-53.
    assert hard("sqrt(1+exp(-x))", "2000:2000.00000000001") == [2833] * 44
    assert hard("sqrt(1+exp(-x))", "9000:9000.00000000001") == [4096] * 6


def test_recorded_results_with_too_few_digits_are_refused(fpmath):
    for digits, status in [(6, 2), (9, 0)]:
        calls = [f"{x},{ctypes.c_float(math.log(x)).value:.{digits}g}\n" for x in range(2, 30)]
        Path("calls.csv").write_text("".join(calls))
        fpmath("audit", "logf", "--results", "calls.csv", "--max-ulp", 100, status=status)
