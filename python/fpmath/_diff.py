"""`fpmath diff` as a function."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Sequence

from ._audit import Framework, Range, Subject, range_options, run_on
from ._report import numbers


@dataclass(frozen=True)
class DiffRow:
    """The differences in one range and mode, as in docs/json.md. `fields` has all of them."""

    function: str
    exhaustive: bool
    inputs: int
    differ: int
    worse: int
    better: int
    # The bounds of the first argument.
    intervals: tuple[tuple[float, ...], ...]
    # The input of the largest loss, or else of the most notable difference; empty if there is none.
    example: tuple[float, ...]
    fields: dict[str, Any] = field(repr=False)

    @staticmethod
    def of(fields: dict[str, Any]) -> DiffRow:
        return DiffRow(
            **{name: fields[name] for name in "function exhaustive inputs differ worse better".split()},
            intervals=tuple(numbers([one["from"], one["to"]]) for one in fields["intervals"]),
            example=numbers(fields["examples"][0]["input"]) if fields["examples"] else (),
            fields=fields,
        )


@dataclass(frozen=True, repr=False)
class Diff:
    """`text` is what the command prints, and `document` is its JSON. It is true if it `passed`."""

    rows: tuple[DiffRow, ...]
    text: str
    document: dict[str, Any]

    @property
    def passed(self) -> bool:
        """Whether nothing differs, or with `no_worse`, whether nothing is lost."""
        return bool(self.document["passed"])

    @property
    def differ(self) -> int:
        return sum(row.differ for row in self.rows)

    @property
    def worse(self) -> int:
        return sum(row.worse for row in self.rows)

    @property
    def better(self) -> int:
        return sum(row.better for row in self.rows)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text


def diff(
    old: Subject,
    new: Subject,
    reference: str,
    format: str = "binary32",
    *,
    range: Range | list[Range] | None = None,
    no_worse: bool = False,
    any_nan: bool = False,
    exclude: str | None = None,
    framework: Framework | None = None,
    options: Sequence[str] = (),
) -> Diff:
    """Gives both subjects the same inputs, and judges the results that differ against `reference`.

    The arguments are as for `audit`, and `options` are any others of `fpmath diff`. Raises `Error` or `SubjectFailure`.
    """
    words = [f"--reference={reference}", f"--format={format}", *range_options(range)]
    words += [option for option, wanted in [("--no-worse", no_worse), ("--any-nan", any_nan)] if wanted]
    if exclude is not None:
        words.append(f"--exclude={exclude}")
    if callable(old) and callable(new):
        words += ["--symbol=old", "--symbol=new"]
        # They share this thread, so one would look hung while the other is slow.
        if not any(option.partition("=")[0] == "--threads" for option in options):
            words.append("--threads=1")
    outcome, document = run_on([old, new], framework, "diff", [*words, *options])
    return Diff(tuple(map(DiffRow.of, document["results"])), outcome.output, document)
