"""A function may depend on nothing but its arguments, and touch nothing but its results."""

import platform
from pathlib import Path

import pytest
from support import cc

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="uses x86's registers")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("errno", "fenv", "math", "stddef"))
SWEEP = ["audit", "sqrtf", "--range", "1:1.0001", "--max-ulp", 1, "--threads", 1]
SEARCH = ["audit", "sqrt", "--range", "1:2", "--count", 1, "--max-ulp", 1, "--threads", 1]
CONFORM = ["conform", "sqrtf", "--rounding", "nearest"]
EACH = "for (size_t i = 0; i < n; i++)"


def library(source):
    Path("lib.c").write_text(HEADERS + source)
    cc("-O1", "-g", "-w", "-fPIC", "-shared", "-fno-builtin", "lib.c", "-o", "lib.so", "-lm")
    return ["--lib", "./lib.so", "--symbol", "f"]


def kernel(body, real="float"):
    return library(f"void f(const {real}* x, {real}* y, size_t n) {{ {body} }}")


def rules(fpmath, *words, status=1):
    findings = fpmath.json(*words, status=status)["results"][0]["findings"]
    return {one["rule"] for one in findings if one["required"]}


@pytest.mark.parametrize("block", [8192, 65536])
def test_a_kernel_that_forgets_the_offset_of_a_block(fpmath, block):
    body = f"{EACH} y[i] = sqrt(x[i % {block}]);"
    (row,) = fpmath.json(*SWEEP, *kernel(body), status=1)["results"]
    assert "the first gives" in fpmath("explain", "sqrtf", *kernel(body), *row["worst_input"]).stdout
    assert rules(fpmath, *CONFORM, *kernel(body)) == {"lanes"}
    fpmath(*SEARCH, *kernel(body, "double"), status=1)


def test_a_forgotten_offset_shows_where_neighbours_have_one_result(fpmath):
    floor = kernel(f"{EACH} y[i] = floorf(x[i % 16384]);")
    fpmath("audit", "floorf", "--range", "1.99:2.01", "--correctly-rounded", "--threads", 1, *floor, status=1)


def test_a_kernel_meets_no_input_that_was_left_out(fpmath):
    picky = kernel(f"{EACH} y[i] = x[i] >= 1 && x[i] <= 1.00005 ? sqrtf(x[i]) : *(volatile float*)0;")
    fpmath(*SWEEP, "--exclude", "x > 1.00005", *picky)


@pytest.mark.parametrize("real, audit", [("float", SWEEP), ("double", SEARCH)])
def test_a_kernel_that_multiplies_its_output_by_zero(fpmath, real, audit):
    done = fpmath(*audit, *kernel(f"{EACH} y[i] = 0 * y[i] + sqrt(x[i]);", real), status=3)
    assert "depends on what its array held" in done.stderr


@pytest.mark.parametrize(
    "result, status",
    [
        ("y[i] + expf(x[i])", 3),
        ("x[i] == 80.0005f ? y[i] + expf(x[i]) : expf(x[i])", 3),
        ("fmaxf(y[i], expf(x[i]))", 1),
        ("y[i] == 0 ? 0 : expf(x[i])", 1),
    ],
)
def test_a_kernel_that_gathers_into_its_output(fpmath, result, status):
    fpmath("audit", "expf", "--range", "80:80.001", "--max-ulp", 1, *kernel(f"{EACH} y[i] = {result};"), status=status)


def test_a_nan_that_is_not_written_is_still_wrong(fpmath):
    lazy = kernel(f"{EACH} if (x[i] != -1.00005f) y[i] = sqrtf(x[i]);")
    (row,) = fpmath.json("audit", "sqrtf", "--range", "-1.0001:-1", "--max-ulp", 1, *lazy, status=1)["results"]
    assert row["over_limit"] == 1


@pytest.mark.parametrize(
    "stray, words",
    [
        ("if (n == 0) y[0] = 0;", "past the end of an array of length 0"),
        ("size_t k = 0; do y[k] = x[k]; while (++k != n);", "past the end of an array of length 0"),
        ("if (n == 0) y[n - 1] = 0;", "before the start of an array of length 0"),
        ("for (size_t i = 0; i < (n + 7) / 8 * 8; i++) seen = x[i];", "past the end of an array of length 1,"),
        ("if (n > 5000) seen = x[n];", "past the end of an array"),
        ("if (n > 0) seen = x[-1];", "before the start of an array of length 1,"),
    ],
)
def test_a_kernel_that_leaves_its_arrays(fpmath, stray, words):
    strays = kernel(f"volatile float seen; {stray} {EACH} y[i] = sqrtf(x[i]);")
    assert words in fpmath(*SWEEP, *strays, status=3).stderr
    assert words in fpmath(*CONFORM, *strays, status=3).stdout


