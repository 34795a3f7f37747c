"""Runs the fpmath command, and answers its calls in this process, so that nothing is pickled."""

from __future__ import annotations

import contextlib
import os
import selectors
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Sequence

from ._fitting import fitting_kernel
from ._protocol import Function, Selection, Server, Wait
from ._report import Error
from ._worker import CALLER, short_address


def find_command() -> str:
    """That of $FPMATH, or of the installation or checkout that holds this package, or on PATH."""
    folders = Path(__file__).resolve().parents
    beside = [str(folders[up] / path) for up, path in [(4, "bin/fpmath"), (2, "build/bin/fpmath")] if up < len(folders)]
    places = [os.environ["FPMATH"]] if os.environ.get("FPMATH") else [*beside, "fpmath"]
    for place in places:
        if found := shutil.which(place):
            return found
    raise Error(f"cannot find the command {places[-1]}: put it on PATH, or set FPMATH to its path")


@dataclass
class Outcome:
    status: int
    output: str
    messages: str
    # The callable's last exception.
    error: BaseException | None


class Connection:
    """A worker that has handed its two pipes to this process, and waits until they are done with."""

    def __init__(self, worker: socket.socket, pipes: list[int], select: Callable[[Selection, Wait], Function]) -> None:
        self._held = contextlib.ExitStack()
        self._held.enter_context(worker)
        self.requests = self._held.enter_context(open(pipes[0], "rb"))
        self.server = Server(self.requests, self._held.enter_context(open(pipes[1], "wb")), select)
        self._held.callback(self.server.close)

    def answer_one(self) -> bool:
        # The judge kills a worker that it takes for hung, which breaks its pipe.
        with contextlib.suppress(BrokenPipeError):
            return self.server.answer_one()
        return False

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._held.close()


def serve_until_exit(
    process: subprocess.Popen[bytes], listener: socket.socket, select: Callable[[Selection, Wait], Function]
) -> BaseException | None:
    """Answers whichever worker asks, since `diff` has one for each subject."""
    error = None
    with selectors.DefaultSelector() as waiting, contextlib.ExitStack() as connections:
        waiting.register(listener, selectors.EVENT_READ)
        while process.poll() is None:
            for ready, _ in waiting.select(0.05):
                if ready.data is None:
                    worker = listener.accept()[0]
                    if pipes := socket.recv_fds(worker, 1, 2)[1]:
                        connection = connections.enter_context(contextlib.closing(Connection(worker, pipes, select)))
                        waiting.register(connection.requests, selectors.EVENT_READ, connection)
                    else:
                        worker.close()
                    continue
                goes_on = ready.data.answer_one()
                error, ready.data.server.error = ready.data.server.error or error, None
                if not goes_on:
                    waiting.unregister(ready.fileobj)
                    ready.data.close()
    return error


def run(arguments: Sequence[str], functions: Sequence[Callable[..., Any]], framework: str) -> Outcome:
    """`functions` are the library `python:caller`, and run in the calling thread. The second has the symbol `new`."""

    def select(selection: Selection, wait: Wait) -> Function:
        function = functions[-1 if selection.name == "new" else 0]
        name = getattr(function, "__name__", type(function).__name__)
        kernel = fitting_kernel(function, name, framework, selection, wait)
        kernel.description["symbol"] = name
        kernel.offers.append("alone")
        return kernel

    with tempfile.TemporaryDirectory(prefix="fpmath-") as folder, socket.socket(socket.AF_UNIX) as listener:
        address, output, messages = (Path(folder, name) for name in ("socket", "output", "messages"))
        with short_address(str(address)) as short:
            listener.bind(short)
        listener.listen()
        environment = {"FPMATH_PYTHON": sys.executable, **os.environ, CALLER: str(address)}
        with output.open("wb") as out, messages.open("wb") as err:
            process = subprocess.Popen(
                [find_command(), *arguments], stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment
            )
        try:
            error = serve_until_exit(process, listener, select)
        finally:
            process.kill()
            process.wait()
        return Outcome(process.returncode, output.read_text("utf-8"), messages.read_text("utf-8", "replace"), error)
