"""A fault in one output of a function is put down to that output, and glibc passes the same audit."""

import pytest
from support import INPUTS, cc


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "planted.so"
    cc("-O1", "-shared", "-fPIC", "-fno-builtin", "-ffp-contract=off", INPUTS / "families.c", "-lm", "-o", path)
    return path


@pytest.mark.parametrize(
    "function, symbol, options, output",
    [
        ("frexp", "frexp_of_subnormals", "--correctly-rounded", "exponent"),
        ("remquo", "remquo_unsigned", "--correctly-rounded", "quotient"),
        ("sincos", "sincos_bad_cos", "--range core --max-ulp 1", "cos"),
        ("clog", "clog_naive", "--max-ulp 8", "real"),
    ],
)
def test_only_the_wrong_output_breaks_the_limit(fpmath, planted, function, symbol, options, output):
    audit = ["audit", function, "--count", 1, "--threads", 1, *options.split()]
    fpmath(*audit)
    rows = fpmath.json(*audit, "--lib", planted, "--symbol", symbol, status=1)["results"]
    assert [row.get("output") for row in rows if row["over_limit"]] == [output]
