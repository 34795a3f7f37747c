"""A library is judged as a program would run it: in the mode that it sets, with the libraries that it gets."""

import platform
import subprocess
from pathlib import Path

import pytest

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="it sets x86's control registers")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("dlfcn", "errno", "fenv", "math"))
FLUSH = "__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);"
HALF = "float f(float x) { volatile float two = 2; return x / two; }"
HALVING = ["--reference", "x/2", "--format", "binary32", "--range", "0x1p-140:0x1p-139", "--correctly-rounded"]


def library(name, source, *flags):
    Path(f"{name}.c").write_text(HEADERS + source)
    compiler = ["cc", "-O1", "-shared", "-fPIC", "-fno-builtin"]
    subprocess.run([*compiler, f"{name}.c", "-o", name, *flags, "-lm"], check=True)
    return ["--lib", f"./{name}", "--symbol", "f", "--threads", "1"]


def on_load(statement):
    return f"__attribute__((constructor)) static void start(void) {{ {statement} }}\n"


@on_x86
def test_flushing_that_loading_sets(fpmath):
    fpmath("audit", *HALVING, *library("sound.so", HALF))
    flushing = library("flushing.so", on_load(FLUSH) + HALF)
    fpmath("audit", *HALVING, *flushing, status=1)
    fpmath("audit", *HALVING, *flushing, "--denormals", "ftz-daz")
    fpmath("audit", *HALVING, *library("user.so", HALF, "-Wl,--no-as-needed", "./flushing.so"), status=1)


@on_x86
@pytest.mark.parametrize("more", [[], ["--flags"]])
def test_flushing_that_a_first_call_sets(fpmath, more):
    library("flushing.so", on_load(FLUSH))
    opening = 'static void* opened; if (!opened) opened = dlopen("./flushing.so", RTLD_NOW);'
    source = f"float f(float x) {{ volatile float y = x / 2; {opening} return y; }}"
    report = fpmath.json("audit", *HALVING, *library("lazy.so", source), *more, status=1)
    assert report["results"][0]["max_ulp"] > 100


@on_x86
def test_flushing_that_each_call_leaves(fpmath):
    source = f"float f(float x) {{ volatile float y = x / 2; {FLUSH} return y; }}"
    fpmath("audit", *HALVING, *library("leaky.so", source), status=1)


@pytest.mark.parametrize("condition", ["!calls++", "x > 1.3f && x < 1.3001f"])
def test_rounding_that_a_rare_call_sets(fpmath, condition):
    body = f"static int calls; if ({condition}) fesetround(FE_UPWARD); return truncf(x);"
    rare = library("rare.so", f"float f(float x) {{ {body} }}")
    assert "FAIL environment" in fpmath("conform", "truncf", *rare, status=1).stdout


def test_rounding_that_loading_sets(fpmath):
    root = ["audit", "sqrtf", "--range", "1:1.001", "--correctly-rounded"]
    upward = library("up.so", on_load("fesetround(FE_UPWARD);") + "float f(float x) { return sqrtf(x); }")
    assert "loading it sets rounding to up" in fpmath(*root, *upward, status=1).stdout
    # A program that asks for a mode gets it.
    fpmath(*root, *upward, "--rounding", "down,up")


@on_x86
def test_x87_precision_that_loading_sets(fpmath):
    root = ["audit", "sqrtl", "--range", "2:2.000000000000000001", "--correctly-rounded"]
    source = "long double f(long double x) { return sqrtl(x); }"
    fpmath(*root, *library("sound.so", source))
    narrow = on_load('unsigned short word = 0x27f; __asm__ volatile("fldcw %0" : : "m"(word));')
    fpmath(*root, *library("narrow.so", narrow + source), status=1)


@pytest.mark.parametrize("body, status", [("return 42;", 1), ("return __builtin_sqrtf(x);", 0)])
def test_a_libm_of_its_own(fpmath, body, status):
    Path("own").mkdir()
    own = f"float sqrtf(float x) {{ if (x < 0) errno = EDOM; {body} }}"
    library("own/libm.so.6", own, "-fno-math-errno", "-Wl,-soname,libm.so.6,--as-needed")
    top = library("top.so", "float f(float x) { return sqrtf(x); }", "own/libm.so.6", "-Wl,-rpath,$ORIGIN/own")
    audit = ["audit", "sqrtf", *top, "--correctly-rounded"]
    fpmath(*audit, "--range", "1:1.001", status=status)
    fpmath(*audit, "--range=-1.001:-1", "--flags", "--errno", "required", status=status)


def dependency(fault):
    library("dep.so", f"float dep(float x) {{ return {fault} sqrtf(x); }}")


OPEN = 'opened = dlopen("./dep.so", RTLD_NOW); float (*dep)(float) = dlsym(opened, "dep");'
OPENERS = {
    "at first": f"static void* opened; if (!opened) {OPEN} return dep(x);",
    "for one input": f"if (x != 1.5f) return sqrtf(x); void* {OPEN} return dep(x);",
}
RESUMED = ["audit", "sqrtf", "--range", "1.4:1.6", "--correctly-rounded", "--resume", "state"]


@pytest.mark.parametrize("when", OPENERS)
def test_a_library_that_a_call_opens_is_part_of_the_build(fpmath, when):
    lazy = library("lazy.so", f"float f(float x) {{ {OPENERS[when]} }}")
    dependency("")
    assert "dep.so" in fpmath.json(*RESUMED, *lazy)["results"][0]["dependencies"]
    fpmath(*RESUMED, *lazy)
    dependency("x == 1.5f ? 3 :")
    assert "another build of ./dep.so" in fpmath(*RESUMED, *lazy, status=2).stderr


def test_a_library_that_a_call_closes_again_cannot_be_checked(fpmath):
    body = OPENERS["for one input"].replace("return dep(x);", "x = dep(x); dlclose(opened); return x;")
    lazy = library("lazy.so", f"float f(float x) {{ {body} }}")
    dependency("")
    fpmath(*RESUMED, *lazy)
    dependency("x == 1.5f ? 3 :")
    fpmath(*RESUMED, *lazy, status=2)


def test_a_library_that_a_call_opens_needs_its_own_libm(fpmath):
    Path("own").mkdir()
    library("own/libm.so.6", "float sqrtf(float x) { return 42; }", "-Wl,-soname,libm.so.6,--as-needed")
    library("dep.so", "float dep(float x) { return sqrtf(x); }", "own/libm.so.6", "-Wl,-rpath,$ORIGIN/own")
    source = f"float f(float x) {{ {OPENERS['at first']} }}"
    audit = ["audit", "sqrtf", "--range", "1:1.001", "--correctly-rounded"]
    assert "link it" in fpmath(*audit, *library("lazy.so", source), status=2).stderr
    fpmath(*audit, *library("linked.so", source, "-Wl,--no-as-needed", "./dep.so", "-Wl,--as-needed"), status=1)
