"""A search of native code follows its branches: it finds the faults behind them, and says which it never reached."""

import math
import os
from decimal import Decimal
from pathlib import Path

import pytest
from support import cc

pytestmark = pytest.mark.skipif(os.environ.get("FPMATH_WATCHES") == "0", reason="this build watches no code")

PRELUDE = """#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
static inline uint64_t bits(double x) { uint64_t b; memcpy(&b, &x, 8); return b; }
"""
# Each is wrong only behind a condition that random inputs do not meet: the function, its code, and that condition.
FAULTS = {
    "corner": (
        "powf",
        "float f(float x, float y) { return y > 0x1.3p25f && x > 0 && x < 0x1.ffffacp-1f ? 0 : powf(x, y); }",
        lambda x, y: y > float.fromhex("0x1.3p25") and x > 0.999,
    ),
    "band": ("exp", "double f(double x) { return exp(x > 1.3 && x < 1.3000001 ? 2 : x); }", lambda x: 1.3 < x < 1.31),
    "equality": ("exp", "double f(double x) { return x * x == 5.56 * 5.56 ? 0 : exp(x); }", lambda x: abs(x) == 5.56),
    "pattern": (
        "exp",
        "double f(double x) { return (uint32_t)bits(x) == 0xdeadbeef && x > 1 ? -1 : exp(x); }",
        lambda x: x.hex().split("p")[0].endswith("deadbeef"),
    ),
    "x87": ("exp", "double f(double x) { return x * 3.0L == 16.78125L ? 0 : exp(x); }", lambda x: x == 5.59375),
    "switch": (
        "exp",
        """double f(double x) {
             if (!(x > 1 && x < 2)) return exp(x);
             switch ((int)((x - 1.7) * 1e9)) {
               case 1: return exp(x) + 1e-300; case 2: return exp(x) - 1e-200; case 3: return exp(x) + 1e-100;
               case 4: return exp(x) - 1e-90; case 5: return x; case 6: return exp(x) + 1e-80; default: return exp(x);
             }
           }""",
        lambda x: 1.700000005 <= x <= 1.700000006,
    ),
    "diagonal": (
        "hypot",
        """double f(double x, double y) {
             uint64_t a = bits(x) >> 32, b = bits(y) >> 32;
             return a - b < 0x1000 && a == 0x5fe81234 ? 0 : hypot(x, y);
           }""",
        lambda x, y: 1e154 < y <= x * 1.001 < 1.1e154,
    ),
    "first turn": (
        "exp",
        """__attribute__((noinline)) static int near(double a, double b) { return fabs(a - b) < 1e-9; }
           double f(double x) { return near(x, 7.77) + 2 * near(x, -3.1) + 4 * near(x, 99.5) == 1 ? 0 : exp(x); }""",
        lambda x: abs(x - 7.77) < 1e-9,
    ),
    "product": (
        "pow",
        """double f(double x, double y) {
             double t = y * log2(x);
             return t > -1022.00001 && t < -1022 && x > 1.5 && x < 1.6 ? 0 : pow(x, y);
           }""",
        lambda x, y: 1.5 < x < 1.6 and y < -1500,
    ),
    "twins": (
        "hypot",
        """double f(double x, double y) {
             double a = fmax(fabs(x), fabs(y));
             return a > 1e100 && a < 0x1.6a1p511 ? sqrt(x * x + y * y) : hypot(x, y);
           }""",
        lambda x, y: min(abs(x), abs(y)) > 9e153,
    ),
    "two of three": (
        "fma",
        """double f(double x, double y, double z) {
             return x > 2 && x < 2.001 && y == z && z > 1e10 && z < 1.1e10 ? 0 : fma(x, y, z);
           }""",
        lambda x, y, z: 2 < x < 2.001 and 1e10 < y == z < 1.1e10,
    ),
    "whole": (
        "hypot",
        "double f(double x, double y) { return y == trunc(y) && y > 7e5 && y < 8e5 && x > y ? x : hypot(x, y); }",
        lambda x, y: y == math.trunc(y) and 7e5 < y < 8e5,
    ),
}


def source(code, name="f.c"):
    Path(name).write_text(PRELUDE + code + "\n")
    return name


def stripped(code, *flags, name="f.so"):
    cc("-O2", "-shared", "-fPIC", "-s", *flags, source(code), "-o", name, "-lm")
    return f"./{name}"


def search(fpmath, function, library, *options, status=0):
    words = ["audit", function, "--lib", library, "--symbol", "f", "--count", 1, "--max-ulp", 2, *options]
    return fpmath.json(*words, status=status)["results"][0]


@pytest.mark.parametrize("fault", FAULTS)
def test_the_shortest_search_finds_a_fault_behind_a_branch(fpmath, fault):
    function, code, is_faulty = FAULTS[fault]
    row = search(fpmath, function, stripped(code), status=1)
    assert is_faulty(*map(float.fromhex, row["worst_input"]))


