"""The lists of hard cases that `fpmath hard` makes, and those that a search tries."""

import json
import re
from pathlib import Path

import pytest
from support import assert_in_order, cc, document, keep_first_lines


def test_a_complete_list(fpmath):
    hard = ["hard", "exp", "--range", "0x1.1935p+0:0x1.19358p+0", "--bits"]
    assert_in_order(
        fpmath(*hard, 30, "--threads", 1, "-o", "one.wc", "--json", "one.json").stdout,
        r"exp on \[0x1\.1935p\+0, 0x1\.19358p\+0\]: [0-9]+ cases of 30 bits or more",
        r"0x1\.193573b7c2752p\+0 51",
        "The list is complete: all 34,359,738,369 inputs were examined",
    )
    report = document("one.json")
    assert report["complete"] and report["inputs"] == 2**35 + 1
    assert 40 < len(report["cases"]) < 90 and max(case["bits"] for case in report["cases"]) == 51
    assert "one.wc" in fpmath("audit", "exp", "--inputs", "one.wc").stdout

    # Threads and a checkpoint, whole or in part, change nothing.
    cases = Path("one.wc").read_text()
    resume = [*hard, 30, "--resume", "state", "-o", "-"]
    assert fpmath(*resume, "--threads", 3).stdout == cases
    whole = Path("state").read_bytes()
    assert fpmath(*resume).stdout == cases
    assert Path("state").read_bytes() == whole
    keep_first_lines("state", 5)
    assert fpmath(*resume).stdout == cases
    assert "another number of bits" in fpmath(*hard, 31, "--resume", "state", status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "sin --range 1e100:1e200",
        "exp --range gradual",
        "pow --range 1:2 --range 2.7:2.7",
        "expl --range 1:2",
        "logf128 --range 2:4",
    ],
)
def test_a_budget_samples_in_any_format_and_with_a_fixed_argument(fpmath, arguments):
    report = json.loads(fpmath("hard", *arguments.split(), "--budget", 0.1, "--threads", 1, "--json", "-").stdout)
    assert not report["complete"] and max(case["bits"] for case in report["cases"]) > 18


def test_what_an_expression_leaves_undecided_may_be_hard(fpmath):
    expression = ["--reference", "max(sqrt(x)^2,x)*exp(x)", "--format", "float"]
    hard = ["hard", *expression, "--range", "1.1:1.10001", "--bits", 4, "--resume", "state"]
    text = fpmath(*hard).stdout
    assert_in_order(
        text,
        r"84 inputs are undecided, such as 0x1\.19999ap\+0",
        "The list is incomplete: 84 of 84 inputs were examined and 84 left undecided",
    )
    assert not re.search("no +finite +result", text)
    report = json.loads(fpmath(*hard, "--json", "-").stdout)
    assert not report["complete"] and report["undecided"] == 84


def test_hard_cases_fail_a_function_that_is_almost_correctly_rounded(fpmath):
    cc("-O2", "-ffp-contract=off", "-shared", "-fPIC", fpmath.inputs / "elusive.c", "-o", "lib.so", "-lm")
    audit = ["audit", "sqrt", "--lib", "./lib.so", "--symbol", "almost", "--range", "1.1:1.9", "--correctly-rounded"]
    text = fpmath(*audit, "--count", 1, "--json", "almost.json", status=1).stdout
    assert_in_order(text, r"0\.5\+2\^-3[6-9] ULP, not correctly rounded", "misrounds from 3[6-9] bits")
    hard = document("almost.json")["results"][0]["hard"]
    assert 36 <= hard["misrounds_from"] <= hard["bits"]
