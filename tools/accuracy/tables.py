"""The tables of largest errors, in Markdown."""

import decimal
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable

from libraries import EXACT
from records import Json, operation_of, subject_of

LEGEND = """\
Each figure is the largest error in ULPs to nearest, over a function's results, even where its library documents a
smaller domain. **Bold**: every input is correctly rounded. ≥: a lower bound from a search, rounded down; other
figures are rounded up. †: judged as flushing subnormals. ?: not measured. An empty cell: the library lacks it.
"""


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def code(text: str) -> str:
    return f"`{re.sub(r'[`|]', '?', text)}`"


def figure(error: float, lower_bound: bool) -> str:
    context = decimal.Context(3, decimal.ROUND_FLOOR if lower_bound else decimal.ROUND_CEILING)
    rounded = context.create_decimal(repr(error))
    return f"{float(rounded):#.3g}".rstrip(".") if error else "0"


def is_in_doubt(row: Json) -> bool:
    """Whether the figures leave out an undecided input, or a lone call that gave another result."""
    return bool(row.get("undecided") or row.get("lone_call"))


def largest_error(row: Json) -> float:
    """Among the row's inputs, or in the lone call of the worst one."""
    return max(float(row["max_ulp"]), float(row.get("lone_call", {}).get("ulp", 0)))


def cell(record: Json, range_name: str) -> str:
    rows = [row for row in record["results"] if row["range"] == range_name]
    if record["failures"] or not rows:
        return "crash" if record["failures"] else ""
    lower_bound = any(row["lower_bound"] or is_in_doubt(row) for row in rows)
    text = figure(max(map(largest_error, rows)), lower_bound)
    if not lower_bound and not any(row["misrounded"] for row in rows):
        text = f"**{text}**"
    return "≥" * (lower_bound and text != "inf") + text + "†" * (rows[0]["denormals"] != "ieee")


def is_flawless_exact(record: Json) -> bool:
    wrong = record["failures"] or any(row["misrounded"] or is_in_doubt(row) for row in record["results"])
    return bool(EXACT.fullmatch(operation_of(record).base)) and not wrong


def section(title: str, range_name: str, records: list[Json]) -> str:
    """A conformance record stands for a function that is yet to be audited."""
    by_function: dict[str, dict[str, Json]] = defaultdict(dict)
    for record in sorted(records, key=lambda record: record["step"] != "conform"):
        by_function[subject_of(record)["function"]][subject_of(record)["library"]] = record
    libraries = list(dict.fromkeys(subject_of(record)["library"] for record in records))
    rows, flawless = [], []
    for name, own in by_function.items():
        if all(record["step"] != "conform" and is_flawless_exact(record) for record in own.values()):
            flawless.append(name)
            continue
        cells = {library: "?" if one["step"] == "conform" else cell(one, range_name) for library, one in own.items()}
        if set(cells.values()) - {"", "?"}:
            rows.append([name, *(cells.get(library, "") for library in libraries)])
    text = table(["Function", *map(code, libraries)], rows) if rows else ""
    if flawless and range_name == "all":
        sentence = f"No wrong result was found for these exact operations: {' '.join(flawless)}."
        text += "\n" * bool(text) + textwrap.fill(sentence, 120) + "\n"
    return f"## {title}\n\n{text}" if text else ""


def tables(records: list[Json], formats: list[str]) -> str:
    audits = [record for record in records if record["step"] != "known"]
    sections = [section(name, "all", [one for one in audits if subject_of(one)["format"] == name]) for name in formats]
    sweeps = [record for record in audits if record["step"] == "sweep" and subject_of(record)["format"] == "binary32"]
    ranges = dict.fromkeys(row["range"] for record in sweeps for row in record["results"] if row["range"] != "all")
    sections += [section(f"binary32, range {code(name)}", name, sweeps) for name in ranges if "binary32" in formats]
    return "\n".join([LEGEND, *filter(None, sections)])
