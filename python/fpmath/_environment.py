"""Keeps what a subject does to this thread's rounding and denormal modes away from fpmath's own code."""

from __future__ import annotations

import ctypes
import sys

LIBM = ctypes.CDLL("libm.so.6")
# More than any fenv_t.
ENVIRONMENT_BYTES = 64


def environment() -> bytes:
    buffer = ctypes.create_string_buffer(ENVIRONMENT_BYTES)
    LIBM.fegetenv(buffer)
    return buffer.raw


def modes(one: float = 1.0, small: float = sys.float_info.min) -> tuple[str, bool]:
    """The rounding mode, and whether subnormals are flushed, as arithmetic shows them.

    The numbers are parameters so that Python does not fold the arithmetic as it compiles this.
    """
    rounding = "nearest"
    if one + small > one:
        rounding = "up"
    elif one - small < one:
        rounding = "down" if -one - small < -one else "zero"
    return rounding, small / 2 * 2 != small


class KeptEnvironment:
    """After a `with` statement, `change` says what was undone, if anything, and `left` is that environment.

    The statement starts in the environment `start`, unless that is empty.
    """

    def __init__(self, start: bytes = b"") -> None:
        self._start = start

    def __enter__(self) -> KeptEnvironment:
        self._saved = environment()
        if self._start:
            LIBM.fesetenv(self._start)
        self._modes = modes()
        return self

    def __exit__(self, *_: object) -> None:
        rounding, flushes = modes()
        self.left = environment() if (rounding, flushes) != self._modes else b""
        LIBM.fesetenv(self._saved)
        changes = [f"rounding to {rounding}"] if rounding != self._modes[0] else []
        if flushes != self._modes[1]:
            changes.append("denormals to be flushed" if flushes else "denormals to ieee")
        self.change = "sets " + " and ".join(changes) if changes else ""