@pytest.mark.parametrize("last, status", [("(n - 1) * s", 0), ("n * s - 1", 3)])
def test_an_array_with_a_stride_ends_at_its_last_element(fpmath, last, status):
    body = f"volatile float seen; if (n) seen = x[{last}]; {EACH} y[i * t] = sqrtf(x[i * s]);"
    fpmath(*SWEEP, *library(f"void f(int n, const float* x, int s, float* y, int t) {{ {body} }}"), status=status)


def test_a_sound_kernel_passes(fpmath):
    sound = kernel(f"{EACH} y[i] = sqrtf(x[i]);")
    fpmath(*SWEEP, *sound)
    fpmath(*CONFORM, *sound)


def root_then(statement):
    return library(f"float f(float x) {{ float y = sqrtf(x); {statement} return y; }}")


@on_x86
@pytest.mark.parametrize("code, status", [("pxor %mm0, %mm0", 1), ("fld1", 1), ("pxor %mm0, %mm0; emms", 0)])
def test_a_function_that_leaves_x87_registers_in_use(fpmath, code, status):
    subject = root_then(f'__asm__ volatile("{code}");')
    assert rules(fpmath, *CONFORM, *subject, status=status) == ({"environment"} if status else set())
    assert ("emms" in fpmath(*SWEEP, *subject, status=status).stdout) == (status == 1)


@pytest.mark.parametrize(
    "statement",
    [
        "if (errno == ERANGE) y = 0;",
        "if (x == 1 && errno == EDOM) y = 0;",
        "if (fetestexcept(FE_OVERFLOW)) y = INFINITY;",
        "if (fetestexcept(FE_OVERFLOW)) errno = ERANGE;",
        "if (errno == ERANGE) feraiseexcept(FE_OVERFLOW);",
    ],
)
@pytest.mark.parametrize("rounding", ["nearest", "all"])
def test_a_function_that_heeds_what_earlier_calls_signalled(fpmath, statement, rounding):
    assert "stale-state" in rules(fpmath, "conform", "sqrtf", "--rounding", rounding, *root_then(statement))


def frexp_then(statement):
    return library(f"float f(float x, int* e) {{ float y = frexpf(x, e); {statement} return y; }}")


def test_an_integer_may_vary_only_where_c_leaves_it_open(fpmath):
    fpmath("conform", "frexpf", *frexp_then("if (!isfinite(x)) *e = errno;"))
    for x, is_fixed in ("inf", False), ("1", True):
        audit = fpmath("audit", "frexpf", "--range", x, *frexp_then("*e = errno;"))
        assert ("does not repeat" in audit.stdout) == is_fixed
    faulty = frexp_then("if (x == 0) *e = errno;")
    assert "stale-state" in fpmath("conform", "frexpf", *faulty, status=1).stdout


def test_an_integer_result_may_not_depend_on_the_calls_before_it(fpmath):
    ilogb = library("int f(float x) { return ilogbf(x) + (isnormal(x) && fetestexcept(FE_INVALID)); }")
    assert "lanes" in rules(fpmath, "conform", "ilogbf", *ilogb)


def test_a_known_failure_does_not_change_with_an_integer_that_c_leaves_open(fpmath):
    def remquo(open_value):
        change = f"if (isnan(r)) *q = {open_value}; else if (x > 1 && x < 2) *q += 1;"
        return library(f"float f(float x, float y, int* q) {{ float r = remquof(x, y, q); {change} return r; }}")

    words = ["check", "limits.txt", "--only", "remquof", "--quick"]
    fpmath(*words, *remquo(5), "--update")
    assert "over-limit" in Path("limits.txt").read_text()
    fpmath(*words, *remquo(6))


@pytest.mark.parametrize("real, suffix", [("float", "f"), ("double", ""), ("long double", "l")])
def test_a_nan_that_is_not_stored_is_wrong(fpmath, real, suffix):
    for store, status in ("*whole = x", 0), ("(void)0", 1):
        modf = library(f"{real} f({real} x, {real}* whole) {{ {store}; return x; }}")
        fpmath("audit", f"modf{suffix}", *modf, "--range", "nan", "--correctly-rounded", status=status)


