"""The tables of largest errors, in Markdown."""

import decimal
import re
import textwrap
from collections.abc import Iterable

from columns import Column
from libraries import EXACT
from records import STEPS, Json, operation_of, subject_of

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
        return "crash" if record["failures"] else "?"
    lower_bound = any(row["lower_bound"] or is_in_doubt(row) for row in rows)
    text = figure(max(map(largest_error, rows)), lower_bound)
    if not lower_bound and not any(row["misrounded"] for row in rows):
        text = f"**{text}**"
    return "≥" * (lower_bound and text != "inf") + text + "†" * (rows[0]["denormals"] != "ieee")


def is_flawless_exact(record: Json) -> bool:
    wrong = record["failures"] or any(row["misrounded"] or is_in_doubt(row) for row in record["results"])
    return bool(EXACT.fullmatch(operation_of(record).base)) and not wrong


def cells_of(records: list[Json]) -> tuple[dict[str, dict[str, dict[str, str]]], list[str]]:
    """A column's `cells` and `flawless`, from each function's most thorough record."""
    best: dict[str, Json] = {}
    for record in (record for record in records if record["step"] != "known"):
        name = subject_of(record)["function"]
        best[name] = max(record, best.get(name, record), key=lambda one: STEPS.index(one["step"]))
    cells: dict[str, dict[str, dict[str, str]]] = {}
    for name, record in best.items():
        ranges = cells.setdefault(subject_of(record)["format"], {})
        has_ranges = record["step"] == "sweep" and subject_of(record)["format"] == "binary32"
        for range_name in ["all", *(row["range"] for row in record["results"] if has_ranges)]:
            ranges.setdefault(range_name, {})[name] = "?" if record["step"] == "conform" else cell(record, range_name)
    return cells, [name for name, record in best.items() if record["step"] != "conform" and is_flawless_exact(record)]


def section(format_name: str, range_name: str, columns: dict[str, Column]) -> str:
    columns = {heading: column for heading, column in columns.items() if format_name in column.cells}
    own = [column.cells[format_name] for column in columns.values()]
    rows, flawless = [], []
    for name in dict.fromkeys(name for ranges in own for name in ranges.get(range_name, {})):
        cells = [ranges.get(range_name, {}).get(name, "?" * (name in ranges["all"])) for ranges in own]
        if all(name in column.flawless for column, text in zip(columns.values(), cells) if text):
            flawless.append(name)
        elif set(cells) - {"", "?"}:
            rows.append([name, *cells])
    text = table(["Function", *columns], rows) if rows else ""
    if flawless and range_name == "all":
        sentence = f"No wrong result was found for these exact operations: {' '.join(flawless)}."
        text += "\n" * bool(text) + textwrap.fill(sentence, 120) + "\n"
    title = format_name if range_name == "all" else f"{format_name}, range {code(range_name)}"
    return f"## {title}\n\n{text}" if text else ""


def tables(columns: dict[str, Column], formats: list[str]) -> str:
    parts = [(name, "all") for name in formats]
    parts += [(name, part) for name in formats for column in columns.values() for part in column.cells.get(name, {})]
    return "\n".join([LEGEND, *filter(None, (section(*part, columns) for part in dict.fromkeys(parts)))])
