"""A library's column: all that the pages say of it, in a file small enough to commit beside them."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from libraries import LIBRARIES, release
from records import file_name, load, write_atomically


@dataclass(frozen=True)
class Column:
    library: str
    version: str
    count: int | None
    machines: list[str]
    functions: int
    # How many functions each step lacks.
    missing: dict[str, int]
    # By format, range and function.
    cells: dict[str, dict[str, dict[str, str]]]
    # The exact operations in which no wrong result was found.
    flawless: list[str]
    # Lines of Markdown, and the rows of what was not confirmed.
    defects: list[str]
    refuted: list[list[str]]

    @property
    def file(self) -> str:
        return f"{file_name(f'{self.library} {self.version}')}.json"

    def save(self, folder: Path) -> None:
        write_atomically(folder / self.file, json.dumps(asdict(self), indent=0, ensure_ascii=False) + "\n")


def load_columns(folder: Path) -> dict[str, Column]:
    """By heading, which has the version only if the library has several columns."""
    columns = []
    for path in sorted(folder.glob("*.json")):
        try:
            columns.append(Column(**load(path)))
        except TypeError as error:
            raise SystemExit(f"{path} is no column ({error})") from error
    places = defaultdict(lambda: len(LIBRARIES), {library.spec: place for place, library in enumerate(LIBRARIES)})
    columns.sort(key=lambda column: (places[column.library], column.library, release(column.version)))
    counts = Counter(column.library for column in columns)
    return {f"`{one.library}`" + f" {one.version}" * (counts[one.library] > 1): one for one in columns}