def test_no_small_quotient_may_be_left_unstored(fpmath):
    remquo = library("float f(float x, float y, int* q) { return remainderf(x, y); }")
    Path("pairs.wc").write_text("".join(f"{x},1\n" for x in range(-7, 8)))
    rows = fpmath.json("audit", "remquof", *remquo, "--inputs", "pairs.wc")["results"]
    assert [row["misrounded"] for row in rows] == [0, 15]


def test_an_argument_behind_a_pointer_may_not_change(fpmath):
    root = library("float f(const float* x) { float y = sqrtf(*x); if (*x == 0x1.00005p0f) *(float*)x = 0; return y; }")
    said = fpmath(*SWEEP, *root, status=3).stderr
    assert "sqrtf(0x1.00005p+0)" in said and "wrote to its const argument" in said


@pytest.mark.parametrize("offset", [-64, -16, -9, -1, 1, 16, 64])
def test_a_stray_write_near_a_result_is_seen(fpmath, offset):
    said = fpmath("audit", "frexpf", *SWEEP[2:], *frexp_then(f"if (x == 0x1.00005p0f) e[{offset}] = 1;"), status=None)
    assert said.returncode == 3 and "frexpf(0x1.00005p+0)" in said.stderr


def test_a_diff_counts_a_second_result_only_where_c_fixes_it(fpmath):
    Path("lib.c").write_text(HEADERS + "float frexpf(float x, int* e) { *e = 77; return x; }")
    cc("-w", "-fPIC", "-shared", "-fno-builtin", "lib.c", "-o", "lib.so")
    for x, status in ("inf", 0), ("0.5", 1):
        fpmath("diff", "frexpf", "--lib", "glibc", "--lib", "./lib.so", "--range", x, status=status)


@pytest.mark.parametrize("condition", ["errno == ERANGE", "errno == EDOM", "fetestexcept(FE_OVERFLOW)"])
def test_an_audit_does_not_prove_such_a_function(fpmath, condition):
    assert "earlier calls left" in fpmath(*SWEEP, *root_then(f"if ({condition}) y = 0;"), status=1).stdout


@on_x86
@pytest.mark.parametrize("where, bits", [("1", "0x8040"), ("1", "0x40"), ("x == 1", "0x8000")])
def test_a_function_that_turns_flushing_off(fpmath, where, bits):
    subject = root_then(f"if ({where}) __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~{bits});")
    assert rules(fpmath, *CONFORM, *subject) == {"environment"}
    fpmath(*SWEEP, *subject, "--denormals", "ftz-daz", status=1)


def outside_the_range(fpmath, function, source, *words, status):
    audit = ["audit", function, "--shape", "--threads", 1, *words, *library(source)]
    return fpmath.json(*audit, status=status)["results"][0]["shape"]["range"]


@pytest.mark.parametrize("function", ["tanhf", "sinhf"])
def test_a_nan_is_outside_the_range(fpmath, function):
    source = f"float f(float x) {{ return x == 2.5f ? NAN : {function}(x); }}"
    check = outside_the_range(fpmath, function, source, "--range", "2.499:2.501", status=1)
    assert (check["breaks"], check["example"]) == (1, ["0x1.4p+1"])


def test_a_nan_that_only_the_shape_meets(fpmath):
    # The check takes consecutive inputs from the start of the range, and a search does not. No branch leads it there.
    source = "double f(double x) { return tanh(x) + 0 / (x - (2.1 + 777 * 0x1p-51)); }"
    words = ["--range", "2.1:2.100000001", "--count", 1]
    assert outside_the_range(fpmath, "tanh", source, *words, status=1)["breaks"] == 1


@pytest.mark.parametrize("function, real, bounds", [("asinf", "float", "0.999:1.001"),
                                                    ("asin", "double", "0.9999999999:1.0000000001")])
def test_a_nan_outside_the_domain_is_right(fpmath, function, real, bounds):
    source = f"{real} f({real} x) {{ return {function}(x); }}"
    assert outside_the_range(fpmath, function, source, "--range", bounds, "--count", 1, status=0)["breaks"] == 0


@pytest.mark.parametrize("lines", [None, "lgammaf 9 inside 0:1\nlgammaf edges", "lgammaf inf"])
def test_edge_rules_alone_prove_nothing(fpmath, lines):
    Path("edges.txt").write_text(f"ulp opencl\n{lines}\n")
    junk = library("float f(float x) { return x == 2 ? 0 : 42; }")
    profile = "edges.txt" if lines else "opencl"
    text = fpmath("audit", "lgammaf", "--range", "1.9999:2.0001", "--profile", profile, *junk).stdout
    assert "not a proof" in text and "proved" not in text and "Every result" not in text
