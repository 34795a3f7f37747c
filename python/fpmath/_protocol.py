"""The program's side of the batch protocol, which docs/internals/protocol.md defines."""

from __future__ import annotations

import contextlib
import ctypes
import enum
import os
import struct
import traceback
from typing import BinaryIO, Callable, NamedTuple, Protocol, Sequence

HEAD = struct.Struct("<IIHHI")
DEVICE_CALL = struct.Struct("<64sII")
SHARED_ARGUMENTS, SHARED_RESULTS, SHARED_SIZE = 4096, 8 << 20, 16 << 20
LONGEST_MESSAGE = 2000
LONGEST_TEXT = 1 << 16
# Two results of the widest type.
MOST_RESULT_BYTES = 32


class Kind(enum.IntEnum):
    SELECT = 1
    CALL = 2
    SHARED_CALL = 3
    DEVICE_CALL = 4
    SOURCE = 5
    NAMES = 6
    LACKS = 16
    FAILED = 17
    WAIT = 18
    UNAVAILABLE = 19
    OPENED = 20


class Fault(Exception):
    """A failure whose message says all."""

    kind = Kind.FAILED


class Lack(Fault):
    """There is no such function."""

    kind = Kind.LACKS


class Unavailable(Fault):
    """There is such a function, but something is missing to call it."""

    kind = Kind.UNAVAILABLE


class Selection(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    results: tuple[str, ...]
    c_name: str


class Function(Protocol):
    """What a selection gives."""

    description: dict[str, str]
    offers: list[str]
    # The files that have come into use since it was described, or since the last time.
    newly_used: Callable[[], list[str]]

    def call(self, count: int, arguments: memoryview, results: memoryview) -> int:
        """Returns the bytes of the results."""

    def call_on_device(self, memory: bytes, offset: int, first: int, count: int) -> None:
        ...

    def source(self, arguments: memoryview) -> str:
        ...


# Asks the judge for so many seconds beyond its timeout.
Wait = Callable[[int], None]


def failure_text(error: BaseException) -> str:
    """One line, with the innermost place outside of installed packages."""
    if isinstance(error, Fault):
        return str(error)
    text = " ".join(f"raised {type(error).__name__}: {error}".split()).rstrip(":")[:LONGEST_MESSAGE]
    places = [
        f" ({os.path.basename(frame.f_code.co_filename)}:{line}, in {frame.f_code.co_name})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __package__
        and "-packages/" not in frame.f_code.co_filename
        and not frame.f_code.co_filename.startswith(("<frozen", os.path.dirname(os.__file__)))
    ]
    return text + "".join(places[-1:])


class Server:
    """Answers one judge's requests."""

    def __init__(
        self,
        requests: BinaryIO,
        replies: BinaryIO,
        select: Callable[[Selection, Wait], Function],
        names: Callable[[Wait], Sequence[str]] = lambda wait: (),
    ) -> None:
        self._requests = requests
        self._replies = replies
        self._select = select
        self._names = names
        self._functions: dict[Selection, Function] = {}
        self._function: Function
        self._libc = ctypes.CDLL(None)
        self._libc.shmat.restype = ctypes.c_ssize_t
        self._address = -1
        self._memory = memoryview(b"")
        # The last exception of a call.
        self.error: BaseException | None = None

    def run(self) -> None:
        """Returns when the requests end."""
        with contextlib.closing(self):
            while self.answer_one():
                pass

    def answer_one(self) -> bool:
        """False if the requests have ended."""
        head = self._requests.read(HEAD.size)
        if len(head) < HEAD.size:
            return False
        kind, count, _, _, size = HEAD.unpack(head)
        body = self._requests.read(size)
        try:
            reply = self._answer(kind, count, body)
        except Exception as error:
            self.error = error
            kind = error.kind if isinstance(error, Fault) else Kind.FAILED
            reply = failure_text(error).encode(errors="replace")
        self._send(kind, count, reply)
        return True

    def close(self) -> None:
        if self._address != -1:
            self._libc.shmdt(ctypes.c_void_p(self._address))

    def _send(self, kind: int, count: int, body: bytes = b"") -> None:
        self._replies.write(HEAD.pack(kind, count, 0, 0, len(body)) + body)
        self._replies.flush()

    def _wait(self, seconds: int) -> None:
        self._send(Kind.WAIT, seconds)

    def _answer(self, kind: int, count: int, body: bytes) -> bytes:
        if kind == Kind.SELECT:
            return self._describe(body.decode().split()).encode(errors="replace")
        if kind == Kind.NAMES:
            return "\n".join(self._names(self._wait)).encode(errors="replace")
        if kind == Kind.SOURCE:
            return self._function.source(memoryview(bytearray(body))).encode()
        results = self._call(kind, count, body)
        paths = b"".join(os.fsencode(path) + b"\0" for path in self._function.newly_used())
        while paths:
            end = paths.rindex(b"\0", 0, LONGEST_TEXT) + 1
            self._send(Kind.OPENED, 0, paths[:end])
            paths = paths[end:]
        return results

    def _call(self, kind: int, count: int, body: bytes) -> bytes:
        if kind == Kind.DEVICE_CALL:
            memory, offset, first = DEVICE_CALL.unpack(body)
            self._function.call_on_device(memory, offset, first, count)
        elif kind == Kind.SHARED_CALL:
            self._function.call(count, self._memory[SHARED_ARGUMENTS:], self._memory[SHARED_RESULTS:])
        else:
            results = memoryview(bytearray(MOST_RESULT_BYTES * count))
            return bytes(results[: self._function.call(count, memoryview(bytearray(body)), results)])
        return b""

    def _describe(self, words: Sequence[str]) -> str:
        name, arguments, results, c_name, segment = words[:5]
        selection = Selection(name, tuple(arguments.split(",")), tuple(results.split(",")), c_name)
        if selection not in self._functions:
            self._functions[selection] = self._select(selection, self._wait)
        self._function = self._functions[selection]
        if self._address == -1:
            self._address = self._libc.shmat(int(segment), None, 0)
        offers = list(self._function.offers)
        if self._address != -1:
            self._memory = memoryview((ctypes.c_char * SHARED_SIZE).from_address(self._address)).cast("B")
            offers.append("shared")
        fields = {**self._function.description, "offers": ",".join(offers)}
        return "".join(f"{key}={value}\n" for key, value in fields.items())
