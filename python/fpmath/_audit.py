"""`fpmath audit` and `fpmath explain` as functions."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import tempfile
from decimal import Decimal
from numbers import Integral
from pathlib import Path
from typing import Any, Callable, Literal, Sequence, Union

from ._command import Outcome, run
from ._protocol import Fault
from ._report import Error, Report, Row, SubjectFailure, numbers

# A callable, or what `--lib` takes.
Subject = Union[Callable[..., Any], str, "os.PathLike[str]"]
# A named range, "LO:HI", or inclusive bounds.
Range = Union[str, tuple[float, float]]
Framework = Literal["numpy", "torch", "torch:cuda", "jax"]


def library_of(subject: Subject, framework: str | None, alone: bool) -> str:
    """Beside another subject, only a Python file takes the framework."""
    if callable(subject):
        return "python:caller"
    spec = os.fspath(subject)
    return f"{spec}:{framework}" if framework and (alone or spec.endswith(".py")) else spec


def run_on(
    subjects: Sequence[Subject],
    framework: str | None,
    command: str,
    options: Sequence[str],
    input: tuple[float, ...] = (),
) -> tuple[Outcome, dict[str, Any]]:
    """Also gives the command's JSON. Raises `Error` or `SubjectFailure`.

    That document decides, since every exit status reads as 0 where SIGCHLD is ignored or another thread reaps.
    """
    functions = [subject for subject in subjects if callable(subject)]
    libraries = [f"--lib={library_of(subject, framework, len(subjects) == 1)}" for subject in subjects]
    document: dict[str, Any] = {}
    with tempfile.TemporaryDirectory(prefix="fpmath-") as folder:
        path = os.path.join(folder, "report.json")
        outcome = run([command, *libraries, f"--json={path}", *options], functions, framework or "")
        with contextlib.suppress(FileNotFoundError, json.JSONDecodeError), open(path, encoding="utf-8") as file:
            document = json.load(file)
    failures = document.get("failures")
    if document and not failures and outcome.status in (0, 1):
        sys.stderr.write(outcome.messages)
        return outcome, document
    message = outcome.messages.strip().removeprefix("fpmath: ") or f"fpmath ended with status {outcome.status}"
    cause = None if isinstance(outcome.error, Fault) else outcome.error
    if failures or outcome.status == 3:
        raise SubjectFailure(message, numbers(failures[0]["input"]) if failures else input) from cause
    raise Error(message) from cause


def bound_text(bound: float) -> str:
    """Exactly that number: a float's shortest decimal may lie on either side of it."""
    if isinstance(bound, (str, Integral, Decimal)):
        return str(bound)
    number = float(bound)
    return repr(number) if Decimal(repr(number)) == Decimal(number) else number.hex()


def range_options(range: Range | list[Range] | None) -> list[str]:
    ranges = range if isinstance(range, list) else [] if range is None else [range]
    if any(not isinstance(one, (str, tuple)) for one in ranges):
        raise Error("a range is a name or a tuple (low, high), and a list has one for each argument")
    return ["--range=" + (one if isinstance(one, str) else ":".join(map(bound_text, one))) for one in ranges]


def audit(
    subject: Subject,
    reference: str,
    format: str = "binary32",
    *,
    range: Range | list[Range] | None = None,
    max_ulp: float | None = None,
    max_abs: float | None = None,
    max_rel: float | None = None,
    correctly_rounded: bool = False,
    exclude: str | None = None,
    framework: Framework | None = None,
    plot: bool = False,
    plot_by: str | None = None,
    options: Sequence[str] = (),
) -> Report:
    """Judges `subject`, which maps an array for each argument to an array, against `reference`.

    `reference` is an expression of x, y and z, or a name such as "exp" or "gelu". `range` is a
    list if there are several arguments. `framework` says which arrays the subject takes, where its code
    does not tell. With `plot`, or an expression `plot_by` for the axis, the report has a picture of the errors.
    `options` are any others of `fpmath audit`. Raises `Error` or `SubjectFailure`.
    """
    if callable(subject) and any(option.partition("=")[0] == "--resume" for option in options):
        raise Error("--resume needs a file as the subject, since nothing tells whether a callable has changed")
    words = [f"--reference={reference}", f"--format={format}", *range_options(range)]
    named = {"max-ulp": max_ulp, "max-abs": max_abs, "max-rel": max_rel, "exclude": exclude, "plot-by": plot_by}
    words += [f"--{name}={value}" for name, value in named.items() if value is not None]
    if correctly_rounded:
        words.append("--correctly-rounded")
    with tempfile.TemporaryDirectory(prefix="fpmath-") as folder:
        picture = Path(folder, "plot.svg") if plot or plot_by is not None else None
        if picture:
            words.append(f"--plot={picture}")
        outcome, document = run_on([subject], framework, "audit", [*words, *options])
        svg = picture.read_text("utf-8") if picture else None
    return Report(tuple(map(Row.of, document["results"])), outcome.status, outcome.output, document, svg)


def explain(
    subject: Subject, reference: str, *input: float, format: str = "binary32", framework: Framework | None = None
) -> str:
    """One call in full: its result, the exact value and the error."""
    words = [f"--reference={reference}", f"--format={format}", "--", *(float(x).hex() for x in input)]
    return run_on([subject], framework, "explain", words, input)[0].output
