"""The function that is judged is the one that a program's call would run."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the versions are for x86")
LIMIT = ["--range", "1:1.001", "--correctly-rounded", "--threads", "1"]
BODIES = "#define RIGHT { return x < 0 ? -x : x; }\n#define WRONG { return 42; }\n"
DEFAULT, BETTER = (f'__attribute__((target("{name}")))' for name in ("default", "sse4.2"))


def source(name, text):
    Path(name).write_text(BODIES + text + "\n")
    return name


def library(name, text, compiler="cc"):
    subprocess.run([compiler, "-O2", "-w", "-fPIC", "-c", source("lib.cpp", text), "-o", "lib.o"], check=True)
    link = ["ar", "rc", name, "lib.o"] if name.endswith(".a") else [compiler, "-shared", "lib.o", "-o", name]
    subprocess.run(link, check=True)
    return name


def assert_judges(fpmath, name, text, *selection):
    """The body CHOSEN gives 42, and is seen to, although OTHER is right."""
    file = source(name, text.replace("CHOSEN", "WRONG").replace("OTHER", "RIGHT"))
    report = fpmath.json("audit", *(selection or ["fabsf", "--symbol", "f"]), "--lib", file, *LIMIT, status=1)
    assert [row["max_abs"] for row in report["results"]] == [41]


@pytest.fixture(params=COMPILERS)
def compiler(request, monkeypatch):
    monkeypatch.setenv("CC", request.param)
    monkeypatch.setenv("CXX", {"gcc": "g++", "clang": "clang++"}[request.param])
    return request.param


@on_x86
@pytest.mark.parametrize("storage", ["", "static"])
def test_the_version_for_this_processor(fpmath, compiler, storage):
    text = f"{storage} {DEFAULT} float f(float x) OTHER\n{storage} {BETTER} float f(float x) CHOSEN"
    assert_judges(fpmath, "f.cpp", text)
    if compiler == "gcc":
        assert_judges(fpmath, "f.cpp", text.replace(" f(", " fabsf("), "all", "--cflags=-O0")
    elif not storage:
        assert_judges(fpmath, "f.c", text)


@on_x86
@pytest.mark.parametrize("name", ["./lib.so", "lib.a"])
def test_versions_in_a_library_are_refused(fpmath, name):
    text = f"{DEFAULT} float f(float x) RIGHT\n{BETTER} float f(float x) WRONG"
    done = fpmath("audit", "fabsf", "--symbol", "_Z1ff", "--lib", library(name, text), *LIMIT, status=2)
    assert "versions for several processors" in done.stderr


@on_x86
def test_an_indirect_function(fpmath, compiler):
    resolved = """static float g(float x) CHOSEN void* pick(void) { return g; }
                  float f(float) __attribute__((ifunc("pick")));"""
    assert_judges(fpmath, "f.c", resolved)
    clones = '__attribute__((target_clones("default", "sse4.2")))'
    assert_judges(fpmath, "f.cpp", f"{clones} float f(float x) CHOSEN")
    wide = source("f.c", f"{clones} float f(float x, int unused) RIGHT")
    assert "float(float)" in fpmath("audit", "fabsf", "--symbol", "f", "--lib", wide, *LIMIT, status=2).stderr


@pytest.mark.parametrize(
    "overload", ["float f(const float& x)", "float f(float x, int = 0)", "template <class T = int> float f(float x)"]
)
def test_the_overload_of_a_call(fpmath, overload):
    assert_judges(fpmath, "f.cpp", f"template <class T> T f(T x) OTHER\n{overload} CHOSEN")


@pytest.mark.parametrize(
    "overloads",
    ["double f(const float& x) WRONG", "float f(const float& x) WRONG\nfloat f(float x, int = 0) WRONG"],
)
def test_a_call_of_another_type_or_of_none_is_refused(fpmath, overloads):
    file = source("f.cpp", f"template <class T> T f(T x) RIGHT\n{overloads}")
    assert "cannot be called" in fpmath("audit", "fabsf", "--symbol", "f", "--lib", file, *LIMIT, status=2).stderr


@pytest.mark.parametrize("name", ["f.c", "f.cpp", "f.h"])
@pytest.mark.parametrize("macro", ["fabsf(x) g(x)", "fabsf g", "fabsf h\n#define h(x) g(x)"])
def test_a_macro_in_front_of_the_function(fpmath, name, macro):
    storage = "static inline" if name == "f.h" else ""
    text = f"{storage} float fabsf(float x) OTHER\nstatic float g(float x) CHOSEN\n#define {macro}"
    assert_judges(fpmath, name, text, "fabsf" if name == "f.cpp" else "all")


def test_a_macro_of_a_header_alone(fpmath):
    Path("fast.h").write_text("#pragma GCC system_header\n#define fabsf(x) g(x)\n")
    assert_judges(fpmath, "f.c", 'static float g(float x) CHOSEN\n#include "fast.h"', "all")


def test_the_compiler_does_not_stand_in_for_what_a_macro_calls(fpmath, compiler):
    assert_judges(fpmath, "f.c", "float fabsf(float x) CHOSEN\n#define fabsf(x) (fabsf)(x)", "fabsf")


def test_a_macro_of_arrays_needs_its_type(fpmath):
    text = "float g(float x) CHOSEN\n#define f(x, y, n) for (long i = 0; i < n; i++) y[i] = g(x[i])"
    assert_judges(fpmath, "f.c", text, "fabsf", "--symbol", "f", "--signature", "void(const float* x, float*, long n)")
    assert "--signature" in fpmath("audit", "fabsf", "--symbol", "f", "--lib", "f.c", *LIMIT, status=2).stderr


def test_a_macro_that_cannot_be_judged_fails_all(fpmath):
    file = source("f.c", "float fabsf(float x) RIGHT\nfloat fmaxf(float x, float y) RIGHT\n#define fmaxf(x, y) 1.0")
    assert [one["function"] for one in fpmath.json("audit", "all", "--lib", file, *LIMIT, status=2)["not_judged"]] == [
        "fmaxf"
    ]


def test_macros_that_hide_nothing(fpmath):
    text = "#include <tgmath.h>\nfloat fabsf(float x) RIGHT\n#define fabsf(x) 42\n#undef fabsf\n#define y1 0.5"
    report = fpmath.json("audit", "all", "--lib", source("f.c", text), *LIMIT)
    assert [row["function"] for row in report["results"]] == ["fabsf"]


@pytest.mark.parametrize("name", ["./lib.so", "lib.a"])
@pytest.mark.parametrize(
    "function",
    [
        "float cbrtf(float x) WRONG",
        "namespace my { float cbrt(float x) WRONG }",
        "namespace my { float cbrtf(const float& x) WRONG }",
        "template <class T> T cbrtf(T x) WRONG template float cbrtf(float);",
    ],
)
def test_a_function_with_a_mangled_name_is_not_passed_over(fpmath, name, function):
    file = library(name, f'extern "C" float fabsf(float x) RIGHT\n{function}')
    (left,) = fpmath.json("audit", "all", "--lib", file, *LIMIT, status=2)["not_judged"]
    assert left["function"] == "cbrtf" and "--symbol cbrtf=_Z" in left["cause"]
    fpmath("audit", "all", "--lib", file, *LIMIT, "--symbol", left["cause"].split()[-1], status=1)


def test_a_mangled_name_with_float16_is_not_passed_over(fpmath):
    half = "_Float16 _ZN2my4cbrtEDF16_(_Float16 x) { return x; }"
    file = library("./lib.so", f'extern "C" {{ float fabsf(float x) RIGHT\n{half} }}')
    (left,) = fpmath.json("audit", "all", "--lib", file, *LIMIT, status=2)["not_judged"]
    assert left["function"] == "cbrtf16" and "my::cbrt(_Float16)" in left["cause"]


def test_a_mangled_name_of_a_pattern(fpmath):
    file = library("./lib.so", 'extern "C" float my_fabsf(float x) RIGHT\nfloat my_cbrtf(float x) WRONG')
    assert "cbrtf" in fpmath("audit", "all", "--lib", file, "--symbol", "my_{}", *LIMIT, status=2).stdout


def test_mangled_names_that_are_no_missed_functions(fpmath):
    text = """namespace detail { float fabsf(float x) RIGHT } extern "C" float fabsf(float x) RIGHT
              namespace std { float cbrt(float x) WRONG } struct Logger { void log(int); }; void Logger::log(int) {}"""
    fpmath("audit", "all", "--lib", library("./lib.so", text), *LIMIT)
