"""Where a library's code is, and how a program is started so that it runs that code."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

LOADER = "ld-linux-x86-64.so.2"


@dataclass(frozen=True)
class Source:
    """Without a path, it is what fpmath finds by the name `spec`. A path is a file, or the folder of another glibc."""

    spec: str
    version: str = ""
    path: Path | None = None

    @property
    def name(self) -> str:
        return f"{self.spec}@{self.version}" if self.version else self.spec

    @property
    def is_file(self) -> bool:
        return self.path is not None and not self.path.is_dir()

    @property
    def launcher(self) -> list[str]:
        """What stands before a program. glibc's parts share private data, so another libm needs its own loader."""
        if self.path is None or self.is_file:
            return []
        folders = [str(self.path), os.environ.get("LD_LIBRARY_PATH")]
        return [str(self.path / LOADER), "--library-path", ":".join(filter(None, folders))]

    def command(self, fpmath: Path, arguments: list[str]) -> list[str]:
        _, colon, variant = self.spec.partition(":")
        command = [str(fpmath), *arguments, "--lib", f"{self.path}{colon}{variant}" if self.is_file else self.spec]
        if not self.launcher:
            return command
        # fpmath's workers run its own executable again, and that is now the loader.
        worker = shlex.join(["/proc/self/exe", *self.launcher[1:], str(fpmath)])
        return ["env", f"FPMATH_WORKER_PREFIX={worker}", *self.launcher, *command]

    def mismatch(self, version: str, file: str) -> str | None:
        """Why the code that fpmath ran is not this library's. A lone file does not tell its release."""
        if self.path and not Path(file).is_relative_to(self.path):
            return f"{self.name} ran {file or 'no file'}, which is not in {self.path}"
        if self.version and version != self.version and not self.is_file:
            return f"{self.name} has the version '{version}'"
        return None


def source(text: str) -> Source:
    """From LIB, LIB@VERSION or LIB@VERSION=PATH."""
    if os.path.exists(text) or not re.search("[@=]", text):
        return Source(text)
    if not (found := re.fullmatch(r"([^@=]+)@([^=]+)(?:=(.+))?", text)):
        raise ValueError(f"'{text}' is not LIB, LIB@VERSION or LIB@VERSION=PATH")
    spec, version, place = found.groups()
    if place is None:
        return Source(spec, version)
    path = Path(place).expanduser().resolve()
    if not (path.is_file() or (path / LOADER).is_file()):
        raise ValueError(f"{path} is neither a file nor a folder with {LOADER}")
    if re.search(r"[\s:;]", str(path)):
        raise ValueError(f"the loader would split the path '{path}'")
    return Source(spec, version, path)
