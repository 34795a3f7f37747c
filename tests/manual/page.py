"""What the tests read from a page of the manual. docs/internals/testing.md gives the conventions."""

import re
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(
    r"(?:^<!-- needs (?P<needs>.*) -->\n)?^ *```(?P<language>\w*)\n(?P<body>(?s:.*?))^ *```$", re.MULTILINE
)
PROMPT = re.compile(r"^\$ (?P<text>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)


class PageError(Exception):
    """The page is wrong. The message starts with the place."""


@dataclass(frozen=True)
class Command:
    place: str
    text: str
    output: str
    needs: tuple[str, ...]

    @property
    def status(self) -> int:
        stated = re.search(r"# exit status (\d+)", self.text)
        return int(stated[1]) if stated else 0

    @property
    def shown_file(self) -> str | None:
        shown = re.fullmatch(r"cat ([\w.]+)", self.text)
        return shown[1] if shown else None


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8")

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{self.path}:{line}"

    def without_blocks(self, language: str | None = None) -> str:
        """The text with the blocks of that language, or all, blanked out, so that offsets hold."""
        return FENCE.sub(
            lambda block: re.sub(r".", " ", block[0]) if language in (None, block["language"]) else block[0], self.text
        )

    def commands(self) -> list[Command]:
        return [
            command
            for block in FENCE.finditer(self.text)
            if block["language"] == "console"
            for command in self._commands_of(block)
        ]

    def _commands_of(self, block: re.Match[str]) -> list[Command]:
        start = block.start("body")
        if not block["body"].startswith("$ "):
            raise PageError(f"{self.place(start)}: a console block starts with '$ ', in the first column")
        needs = tuple(block["needs"].split(", ")) if block["needs"] else ()
        return [
            Command(self.place(start + prompt.start()), prompt["text"], prompt["output"], needs)
            for prompt in PROMPT.finditer(block["body"])
        ]
