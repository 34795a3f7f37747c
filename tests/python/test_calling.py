"""A native function is called as its true type says, or refused; and one of arrays meets many lengths."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

FEATURES = set(Path("/proc/cpuinfo").read_text().split())
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
with_clang = pytest.mark.skipif("clang" not in COMPILERS or platform.machine() != "x86_64", reason="needs Clang on x86")
ROOT = ["audit", "sqrtf", "--range", "1:1.001", "--correctly-rounded", "--threads", "1"]


def library(source, *flags, compiler="cc", file="lib.c"):
    Path(file).write_text("#include <math.h>\n#include <stddef.h>\n" + source)
    subprocess.run([compiler, "-O2", "-w", "-fPIC", "-c", file, "-o", "lib.o", *flags], check=True)
    subprocess.run([compiler, "-shared", "lib.o", "-o", "lib.so", "-lm"], check=True)
    return ["--lib", "./lib.so", "--symbol", "f"]


WIDE = "double f(double x) { return sqrt(x); }"


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_split_dwarf_tells_the_type(fpmath, compiler, version):
    wide = library(WIDE, version, "-gsplit-dwarf", compiler=compiler)
    assert "is double(double)" in fpmath(*ROOT, *wide, status=2).stderr


@pytest.mark.parametrize("place", ["lib.debug", ".debug/lib.debug"])
@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_debug_link_tells_the_type(fpmath, place, build_id):
    wide = library(WIDE, "-g")
    subprocess.run(["cc", "-shared", "lib.o", "-o", "lib.so", "-lm", f"-Wl,--build-id={build_id}"], check=True)
    Path(".debug").mkdir()
    subprocess.run(["objcopy", "--only-keep-debug", "lib.so", place], check=True)
    subprocess.run(["objcopy", "--strip-debug", f"--add-gnu-debuglink={place}", "lib.so"], check=True)
    assert "is double(double)" in fpmath(*ROOT, *wide, status=2).stderr


@with_clang
@pytest.mark.skipif("avx2" not in FEATURES, reason="needs AVX2")
@pytest.mark.parametrize("function, body", [("sqrtf", "f(__m256 x) { return _mm256_sqrt_ps(x); }"),
                                            ("fmaxf", "f(__m256 x, __m256 y) { return _mm256_max_ps(x, y); }")])
def test_vectors_that_clang_passes_on_the_stack(fpmath, function, body):
    source = f'#include <immintrin.h>\n__attribute__((target("avx2"))) __m256 {body}'
    audit = ["audit", function, *["--range", "1:1.00001"] * body.count("__m256 "), "--correctly-rounded"]
    fpmath(*audit, *library(source, "-g", "-mavx", compiler="clang"))
    assert "-mavx" in fpmath(*audit, *library(source, "-g", compiler="clang"), status=2).stderr


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    "members, status",
    [("W(const W& w) : x(w.x) {}", 2), ("~W() {}", 2), ("W(const W&) = default; W(const float* p) : x(*p) {}", 0)],
)
def test_a_struct_that_is_passed_by_its_address(fpmath, compiler, members, status):
    source = f'struct W {{ float x; W(float y) : x(y) {{}} {members} }};\nextern "C" W f(W w) {{ return sqrtf(w.x); }}'
    done = fpmath(*ROOT, *library(source, "-g", compiler=compiler, file="lib.cpp"), status=status)
    assert ("copy constructor or destructor" in done.stderr) == (status == 2)


@with_clang
@pytest.mark.parametrize("real, right, wrong", [("__float128", "f128", "l"), ("long double", "l", "f128")])
@pytest.mark.parametrize("function, body", [("conj", "_Complex T f(_Complex T z) { return ~z; }"),
                                            ("cimag", "T f(_Complex T z) { return __imag__ z; }")])
def test_the_complex_types_of_clang(fpmath, real, right, wrong, function, body):
    options = [*library(body, "-g", f"-DT={real}", compiler="clang"), "--range", "3:3", "--range", "5:5"]
    fpmath("audit", function + right, *options, "--correctly-rounded")
    fpmath("audit", function + wrong, *options, status=2)


@pytest.mark.parametrize("returned, unfit", [("long", "0"), ("float", "NAN")])
def test_fromfp_without_debug_information(fpmath, returned, unfit):
    body = f"long n = x; if (n >> (width - 1)) return {unfit}; return n + (x - n > 0.5f);"
    plain = library(f"{returned} f(float x, int direction, unsigned width) {{ {body} }}", "-O0")
    subprocess.run(["strip", "lib.so"], check=True)
    ranges = ["--range", "2.1:2.101", "--range", "4:4", "--range", "16:16"]
    fpmath("audit", "fromfpf", *plain, *ranges, "--correctly-rounded")


def test_telling_the_form_of_fromfpl_leaves_no_register_in_use(fpmath):
    body = "long n = x; if (n >> (width - 1)) return NAN; return n + (x - n > 0.5f);"
    plain = library(f"long double f(long double x, int direction, unsigned width) {{ {body} }}", "-O0")
    subprocess.run(["strip", "lib.so"], check=True)
    report = fpmath("audit", "fromfpl", *plain, "--range", "2.1", "--range", "4", "--range", "16", "--max-ulp", 0)
    assert "x87 registers" not in report.stdout


def kernel(wrong):
    loop = f"for (size_t i = 0; i < n; i++) y[i] = {wrong} ? 0 : sqrtf(x[i]);"
    return library(f"void f(const float* x, float* y, size_t n) {{ {loop} }}", "-g", "-fno-math-errno")


@pytest.mark.parametrize(
    "wrong", ["n >= 65 && n <= 490", "n == 257", "n == 2048", "n == 4095", "i >= 8192", "i == 32768", "i > 65535"]
)
def test_a_short_sweep_meets_many_lengths(fpmath, wrong):
    fpmath(*ROOT, *kernel(wrong), status=1)


@pytest.mark.parametrize("wrong", ["n >= 65 && n <= 490", "n == 2049", "i >= 8192"])
def test_a_long_sweep_meets_them_beside_its_worst_input(fpmath, wrong):
    # The worst input is the same in every array, so only the sweep itself can show the fault.
    worst = "x[i] == 1 ? 1 / 0.0f : "
    report = fpmath.json("audit", "sqrtf", "--range", "1:256", *kernel(worst + wrong))
    assert report["results"][0]["misrounded"] > 1


def test_a_search_meets_many_lengths(fpmath):
    loop = "for (size_t i = 0; i < n; i++) y[i] = n == 16385 ? 0 : sqrt(x[i]);"
    search = ["audit", "sqrt", "--range", "1:2", "--count", "1", "--max-ulp", "1"]
    fpmath(*search, *library(f"void f(const double* x, double* y, size_t n) {{ {loop} }}", "-g"), status=1)


def test_a_sound_kernel_passes(fpmath):
    fpmath(*ROOT, *kernel("0"))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the names are those of x86's vector ABI")
@pytest.mark.parametrize(
    "symbol, pointer, store, status",
    [
        ("_ZGVbN4vl4l4_sincosf", "float* p", "p[i] = y", 0),
        ("_ZGVbN4vl4l4_sincosf", "float* p", "p[i] = y, p[i + 4] = 0", 3),
        ("_ZGVbN4vl4l4_sincosf", "float* p", "p[i] = y, p[-1] = 0", 3),
        ("_ZGVbN4vvv_sincosf", "two p, two p2", "*(float*)(i < 2 ? p[i] : p2[i - 2]) = y", 0),
        ("_ZGVbN4vvv_sincosf", "two p, two p2", "((float*)p[0])[i] = y", 3),
    ],
)
def test_a_vector_function_that_stores_beside_its_results(fpmath, symbol, pointer, store, status):
    types = "typedef float four __attribute__((vector_size(16))); typedef long two __attribute__((vector_size(16)));"
    stores = f"y = sin(x[i]), {store}, y = cos(x[i]), {store.replace('p', 'q')}"
    body = f"float y; for (int i = 0; i < 4; i++) {stores};"
    library(f"{types} void {symbol}(four x, {pointer}, {pointer.replace('p', 'q')}) {{ {body} }}")
    options = ["--lib", "./lib.so", "--symbol", symbol, "--range", "1:1.001", "--max-ulp", "1"]
    assert ("wrote beside" in fpmath("audit", "sincosf", *options, status=status).stderr) == (status == 3)
