"""A function in Python runs as it would in a program, and the package's figures claim no more than was judged."""

import math
import os
import py_compile
import sys
from pathlib import Path

import pytest

numpy = pytest.importorskip("numpy")
AUDIT = ["audit", "sqrtf", "--lib", "k.py", "--python", sys.executable, "--correctly-rounded", "--threads", "1"]
OVERFLOW = "numpy.float32(3e38) * numpy.full(1, 2, 'float32')"
GUARDED = f"""
def sqrtf(x):
    try:
        {OVERFLOW}
    except (FloatingPointError, RuntimeWarning):
        return x
    return numpy.sqrt(x)
"""


@pytest.fixture
def package(fpmath, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "python")
    monkeypatch.setenv("FPMATH", os.environ["FPMATH_COMMAND"])
    return __import__("fpmath")


@pytest.mark.parametrize(
    "setting, status", [("", 0), ("numpy.seterr(over='raise')", 1), ("warnings.simplefilter('error')", 1)]
)
def test_what_an_import_makes_of_errors_holds(fpmath, setting, status):
    Path("k.py").write_text(f"import numpy, warnings\n{setting}\n{GUARDED}")
    assert "Warning" not in fpmath(*AUDIT, "--range", "2:2.001", status=status).stderr


def test_what_the_caller_makes_of_errors_holds(package):
    names = {"numpy": numpy}
    exec(GUARDED, names)
    assert package.audit(names["sqrtf"], "sqrt", range=(2, 2.001), max_ulp=1).passed
    with numpy.errstate(over="raise"):
        assert not package.audit(names["sqrtf"], "sqrt", range=(2, 2.001), max_ulp=1).passed


@pytest.mark.parametrize(
    "where, file, load",
    [
        ("x == 2.0625", "late.py", "__import__('late').SCALE"),
        ("x == 2.0625", "late/__init__.py", "__import__('late').SCALE"),
        ("x == 2.0625", "late.py", "runpy.run_path('late.py')['SCALE']"),
        ("x == 2.0625", "late.py", "by_path('late.py').SCALE"),
        ("x > 0", "table", "int(open('table').read().split()[-1])"),
    ],
)
def test_a_checkpoint_knows_what_a_call_loaded(fpmath, where, file, load):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("SCALE = 1")
    if file.endswith(".py"):
        py_compile.compile(file)
    Path("k.py").write_text(f"""
import importlib.util, numpy, runpy
def by_path(path):
    spec = importlib.util.spec_from_file_location("late", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
def sqrtf(x):
    y = numpy.sqrt(x)
    if ({where}).any():
        y[x == 2.0625] *= {load}
    return y
""")
    audit = [*AUDIT, "--range", "2:2.1", "--resume", "state"]
    fpmath(*audit)
    fpmath(*audit)
    Path(file).write_text("SCALE = 42")
    assert f"another build of {Path(file).resolve()}" in fpmath(*audit, status=2).stderr


@pytest.mark.parametrize("high", [8, 8.00001])
def test_undecided_inputs_leave_no_largest_error(package, high):
    Path("f.c").write_text("float f(float x) { return 3; }")
    options = ["--symbol=f", "--rounding=up", "--threads=1"]
    report = package.audit("f.c", "log(x)/log(2)", range=(8, high), correctly_rounded=True, options=options)
    assert report.worst.undecided == 1 and math.isnan(report.worst.max_ulp) == (high == 8)
    with pytest.raises(package.Error, match="1 of .* not judged"):
        report.max_ulp


@pytest.mark.parametrize("text, nearest", [("0x1p+2000", math.inf), ("-0x1p+2000", -math.inf)])
def test_an_input_may_be_too_large_for_a_float(package, text, nearest):
    report = package.audit("glibc", "cbrt", "binary128", range=text, max_ulp=9, options=["--threads=1"])
    assert report.passed and report.worst.worst_input == (nearest,)
    assert report.worst.fields["worst_input"] == [text]
