"""Faults and changes that no figure of a report shows."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("dlfcn", "errno", "fenv", "math", "stdint", "string"))


def library(name, source, *flags):
    Path(f"{name}.c").write_text(HEADERS + source)
    compiler = ["cc", "-O1", "-shared", "-fPIC", "-fno-math-errno", "-Wl,--as-needed"]
    subprocess.run([*compiler, f"{name}.c", "-o", name, *flags, "-lm"], check=True)
    return ["--lib", f"./{name}", "--symbol", "f", "--threads", "1"]


def search(fpmath, name, wrong, count):
    """Of a square root that is a step off where its argument's bits `b` meet the condition."""
    source = f"""int {name};
        double f(double x) {{
          double y = sqrt(x); uint64_t b, r; memcpy(&b, &x, 8); memcpy(&r, &y, 8);
          r += {wrong}; memcpy(&y, &r, 8); return y;
        }}"""
    subject = library(f"{name}.so", source)
    return fpmath.json("audit", "sqrt", "--range", "1:4", "--count", count, *subject, file=f"{name}.json")


def test_a_search_with_another_budget_hides_no_rare_fault(fpmath):
    old = search(fpmath, "old", "b % 50 == 0", 2e6)["results"][0]
    for count in (1, 4e6):
        search(fpmath, "rebuilt", "b % 50 == 0", count)
        fpmath("compare", "old.json", "rebuilt.json", "--strict")
        new = search(fpmath, "worse", "b % 50 == 0 || b % 40009 == 77", count)["results"][0]
        assert new["inputs"] != old["inputs"]
        assert [one["misrounded"] for one in new["fixed_samples"]] == [
            one["misrounded"] for one in old["fixed_samples"]
        ]
        assert "results changed at inputs" in fpmath("compare", "old.json", "worse.json", status=1).stdout


def test_searches_of_two_builds_need_a_shared_sample(fpmath):
    early = search(fpmath, "old", "b % 50 == 0", 1)
    for field in ("fixed_samples", "stages", "stages_key"):
        early["results"][0].pop(field, None)
    Path("early.json").write_text(json.dumps(early))
    fpmath("compare", "early.json", "old.json")
    search(fpmath, "worse", "b % 25 == 0", 1)
    assert "audit the old library again" in fpmath("compare", "early.json", "worse.json", status=1).stdout


ROOT = ["audit", "sqrtf", "--range", "1.49:1.51"]


@pytest.mark.parametrize("when", ["x == 1.5f", "x == 1.5f && !calls++"])
def test_a_call_that_leaves_another_mode_fails_a_limit(fpmath, when):
    source = f"int calls; float f(float x) {{ if ({when}) fesetround(FE_UPWARD); return sqrtf(x); }}"
    leaky = [*ROOT, *library("leaky.so", source)]
    fpmath(*leaky)
    (row,) = fpmath.json(*leaky, "--max-ulp", 2, "--resume", "state", status=1)["results"]
    assert (row["verdict"], row["over_limit"]) == ("fail", 0)
    assert [finding["rule"] for finding in row["flag_findings"]] == ["environment"]
    assert "another floating-point mode" in fpmath(*leaky, "--max-ulp", 2, "--resume", "state", status=2).stderr
    fpmath(*leaky, "--max-ulp", 2, "--flags", status=1)


@pytest.mark.parametrize(
    "stray, clear, rule",
    [
        ("feraiseexcept(FE_OVERFLOW)", "feclearexcept(FE_OVERFLOW)", "spurious-overflow"),
        ("errno = EDOM", "errno = 0", "spurious-errno"),
    ],
)
def test_a_call_that_clears_a_signal_hides_no_stray_one(fpmath, stray, clear, rule):
    body = f"if (x == 0x1.8171p0f) {stray}; if (x == 0x1.817102p0f) {clear}; return expf(x);"
    subject = library("hiding.so", f"float f(float x) {{ {body} }}")
    audit = ["audit", "expf", "--range", "1.49:1.51", *subject, "--flags", "--max-ulp", 1]
    (row,) = fpmath.json(*audit, status=1)["results"]
    assert [(one["rule"], one["input"]) for one in row["flag_findings"]] == [(rule, ["0x1.8171p+0"])]


SERVER = """import array, struct, sys
from parts.kernel import root
while head := sys.stdin.buffer.read(16):
    kind, _, _, size = struct.unpack("<4I", head)
    body = sys.stdin.buffer.read(size)
    body = array.array("f", map(root, array.array("f", body))).tobytes() if kind == 2 else b""
    sys.stdout.buffer.write(struct.pack("<4I", kind, 0, 0, len(body)) + body)
    sys.stdout.buffer.flush()
"""


