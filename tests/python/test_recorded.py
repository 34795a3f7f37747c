"""Other tools' files: TestFloat's column of flags, glibc's auto-libm-test-out, and forms that fpmath does not know."""

import random
from pathlib import Path

import pytest

SQRT = ["40000000 3FB504F3 01", "40800000 40000000 00", "BF800000 FFC00000 10"]
# Each has just the flags that IEEE 754 gives it.
CALLS = [
    *(("sqrtf", line) for line in SQRT),
    ("fmaf", "7F000000 7F000000 00000000 7F800000 05"),
    ("fmaf", "00800000 00800000 00000000 00000000 03"),
    ("fdiv", "3FF0000000000000 0000000000000000 7F800000 08"),
]
TITLE = "Tests of addition, made up\nNobody's copyright 2001\n--------\n\n"
OPERATORS = "b32+ =0 +1.000000P0 +1.000000P0 -> +1.000000P1\n" * 3
TABLE_IN_CPP = "// A made-up table\n\n#define N(x) x\nstatic const float data[][2] = {\n  { N(1.5), N(2.5) },\n};\n"


def judge(fpmath, function, text, *options, status=0):
    Path("calls").write_bytes(text.encode())
    words = ["audit", function, "--results", "calls", "--correctly-rounded", "--threads", "1", *options]
    return fpmath(*words, status=status)


@pytest.mark.parametrize("function, line", CALLS)
def test_each_flag_is_judged(fpmath, function, line):
    judge(fpmath, function, line, "--encodings")
    for bit in range(5):
        wrong = f"{line[:-2]}{int(line[-2:], 16) ^ 1 << bit:02X}"
        name = ["inexact", "underflow", "overflow", "divbyzero", "invalid"][bit]
        assert name in judge(fpmath, function, wrong, "--encodings", status=1).stdout


@pytest.mark.parametrize("seed", range(4))
def test_one_wrong_flag_among_many_silent_calls(fpmath, seed):
    chance = random.Random(seed)
    lines = [f"{n * n},{n},00" for n in range(1, 4000)] * 3
    end = chance.choice(["\n", "\r\n", "\n\n"])
    judge(fpmath, "sqrtf", end.join(["\ufeffx,result,Flags", *lines]))
    lines.insert(chance.randrange(len(lines)), f"0.25,0.5,{chance.randrange(1, 32):02x}")
    assert "sqrtf(0x1p-2)" in judge(fpmath, "sqrtf", end.join(["x,result,flags", *lines]), status=1).stdout


@pytest.mark.parametrize("flags", ["20", "1", "001", "-1", "xu", "00"])
def test_bad_flags_are_refused_with_their_line(fpmath, flags):
    text = f"{SQRT[0]}\n{SQRT[0][:-2]}{flags}\n"
    assert "calls:2: " in judge(fpmath, "sqrtf", text, "--encodings", status=2).stderr


def test_explain_shows_the_recorded_flags(fpmath):
    Path("calls").write_text("x,result,flags\n-1,nan,01\n")
    text = fpmath("explain", "sqrtf", "--results", "calls", "--", "-1").stdout
    assert "flags    inexact" in text and "missing-invalid" in text


@pytest.mark.parametrize("flags, status", [("10", 0), ("00", 1)])
def test_strict_asks_for_invalid_at_a_signalling_nan(fpmath, flags, status):
    judge(fpmath, "sqrtf", f"7F800001 7FC00001 {flags}", "--encodings", "--flags", "--strict", status=status)


def test_what_is_not_recorded_cannot_be_asked_for(fpmath):
    errno = ["--encodings", "--flags", "--errno", "required"]
    assert "no errno" in judge(fpmath, "sqrtf", SQRT[2], *errno, status=2).stderr
    assert "no flags" in judge(fpmath, "sqrtf", SQRT[2][:-3], "--encodings", "--flags", status=2).stderr
    assert "--column" in judge(fpmath, "sqrtf", "x,result,step\n4,2,00", status=2).stderr


def test_glibc_output_is_read_like_its_input(fpmath):
    lines = ["sqrt 2", "sqrt pi no-test-inline", "exp 1"]
    result = "\n= sqrt downward binary32 0x2p+0 : 0x1.6a09e6p+0 : inexact-ok\n"
    rows = []
    for name, end in ("auto-libm-test-in", "\n"), ("auto-libm-test-out-sqrt", result):
        Path(name).write_text(end.join([*lines, ""]))
        (row,) = fpmath.json("audit", "sqrtf", "--inputs", name, "--threads", "1")["results"]
        rows.append((row["inputs"], row["worst_input"]))
    assert rows[0] == rows[1] and rows[0][0] == 3


@pytest.mark.parametrize("option", ["--inputs", "--results"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("text, line", [(TITLE + OPERATORS, 2), (OPERATORS, 2), (TABLE_IN_CPP, 4)])
def test_an_unknown_form_is_called_that(fpmath, option, end, text, line):
    Path("other").write_bytes(text.replace("\n", end).encode())
    assert f"other:{line}: the file's form is unknown" in fpmath("audit", "sqrtf", option, "other", status=2).stderr


@pytest.mark.parametrize(
    "text, advice",
    [("name,kind,x\n" + "a b,c,1\n" * 3, "--column"), ("x,1\n2,3\n4,5\n", "--header"), ("x\n1\n2q\n", "'2q'")],
)
def test_a_table_with_a_slip_gets_its_advice(fpmath, text, advice):
    Path("table").write_text(text)
    error = fpmath("audit", "sqrtf", "--inputs", "table", status=2).stderr
    assert advice in error and "unknown" not in error


@pytest.mark.parametrize("columns", [[], ["--column", "x", "--column", "result"]])
def test_a_column_of_flags_is_judged_wherever_it_stands(fpmath, columns):
    for flags, status in ("10", 0), ("00", 1):
        Path("calls.csv").write_text(f"Flags,x,result\n{flags},-1,nan\n")
        fpmath("audit", "sqrtf", "--results", "calls.csv", *columns, "--correctly-rounded", status=status)


@pytest.mark.parametrize("suffix", ["", "f", "L"])
def test_a_number_that_the_format_lacks_is_refused(fpmath, suffix):
    judge(fpmath, "sqrtf", f"0x1p0{suffix},1")
    assert "has no number" in judge(fpmath, "sqrtf", f"0x1.00000001p0{suffix},1", status=2).stderr
