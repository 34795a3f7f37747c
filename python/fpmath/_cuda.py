"""The judge's memory on the first CUDA device, reached through the driver."""

from __future__ import annotations

import contextlib
import ctypes
from typing import Any, Callable, Iterator

from ._protocol import Fault

LAZY_PEER_ACCESS = 1


class MemoryHandle(ctypes.Structure):
    _fields_ = [("opaque", ctypes.c_ubyte * 64)]


@contextlib.contextmanager
def judges_memory(handle: bytes) -> Iterator[Callable[[int, int, int], None]]:
    """Gives a function that writes there, within a `with` statement: the judge may free it between requests."""
    driver = ctypes.CDLL("libcuda.so.1")
    context, start = ctypes.c_void_p(), ctypes.c_uint64()

    def do(name: str, *arguments: Any) -> None:
        if status := getattr(driver, name)(*arguments):
            text = ctypes.c_char_p()
            driver.cuGetErrorString(status, ctypes.byref(text))
            raise Fault(f"failed in {name}: {(text.value or b'unknown error').decode()}")

    def write(offset: int, source: int, size: int) -> None:
        """Copies from a device address, after the work of all streams, and waits for that."""
        do("cuCtxSynchronize")
        do("cuMemcpyDtoD_v2", ctypes.c_uint64(start.value + offset), ctypes.c_uint64(source), ctypes.c_size_t(size))
        do("cuCtxSynchronize")

    with contextlib.ExitStack() as undo:
        # The frameworks use the primary context too.
        do("cuInit", 0)
        do("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        undo.callback(driver.cuDevicePrimaryCtxRelease_v2, 0)
        do("cuCtxPushCurrent_v2", context)
        undo.callback(driver.cuCtxPopCurrent_v2, ctypes.byref(ctypes.c_void_p()))
        do("cuIpcOpenMemHandle_v2", ctypes.byref(start), MemoryHandle.from_buffer_copy(handle), LAZY_PEER_ACCESS)
        undo.callback(driver.cuIpcCloseMemHandle, start)
        yield write
