"""Picks from a record of fpmath the calls that it says are faulty."""

from collections.abc import Iterator
from dataclasses import dataclass

from libraries import CORRECT, library_named
from records import Json, operation_of, subject_of

VALUE_RULES = ["special-value", "exact-result", "overflow-value", "wrong-kind", "wrong-value"]


@dataclass(frozen=True)
class Claim:
    """`rule` is one of `fpmath conform`, or `value` (it is not the correct one), `error` (it is too far off) or
    `crash`. `output` is the place of the result in question, and `result` what fpmath saw there, if it says."""

    rule: str
    input: tuple[str, ...]
    output: int
    result: str | None
    rounding: str = "nearest"

    @property
    def call(self) -> str:
        return " ".join([self.rounding, *self.input])


def audit_claims(row: Json, output: int, bound: float, every_binade: bool) -> Iterator[Claim]:
    for kind, example in row["examples"].items():
        if kind not in ("flushed", "inaccurate", "spurious_flush"):
            yield Claim("value", tuple(example["input"]), output, example["result"])
    for finding in row.get("flag_findings", []):
        yield Claim(finding["rule"], tuple(finding["input"]), output, finding["result"])
    if row["misrounded"] and float(row["max_ulp"]) > bound and row["worst_result"] != row["worst_correct"]:
        yield Claim("error", tuple(row["worst_input"]), output, row["worst_result"])
    elif bound == CORRECT and row["kinds"]["inaccurate"]:
        # The error of a misrounded hard case may read as a half, and so may that of a correct result.
        example = row["examples"].get("inaccurate", {"input": row["worst_input"], "result": row["worst_result"]})
        yield Claim("error", tuple(example["input"]), output, example["result"])
    # The worst input may be excused, or be of another kind, and hide the next.
    over = [binade for binade in row.get("binades", []) if binade["misrounded"] and float(binade["max_ulp"]) > bound]
    over.sort(key=lambda binade: float(binade["max_ulp"]))
    for binade in over if every_binade else [binade for binade in over if binade["max_ulp"] != "inf"][-1:]:
        yield Claim("error", tuple(binade["worst_input"]), output, None)


def conformance_claims(row: Json, output: int) -> Iterator[Claim]:
    for finding in row["findings"]:
        if finding["required"]:
            rule = "value" if finding["rule"] in VALUE_RULES else finding["rule"]
            rounding = finding.get("roundings", ["nearest"])[0]
            yield Claim(rule, tuple(finding.get("input", ())), output, finding.get("result"), rounding)


def claims_of(record: Json) -> list[Claim]:
    subject = subject_of(record)
    library = library_named(subject["library"], subject["version"])
    bound = library.least_bound(subject["function"], operation_of(record))
    outputs = list(dict.fromkeys(row.get("output") for row in record["results"]))
    claims = [Claim("crash", tuple(one["input"]), 0, None, one["rounding"]) for one in record["failures"]]
    for row in record["results"]:
        output = outputs.index(row.get("output"))
        if "findings" in row:
            claims += conformance_claims(row, output)
        else:
            claims += audit_claims(row, output, bound, library.has_exceptions)
    return list(dict.fromkeys(claims))


def unrepeated(record: Json) -> list[Claim]:
    """The claims that still lack their plain call."""
    return [claim for claim in claims_of(record) if claim.input and claim.call not in record["calls"]]
