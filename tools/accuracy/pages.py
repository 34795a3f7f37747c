"""Makes columns of the folder's records, and writes the pages from all columns."""

import sys
from collections import Counter
from pathlib import Path

from claims import unrepeated
from columns import Column, load_columns
from defects import Case, cases_of, defects_csv, defects_page, defects_section, refuted_row
from plan import steps_of
from records import Json, folder_of, load, subject_of, write_atomically
from tables import cells_of, code, table, tables

TABLES = {
    "accuracy-table.md": ("The largest errors in binary32 and binary64", ["binary32", "binary64"]),
    "accuracy-other-formats.md": ("The largest errors in other formats", ["binary16", "bfloat16", "x87", "binary128"]),
}


def gather(folder: Path) -> tuple[list[Json], Counter[str]]:
    """A library's finished records, and how many functions each step lacks."""
    records: list[Json] = []
    missing: Counter[str] = Counter()
    for name in load(index)["functions"] if (index := folder / "library.json").exists() else []:
        first = folder / f"{name}.conform.json"
        for step in steps_of(load(first)) if first.exists() else ["conform"]:
            if (path := folder / f"{name}.{step}.json").exists() and not unrepeated(record := load(path)):
                records.append(record)
            else:
                missing[step] += 1
    return records, missing


def problems_of(records: list[Json], missing: Counter[str], partial: bool) -> list[str]:
    counts = sorted({record["count"] for record in records if record["count"]})
    versions = sorted({subject_of(record)["version"] for record in records})
    checks = {
        "has no results": not records,
        f"has searches of unequal counts: {counts}": len(counts) > 1,
        f"has results from several versions: {versions}": len(versions) > 1,
        f"lacks {dict(missing)}; see --partial": bool(missing) and not partial,
    }
    return [problem for problem, holds in checks.items() if holds]


def column_of(records: list[Json], missing: Counter[str], confirmed: list[Case], refuted: list[Case]) -> Column:
    subjects = [subject_of(record) for record in records]
    machines = {record["cpu"] if one.get("target_is_host") or " " not in one["target"] else one["target"]
                for one, record in zip(subjects, records)}
    cells, flawless = cells_of(records)
    return Column(
        library=subjects[0]["library"],
        version=subjects[0]["version"],
        count=next((record["count"] for record in records if record["count"]), None),
        machines=sorted(machines),
        functions=len({one["function"] for one in subjects}),
        missing=dict(missing),
        cells=cells,
        flawless=flawless,
        defects=defects_section(confirmed).splitlines(),
        refuted=list(map(refuted_row, refuted)),
    )


def coverage_row(column: Column) -> list[str]:
    lacking = "; ".join(f"{step} of {count}" for step, count in column.missing.items())
    count = f"{column.count:,}" if column.count else ""
    return [code(column.library), column.version, str(column.functions), count, "; ".join(column.machines), lacking]


def write_pages(pages: Path, columns: dict[str, Column]) -> None:
    head = "This page is [generated](accuracy.md).\n\n"
    header = ["Library", "Version", "Functions", "`--count`", "Run on", "Not measured"]
    head += table(header, map(coverage_row, columns.values()))
    for name, (title, formats) in TABLES.items():
        write_atomically(pages / name, f"# {title}\n\n{head}\n{tables(columns, formats)}")
    write_atomically(pages / "defects.md", f"# Defects\n\n{head}\n{defects_page(columns)}")


def renew(results: Path, names: list[str], pages: Path, partial: bool) -> int:
    """Renews the columns of these libraries, or of all in the folder, and keeps the others."""
    names = names or [load(index)["name"] for index in sorted(results.glob("*/library.json"))]
    problems: list[str] = []
    new: dict[str, Column] = {}
    confirmed: list[Case] = []
    for name in dict.fromkeys(names):
        records, missing = gather(folder_of(results, name))
        if own := problems_of(records, missing, partial):
            problems += [f"{name} {problem}" for problem in own]
            continue
        cases = cases_of(records)
        column = column_of(records, missing, *cases)
        if new.setdefault(column.file, column) is not column:
            problems.append(f"{results} has {column.library} {column.version} twice; choose with --lib")
        confirmed += cases[0]
    if not load_columns(pages / "columns") and not names:
        problems.append(f"{results} has no results")
    if problems:
        print(*(f"FAILED: {problem}" for problem in problems), sep="\n", file=sys.stderr)
        return 2

    for column in new.values():
        column.save(pages / "columns")
    write_pages(pages, load_columns(pages / "columns"))
    if new:
        write_atomically(results / "defects.csv", defects_csv(confirmed))
    refuted = [f"{one.library} {one.version}: {', '.join(row)}" for one in new.values() for row in one.refuted]
    for line in refuted:
        print(f"NOT CONFIRMED: {line}", file=sys.stderr)
    documented = sum(case.defect.documented for case in confirmed)
    print(f"{len(confirmed) - documented} confirmed, {documented} documented, {len(refuted)} not confirmed")
    return 1 if refuted else 0