def test_resume_knows_a_script_by_its_modules_and_a_large_file_by_its_content(fpmath):
    Path("parts").mkdir()
    Path("serve.py").write_text(SERVER)
    Path("parts/kernel.py").write_text("from .scale import SCALE\ndef root(x): return SCALE * x ** 0.5\n")
    Path("parts/scale.py").write_text("SCALE = 1\n")

    def write_table(start):
        Path("table").write_bytes(start + bytes(1 << 24))
        os.utime("table", (0, 0))

    write_table(b"a")
    program = ["--lib", f"exec:{sys.executable} serve.py table", "--threads", 1]
    audit = ["audit", "sqrtf", "--range", "1:1.001", *program, "--resume", "state"]
    fpmath(*audit)
    Path("unrelated.py").write_text("")
    fpmath(*audit)
    write_table(b"b")
    assert "build of table" in fpmath(*audit, status=2).stderr
    write_table(b"a")
    Path("parts/scale.py").write_text("SCALE = 1.0\n")
    assert "build of scale.py" in fpmath(*audit, status=2).stderr


@pytest.mark.parametrize("result, status", [("42", 1), ("__builtin_sqrtf(x)", 0)])
def test_a_libm_that_is_opened_by_its_bare_name(fpmath, result, status):
    Path("own").mkdir()
    library("own/libm.so.6", f"float sqrtf(float x) {{ return {result}; }}", "-fno-builtin")
    source = """float f(float x) {
          static float (*root)(float);
          if (!root) root = dlsym(dlopen("libm.so.6", RTLD_NOW), "sqrtf");
          return root(x);
        }"""
    subject = library("top.so", source, "-Wl,-rpath,$ORIGIN/own")
    (row,) = fpmath.json(*ROOT, *subject, "--correctly-rounded", status=status)["results"]
    assert "libm.so.6" in row["dependencies"]


def test_explain_shows_a_fault_that_only_opencl_knows(fpmath):
    subject = library("stores.so", "float f(float x, int* e) { *e = 7; return x; }")[:4]
    rows = fpmath.json("audit", "frexpf", "--range", "inf:inf", *subject, "--profile", "opencl", status=1)["results"]
    (again,) = [row["again"] for row in rows if row["verdict"] == "fail"]
    assert "OpenCL wants 0" in fpmath(*again.split()[1:]).stdout
    assert "OpenCL" not in fpmath("explain", "sqrtf", "2").stdout


def test_both_oracles_judge_a_long_stretch_on_a_boundary(fpmath):
    subject = library("one.so", "float f(float x) { return 1; }")
    words = "audit --reference sin(x)^2+cos(x)^2 --format binary32 --range 1:0x1.001ffep0 --max-ulp 1".split()
    (row,) = fpmath.json(*words, *subject)["results"]
    assert (row["inputs"], row["undecided"]) == (4096, 0)


def test_one_change_of_mode_hides_no_other(fpmath):
    def changing(name, more):
        change = f"if (x == 1.25f) fesetround(FE_UPWARD); {more}"
        return library(name, f"float f(float x) {{ float y = sqrtf(x); {change} return y; }}")

    old, new = changing("old.so", ""), changing("new.so", "if (x == 1.5f) fesetround(FE_DOWNWARD);")
    Path("inputs.wc").write_text("1.25\n1.5\n")
    words = ["audit", "sqrtf", "--inputs", "inputs.wc"]
    fpmath(*words, *old, "--json", "old.json")
    warned = fpmath(*words, *new, "--json", "new.json").stdout
    assert "rounding to up" in warned and "rounding to down" in warned
    assert "rounding to down" in fpmath("compare", "old.json", "new.json", status=1).stdout
    events = fpmath.json("diff", *words[1:], *old[:2], *new, "--no-worse", status=1)["events"]
    assert ["rounding to down" in one["text"] for one in events if one["fails"]] == [True]


@pytest.mark.parametrize("bits, text", [("0x7f800001", "snan(0x1)"), ("0xffc00005", "-nan(0x5)")])
def test_a_failure_at_one_nan_repeats(fpmath, bits, text):
    source = f"float f(float x) {{ union {{ float f; unsigned u; }} b = {{x}}; return b.u == {bits} ? 0 : x + x; }}"
    subject = library("nan.so", source)
    Path("inputs.wc").write_text(f"0x7fc00000\n{bits}\n")
    words = ["audit", "sqrtf", *subject, "--inputs", "inputs.wc", "--encodings", "--max-ulp", 1]
    (row,) = fpmath.json(*words, status=1)["results"]
    assert row["worst_input"] == [text] and row["again"].endswith(f" '{text}'")
    fpmath("explain", "--json", "again.json", *shlex.split(row["again"])[2:], status=None)
    (again,) = json.loads(Path("again.json").read_text())["results"]
    assert again["result"] == "0x0p+0" and f'("{text[-4:-1]}")' in again["reproducer"]
    right = library("right.so", "float f(float x) { return x + x; }")
    fpmath(*words[:2], *right, *words[-5:], "--json", "right.json")
    assert f"-- '{text}'" in fpmath("compare", "right.json", "report.json", status=1).stdout
    fpmath("report", "report.json", "-o", "report.md", status=None)
    assert f"-- '{text}'" in Path("report.md").read_text()
