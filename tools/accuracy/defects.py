"""The list of defects, in Markdown and in full."""

import csv
import functools
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from claims import Claim, claims_of
from columns import Column
from confirm import Defect, Refuted, confirm
from libraries import LARGE_ERROR
from records import Json, operation_of, subject_of
from tables import code, figure, table

LEGEND = f"""\
Each defect was [confirmed](accuracy.md#confirmation) by a plain call of the library and plain MPFR or MPC. A large
error is above the library's documented bound, or else above {LARGE_ERROR:,} ULPs. Each row has one example, and names
all the functions with its cause; `exp*` is `exp` in every format that the library has.
`fpmath explain FUNC --lib LIB --rounding MODE -- X...` prints a program for any call.
"""


@dataclass(frozen=True)
class Case:
    subject: Json
    base: str
    # How many names the library has for this function.
    forms: int
    claim: Claim
    output: str
    defect: Defect

    @property
    def name(self) -> str:
        return self.subject["function"]

    @property
    def call(self) -> str:
        notes = [self.output, self.claim.rounding.replace("nearest", "")]
        return ", ".join([code(f"{self.name}({', '.join(self.claim.input)})"), *filter(None, notes)])


def cases_of(records: list[Json]) -> tuple[list[Case], list[Case]]:
    """Of one library: the confirmed ones, with the worst of each function and cause, and all the refuted ones."""
    worst: dict[tuple[str, str, bool], Case] = {}
    refuted = []
    forms = Counter(operation_of(record).base for record in records if record["step"] == "conform")
    for record in records:
        subject, base = subject_of(record), operation_of(record).base
        outputs = list(dict.fromkeys(row.get("output", "") for row in record["results"])) or [""]
        case = functools.partial(Case, subject, base, forms[base])
        for claim in claims_of(record):
            try:
                defect = confirm(record, claim)
            except Refuted as error:
                refuted.append(case(claim, outputs[claim.output], Defect(claim.rule, str(error))))
                continue
            key = subject["function"], defect.cause, defect.documented
            if key not in worst or defect.error > worst[key].defect.error:
                worst[key] = case(claim, outputs[claim.output] if defect.has_result else "", defect)
    return list(worst.values()), refuted


def names(cases: list[Case]) -> str:
    counts = Counter(case.base for case in cases)
    cases = sorted(cases, key=lambda case: case.base)
    return " ".join(dict.fromkeys(one.base + r"\*" if 1 < one.forms == counts[one.base] else one.name for one in cases))


def rows(cases: list[Case], group: Callable[[Case], str]) -> Iterator[list[str]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.defect.cause, group(case)].append(case)
    for (cause, _), alike in sorted(groups.items()):
        # The short numbers of the common formats make the best examples.
        example = min(alike, key=lambda case: (case.subject["format"] not in ("binary32", "binary64"), len(case.call)))
        defect = example.defect
        size = f" ({figure(float(min(defect.error, 10**308)), True)} ULPs)" if cause == "large error" else ""
        yield [cause, names(alike), example.call, defect.shown + size]


def family(case: Case) -> str:
    """A function's formats share a row, and so do the complex functions, whose faults are many."""
    return "complex" if case.output in ("real", "imaginary") else case.base.removesuffix("_r")


def defects_section(cases: list[Case]) -> str:
    values = [case for case in cases if case.defect.has_result and not case.defect.documented]
    others = [case for case in cases if not case.defect.has_result]
    documented = [case for case in cases if case.defect.documented]
    parts = []
    columns = ["Functions", "Example", "Result, for the correct one"]
    if values:
        parts.append(table(["Wrong value", *columns], rows(values, family)))
    if others:
        parts.append(table(["Other fault", "Functions", "Example", "Seen"], rows(others, lambda _: "")))
    if not values and not others:
        parts.append("No defect was found.\n")
    if documented:
        parts.append(table(["Allowed by its documents", *columns], rows(documented, lambda _: "")))
    return "\n".join(parts)


def refuted_row(case: Case) -> list[str]:
    return [case.call, case.defect.cause, case.defect.shown]


def defects_page(columns: dict[str, Column]) -> str:
    parts = [LEGEND]
    if refuted := [[heading, *row] for heading, column in columns.items() for row in column.refuted]:
        parts += ["## NOT CONFIRMED\n", "fpmath reports these, and the plain check disagrees: one is wrong.\n"]
        parts.append(table(["Library", "Call", "Claim", "But"], refuted))
    for heading, column in columns.items():
        parts += [f"## {heading}\n", "".join(f"{line}\n" for line in column.defects)]
    return "\n".join(parts)


def defects_csv(confirmed: list[Case]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["library", "version", "function", "cause", "documented", "call", "seen"])
    for case in confirmed:
        words = [case.call.replace("`", ""), case.defect.shown.replace("`", "")]
        library = case.subject["library"], case.subject["version"]
        writer.writerow([*library, case.name, case.defect.cause, case.defect.documented, *words])
    return text.getvalue()
