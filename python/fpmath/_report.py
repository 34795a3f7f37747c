"""What an audit found."""

from __future__ import annotations

import base64
import html
import math
from dataclasses import dataclass, field
from typing import Any


class Error(Exception):
    """Bad usage or input, or something missing."""


class SubjectFailure(Error):
    """The subject raised an exception, which is the `__cause__`; or it crashed or hung."""

    def __init__(self, message: str, input: tuple[float, ...] = ()) -> None:
        super().__init__(message)
        self.input = input


def number(text: str) -> float:
    """The nearest float to a report's hex float or decimal integer. A wider format's may be an infinity."""
    text = text.partition("(")[0].replace("snan", "nan")
    try:
        return float.fromhex(text) if "x" in text else float(text)
    except OverflowError:
        return -math.inf if text.startswith("-") else math.inf


def numbers(texts: list[str]) -> tuple[float, ...]:
    return tuple(map(number, texts))


def judged_in(fields: dict[str, Any]) -> int:
    """The inputs of a row that have a known error."""
    return sum(fields["histogram"])


@dataclass(frozen=True)
class Row:
    """The figures of one function, mode and range, as in docs/json.md. `fields` has all of them."""

    function: str
    range: str
    verdict: str
    exhaustive: bool
    inputs: int
    misrounded: int
    over_limit: int
    undecided: int
    # The larger of the JSON's `max_ulp` and the error of its `lone_call`. NaN if no result was judged.
    max_ulp: float
    worst_input: tuple[float, ...]
    max_abs: float | None
    max_rel: float | None
    mean_ulp: float | None
    fields: dict[str, Any] = field(repr=False)

    @staticmethod
    def of(fields: dict[str, Any]) -> Row:
        known: dict[str, Any] = {name: fields[name] for name in "function range verdict exhaustive".split()}
        for name in ("max_abs", "max_rel", "mean_ulp"):
            known[name] = float(fields[name]) if name in fields else None
        error = max(float(fields["max_ulp"]), float(fields.get("lone_call", {}).get("ulp", 0)))
        return Row(
            **known,
            inputs=fields["inputs"],
            misrounded=fields["misrounded"],
            over_limit=fields.get("over_limit", 0),
            undecided=fields.get("undecided", 0),
            max_ulp=error if judged_in(fields) else math.nan,
            worst_input=numbers(fields["worst_input"]),
            fields=fields,
        )


@dataclass(frozen=True, repr=False)
class Report:
    """`text` is what the command prints, `document` is its JSON, and `svg` its plot if one was asked for."""

    rows: tuple[Row, ...]
    status: int
    text: str
    document: dict[str, Any]
    svg: str | None = None

    @property
    def passed(self) -> bool:
        """Whether the limit held. Without a limit nothing could fail, so asking is an `Error`."""
        verdicts = {row.verdict for row in self.rows}
        has_gaps = self.document["partial"] or any(one["fails"] for one in self.document.get("not_judged", []))
        # A status of 0 shows nothing, since a lost one reads as that.
        if self.status != 0 or has_gaps or verdicts - {"pass", "measured"}:
            return False
        if verdicts != {"pass"}:
            raise Error("no limit was set: give max_ulp, max_abs, max_rel or correctly_rounded")
        return True

    @property
    def worst(self) -> Row:
        """The first row with the largest error."""
        return max(self.rows, key=lambda row: -1 if math.isnan(row.max_ulp) else row.max_ulp)

    @property
    def max_ulp(self) -> float:
        """The largest error of all inputs. If some have no known error, asking is an `Error`."""
        for row in self.rows:
            if left := row.inputs - judged_in(row.fields):
                raise Error(f"{left} of {row.inputs} inputs were not judged; worst.max_ulp leaves them out")
        if math.isnan(self.worst.max_ulp):
            raise Error("no input was judged")
        return self.worst.max_ulp

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str | None:
        """What a notebook shows. As an image, the picture keeps its styles to itself."""
        if self.svg is None:
            return None
        source = "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()
        return f'<img src="{source}" alt="Errors in ULPs"/>\n<pre>{html.escape(self.text)}</pre>'