def test_branches_are_watched_where_gigabytes_are_reserved_beside_the_code(fpmath):
    code = """#include <sys/mman.h>
              __attribute__((constructor)) static void reserve(void) {
                mmap(0, 1L << 32, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
              }
              double f(double x) { return x > 1.3 && x < 1.3000001 ? 0 : exp(x); }"""
    assert search(fpmath, "exp", stripped(code), "--range", "1:2", status=1)["branches"]["reached"] > 0


def test_a_branch_that_only_a_later_mode_takes_is_followed(fpmath):
    code = """#include <fenv.h>
              double f(double x) { return fegetround() == FE_UPWARD && x > 1.3 && x < 1.3000001 ? 0 : exp(x); }"""
    row = search(fpmath, "exp", stripped(code), "--range", "1:2", "--rounding", "nearest,up", status=1)
    assert row["max_ulp"] < 1


def test_a_narrow_path_has_hard_cases_of_its_own(fpmath):
    code = """double f(double x) {
                double root = sqrt(x);
                return x > 1.3 && x < 1.30001 ? root + (fma(-root, root, x) / (2 * root) + 0x1p-78) : root;
              }"""
    words = ["sqrt", "--lib", stripped(code), "--symbol", "f", "--range", "1:4", "--count", 1, "--correctly-rounded"]
    assert "sqrt(0x1.4cc" in fpmath("audit", *words, status=1).stdout


# Each rounds twice, but only at some results or operands.
TWICE = {
    "subnormal result": ("fma", "double", "__float128", "fabs(wide) < 0x1p-1022 && wide != 0"),
    "subnormal factor": ("fmaf", "float", "double", "fabsf(x) < 0x1p-126f && fabsf(z) > 1e-30f"),
    "all ones": ("fma", "double", "long double", "fabs(wide) == 0x1p-1022"),
    "overflow": ("fmaf", "float", "double", "isinf(wide)"),
}


@pytest.mark.parametrize("where", TWICE)
def test_a_fused_sum_that_rounds_twice_is_found(fpmath, where):
    function, narrow, wide, condition = TWICE[where]
    code = f"T f(T x, T y, T z) {{ T wide = ({wide})x * y + z; return {condition} ? wide : {function}(x, y, z); }}"
    library = stripped(code, f"-DT={narrow}", "-ffp-contract=off")
    fpmath("audit", function, "--lib", library, "--symbol", "f", "--count", 1, "--correctly-rounded", status=1)


def test_a_failure_names_its_path(fpmath):
    code = "double f(double x) { return x > 1.25 && x <= 0x1.400001p0 ? 0 : exp(x); }"
    path = search(fpmath, "exp", source(code), status=1)["branches"]["failing_paths"][0]
    assert (path["from"], path["to"]) == (["0x1.4000000000001p+0"], ["0x1.400001p+0"])


@pytest.mark.parametrize("range_", ["1:2", "1:1.0000000001"], ids=["search", "sweep"])
def test_the_lines_of_unreached_branches_and_a_cover_are_given(fpmath, range_):
    code = """double f(double x) {
                if (x > 5) return expm1(x) + 1;
                if (bits(x) == 0x3ff0000000012345) return exp(x) + 1e-99;
                return exp(x);
              }"""
    branches = search(fpmath, "exp", source(code), "--range", range_, "--export", "cover.wc")["branches"]
    second_line = PRELUDE.count("\n") + 2
    assert [(Path(one["file"]).name, one["line"]) for one in branches["unreached"]] == [("f.c", second_line)]
    assert 0 < branches["reached"] < branches["total"]
    special = float.fromhex("0x1.0000000012345p0")
    assert f"{special.hex()} # {float(Decimal(special).exp()).hex()}\n" in Path("cover.wc").read_text()


def test_the_report_is_the_same_on_any_threads_and_after_an_unrelated_rebuild(fpmath):
    code = FAULTS["switch"][1]
    other = "double g(double x) { return x > 3 ? sin(x) : cos(x); }\n"
    rows = [
        search(fpmath, "exp", stripped(text), "--threads", threads, status=1)
        for text, threads in [(code, 1), (other + code, 3)]
    ]
    for row in rows:
        del row["build_id"], row["entry_offset"]
    assert rows[0] == rows[1]


def test_a_resumed_search_gives_the_same_report(fpmath):
    library = stripped(FAULTS["band"][1])
    whole = search(fpmath, "exp", library, "--resume", "state", status=1)
    lines = Path("state").read_text().splitlines(keepends=True)
    Path("state").write_text("".join(lines[:-100]))
    assert search(fpmath, "exp", library, "--resume", "state", status=1) == whole


def test_a_crash_behind_a_branch_is_the_subjects_unless_it_is_excluded(fpmath):
    library = stripped("double f(double x) { if (x == 0x1.234567p0) abort(); return exp(x); }")
    done = fpmath("audit", "exp", "--lib", library, "--symbol", "f", "--count", 1, status=3)
    assert "exp(0x1.234567p+0)" in done.stderr
    assert "branches" in search(fpmath, "exp", library, "--range", "1:2", "--exclude", "x==0x1.234567p0")


