"""`check` of the Python package."""

import importlib
import os
import signal
from pathlib import Path

import pytest


@pytest.fixture
def package(fpmath, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "python")
    monkeypatch.setenv("FPMATH", os.environ["FPMATH_COMMAND"])
    return importlib.import_module("fpmath")


def library(name, absolute):
    body = f"float fabsf(float x) {{ return {absolute}; }} float floorf(float x) {{ return 2; }}"
    Path(name).write_text(body + "\n")
    return Path(name).absolute()


@pytest.mark.parametrize("on_child", [signal.SIG_DFL, signal.SIG_IGN], ids=["with statuses", "without"])
def test_verdicts(package, on_child):
    good, bad = library("good.c", "__builtin_fabsf(x)"), library("bad.c", "x == -2 ? x : __builtin_fabsf(x)")
    earlier = signal.signal(signal.SIGCHLD, on_child)
    try:
        with pytest.raises(package.Error, match="there is no file"):
            package.check("limits.txt", good, quick=True)
        written = package.check("limits.txt", good, quick=True, update=True)
        assert written and written.functions == ("fabsf", "floorf") and "was written" in written.text
        found = package.check("limits.txt", bad, quick=True)
        assert not found and list(found.failures) == ["fabsf"] and "fabsf(-0x1p+1)" in found.failures["fabsf"]
        assert package.check("limits.txt", bad, quick=True, only="floorf")
    finally:
        signal.signal(signal.SIGCHLD, earlier)


def test_a_crash_writes_nothing(package):
    with pytest.raises(package.SubjectFailure, match="fabsf"):
        package.check("limits.txt", library("crash.c", "(__builtin_trap(), x)"), quick=True, update=True)
    assert not Path("limits.txt").exists()
