"""What tells one version of a file's code from another: all that it imports, loads and reads."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
from typing import Any, Iterator

# These are known by their versions, since they load their parts as they need them.
FRAMEWORKS = ("numpy", "torch", "triton", "jax", "jaxlib")
# A larger file is known by its size and time.
MOST_HASHED_BYTES = 1 << 24
MOST_ENTRIES = 200
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep

# What Python has opened for reading or loading: while the file was imported, and since.
_read: set[str] = set()
_read_later: set[str] = set()


@functools.lru_cache(maxsize=None)
def build_of(path: str) -> str:
    """Empty if it is no file that can be read."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    status = os.stat(path)
    if status.st_size > MOST_HASHED_BYTES:
        return f"stat-{status.st_size:x}-{status.st_mtime_ns:x}"
    with open(path, "rb") as file:
        return hashlib.sha256(file.read()).hexdigest()[:40]


@contextlib.contextmanager
def noting_reads() -> Iterator[None]:
    """The files that Python opens meanwhile for reading, such as tables, become dependencies.

    Those that it opens afterwards are for `LaterFiles`.
    """
    noted = _read

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_ACCMODE:
            noted.add(os.path.abspath(os.fsdecode(arguments[0])))
        elif event == "ctypes.dlopen" and noted is _read_later and arguments[0]:
            noted.add(os.fsdecode(arguments[0]))

    sys.addaudithook(note)
    try:
        yield
    finally:
        noted = _read_later


def is_lasting(path: str) -> bool:
    return not path.startswith(("/proc/", "/sys/")) and "__pycache__" not in path


def files_in_use() -> set[str]:
    # A module's attributes may import more, and its dictionary does not.
    modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    files = {module["__file__"] for module in modules if isinstance(module.get("__file__"), str)}
    # A module in an archive has no file of its own.
    files.update(str(getattr(module.get("__loader__"), "archive", "")) for module in modules)
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        files.update(line[line.index("/"):].rstrip("\n") for line in maps if " r-x" in line and "/" in line)
    return files | {path for path in _read if is_lasting(path)}


def group_of(path: str) -> str:
    """Its installed package, or else its own name. Empty for the files of Python and of the frameworks."""
    _, installed, inner = path.rpartition("-packages/")
    name = inner.partition("/")[0] if installed else os.path.basename(path)
    return "" if (name.partition(".")[0] in FRAMEWORKS if installed else path.startswith(STANDARD_LIBRARY)) else name


def dependencies(main: str) -> dict[str, str]:
    """A build for each installed package and each other file in use, but for `main` and Python's own."""
    groups: dict[str, list[str]] = {}
    for path in sorted(files_in_use() - {main}):
        if (name := group_of(path)) and (build := build_of(path)):
            fits = name.isprintable() and "=" not in name and (name in groups or len(groups) < MOST_ENTRIES)
            groups.setdefault(name if fits else "other files", []).append(build)
    found = {name: hashlib.sha256(" ".join(builds).encode()).hexdigest()[:40] for name, builds in groups.items()}
    for name in FRAMEWORKS:
        if version := getattr(sys.modules.get(name), "__version__", None):
            found[name] = str(version)
    return found


def source_of(path: str) -> str:
    """The module that a cached file was compiled from. Any other file is its own source."""
    try:
        return importlib.util.source_from_cache(path) if path.endswith(".pyc") else path
    except ValueError:
        return path


class LaterFiles:
    """The files that `dependencies` does not cover now: what calls read, and what they import on a rare path."""

    def __init__(self) -> None:
        self._known = files_in_use()
        self._counts = (0, 0)

    def take(self) -> list[str]:
        """Gives each once."""
        # Looking takes longer than a call, so it waits for a sign of something new.
        counts = (len(sys.modules), len(_read_later))
        if counts == self._counts:
            return []
        new = (files_in_use() | set(map(source_of, list(_read_later)))) - self._known
        self._known |= new
        self._counts = counts
        # This file of a framework holds its version.
        return sorted(
            path
            for path in new
            if (group_of(path) or path.endswith("/version.py")) and os.path.isfile(path) and is_lasting(path)
        )