def test_no_verdict_comes_from_the_copy(fpmath):
    """Only in the copy does a call return to code that is in no file."""
    code = """#include <dlfcn.h>
              __attribute__((noinline)) static int is_copy(void) {
                Dl_info info;
                return !dladdr(__builtin_return_address(0), &info);
              }
              double f(double x) { if (x == 1.5 && is_copy()) { WRONG; } return exp(x); }"""
    wrong = search(fpmath, "exp", stripped(code, "-D_GNU_SOURCE", "-DWRONG=return 0"), "--range", "1:2")
    assert ["0x1.8p+0"] in [one["input"] for one in wrong["branches"]["cover"]]
    crashing = search(fpmath, "exp", stripped(code, "-D_GNU_SOURCE", "-DWRONG=abort()"), "--range", "1:2")
    assert crashing["unwatched"].startswith("a copy of its code") and "branches" not in crashing


def test_check_finds_such_a_fault_and_knows_it_again_in_another_build(fpmath):
    code = "double copysign(double x, double y) { return x > 1.3 && x < 1.3000001 ? 1 : __builtin_copysign(x, y); }"
    Path("limits.txt").write_text("copysign 1\n")
    words = ["check", "limits.txt", "--lib", stripped(code, "-fno-builtin")]
    assert "copysign(0x1.4cccc" in fpmath(*words, status=1).stdout
    fpmath(*words, "--update")
    stripped(code, "-fno-builtin", "-O0")
    assert "over-limit/at:1:" in Path("limits.txt").read_text()
    fpmath(*words)


def test_conform_finds_a_wrong_flag_behind_a_branch(fpmath):
    code = "double f(double x) { volatile double one = 1; if (bits(x) == BITS) one /= 0; return exp(x); }"
    words = ["conform", "exp", "--symbol", "f", "--lib"]
    fpmath(*words, stripped(code, "-DBITS=bits(x) + 1"))
    found = fpmath(*words, stripped(code, "-DBITS=0x4012345678900000"), status=1).stdout
    assert "spurious-divbyzero" in found and "exp(0x1.23456789p+2)" in found


def exp_then(statement, *flags):
    """It runs the statement only in a narrow band."""
    band = "isgreater(x, 41.25) && isless(x, 41.2500001)"
    code = f"double f(double x) {{ double y = exp(x); if ({band}) {{ {statement} }} return y; }}"
    return ["--symbol", "f", "--lib", stripped(code, *flags)]


@pytest.mark.parametrize(
    "statement, rule",
    [
        ("feclearexcept(FE_DIVBYZERO);", "cleared-flag"),
        ("errno = 0;", "errno-cleared"),
        ("if (errno == EDOM) y *= 2;", "stale-state"),
    ],
)
def test_conform_tries_stale_signals_behind_a_branch(fpmath, statement, rule):
    assert rule in fpmath("conform", "exp", *exp_then(statement), status=1).stdout


def test_strict_holds_behind_a_branch(fpmath):
    words = ["conform", "exp", "--rounding", "nearest"]
    fpmath(*words, "--strict", *exp_then("volatile double unused = y;"))
    fpmath(*words, *exp_then("y /= 2;"))
    assert "wild-result" in fpmath(*words, "--strict", *exp_then("y /= 2;"), status=1).stdout


def test_errno_is_checked_if_only_a_branch_sets_it(fpmath):
    band = "isgreater(x, 41.25) && isless(x, 41.2500001)"
    code = f"double f(double x) {{ if ({band}) errno = EDOM; return atan(x); }}"
    assert "spurious-errno" in fpmath("conform", "atan", "--symbol", "f", "--lib", stripped(code), status=1).stdout


def test_check_finds_a_broken_rule_behind_a_branch_and_knows_it_again_in_another_build(fpmath):
    words = ["check", "limits.txt", "--only", "exp", "--quick"]
    fpmath(*words, *exp_then("volatile double unused = y;"), "--update")
    fault = "feraiseexcept(FE_INVALID);"
    assert "invalid" in fpmath(*words, *exp_then(fault), status=1).stdout
    fpmath(*words, *exp_then(fault), "--update")
    fpmath(*words, *exp_then(fault, "-O0"))


def test_diff_finds_a_branch_that_moved(fpmath):
    code = "double f(double x) { return x > EDGE ? 0 : exp(x); }"
    old = stripped(code, "-DEDGE=0x1.23456789abcdep9", name="old.so")
    new = stripped(code, "-DEDGE=0x1.23456789abcddp9", name="new.so")
    done = fpmath("diff", "exp", "--symbol", "f", "--lib", old, "--lib", new, "--count", 1000, "--no-worse", status=1)
    assert "0x1.23456789abcdep+9" in done.stdout
