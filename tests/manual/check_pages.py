"""check_pages.py FPMATH FOLDER: finds broken links, unknown options, and commands that no test would run."""

import functools
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from page import FENCE, Page

SOURCE_LANGUAGES = {"c", "cpp", "cmake", "json", "python"}
LINK = re.compile(r"\]\((?!\w+:)(?P<file>[^)#\s]*)(?:#(?P<anchor>[^)\s]*))?\)")
CALL = re.compile(r"(?<![\w/-])(?:fpmath|\./run) (?P<command>[a-z]+)(?P<rest>(?:\\\n|[^`\n|#])*)")


def anchors(page: Page) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.without_blocks(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Page) -> Iterator[str]:
    for link in LINK.finditer(page.without_blocks()):
        target = page.path.parent / link["file"] if link["file"] else page.path
        if not target.exists() or (link["anchor"] and link["anchor"] not in anchors(Page(target))):
            yield f"{page.place(link.start())}: broken link {link[0][1:]}"


@functools.cache
def help_text(fpmath: str, *command: str) -> str:
    return subprocess.run([fpmath, *command, "--help"], capture_output=True, text=True, check=True).stdout


def calls(text: str, fpmath: str) -> Iterator[re.Match[str]]:
    commands = re.findall(r"^  ([a-z]+) ", help_text(fpmath), re.MULTILINE)
    return (call for call in CALL.finditer(text) if call["command"] in commands)


def unknown_options(page: Page, fpmath: str) -> Iterator[str]:
    for call in calls(page.text, fpmath):
        known = re.findall(r"--[\w-]+", help_text(fpmath, call["command"]))
        for option in re.findall(r" (--[a-z][\w-]*)", call["rest"].partition(" -- ")[0]):
            if option not in known and not (call["command"] == "bench" and option.startswith("--benchmark_")):
                yield f"{page.place(call.start())}: fpmath {call['command']} has no option {option}"


def untested_commands(page: Page, fpmath: str) -> Iterator[str]:
    """Prose may name a command and its options. With an operand, it belongs in a console block."""
    text = page.without_blocks("console")
    for block in FENCE.finditer(text):
        if block["language"] not in SOURCE_LANGUAGES:
            yield f"{page.place(block.start())}: no test would run this block; make it a console block"
    for call in calls(text, fpmath):
        if any(not word.startswith("--") for word in call["rest"].split()):
            yield f"{page.place(call.start())}: no test would run '{call[0]}'; put it into a console block"


def task_pages(readme: Page) -> set[Path]:
    section = readme.text.partition("\n## Tasks\n")[2].partition("\n## ")[0]
    return {readme.path.parent / link["file"] for link in LINK.finditer(section) if link["file"].endswith(".md")}


def problems(fpmath: str, folder: Path) -> Iterator[str]:
    readme = Page(folder / "README.md")
    tasks = task_pages(readme)
    if not tasks:
        yield f"{readme.path}: no page is linked under '## Tasks'"
    for page in [readme, *map(Page, sorted([*folder.glob("CHANGELOG.md"), *folder.glob("docs/**/*.md")]))]:
        yield from broken_links(page)
        yield from unknown_options(page, fpmath)
        if page is readme or page.path in tasks:
            yield from untested_commands(page, fpmath)


if __name__ == "__main__":
    sys.exit("\n".join(problems(sys.argv[1], Path(sys.argv[2]))) or 0)
