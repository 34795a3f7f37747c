"""A callable from arrays to arrays, as a function of the batch protocol."""

from __future__ import annotations

import struct
import sys
from typing import Any, Callable, Sequence

from ._arrays import TYPES, Arrays
from ._cuda import judges_memory
from ._environment import KeptEnvironment
from ._protocol import Fault, Lack, Selection

TRIAL_LENGTH = 1024
# The inputs of one call on a device: 128 MiB for each of the function's arrays.
DEVICE_LENGTH = 1 << 25
# The last inputs of a request get a call of their own, so that two arrays fill no block or vector.
DEVICE_TAIL = 37


def columns_of(count: int, block: memoryview, types: Sequence[tuple[Any, int]]) -> list[memoryview]:
    columns = []
    for _, size in types:
        columns.append(block[: count * size])
        block = block[count * size :]
    return columns


class Kernel:
    def __init__(self, function: Callable[..., Any], arrays: Arrays, selection: Selection) -> None:
        for name in selection.arguments + selection.results:
            if name not in TYPES:
                raise Lack("no array has that type")
        self._function = function
        self.arrays = arrays
        self._arguments = [(arrays.dtype(TYPES[name][0]), TYPES[name][1]) for name in selection.arguments]
        self._results = [(arrays.dtype(TYPES[name][0]), TYPES[name][1]) for name in selection.results]
        self.offers = [*arrays.offers, "source"]
        self.description = {"version": f"with {arrays.name} {arrays.module.__version__}", "target": arrays.target}
        # The statements that make `f` in a reproducer.
        self.definition = "f = ...  # The callable that was audited."
        # The floating-point environment that importing its file left, if that is not the usual one.
        self.environment = b""
        self.newly_used: Callable[[], list[str]] = list

    def _compute(self, count: int, arguments: Sequence[Any]) -> list[Any]:
        with KeptEnvironment(self.environment) as environment, self.arrays.calling():
            returned = self._function(*arguments)
        if environment.change:
            raise Fault(f"{environment.change}, and does not restore that")
        results = list(returned) if isinstance(returned, tuple) else [returned]
        if len(results) != len(self._results):
            raise Fault(f"returned {len(results)} values, not {len(self._results)}")
        shape = (self.arrays.length_for(count),)
        for i, (dtype, _) in enumerate(self._results):
            if not hasattr(results[i], "shape"):
                raise Fault(f"returned {type(results[i]).__name__}, not an array")
            if any(kind.__name__ in ("MaskedArray", "MaskedTensor") for kind in type(results[i]).__mro__):
                raise Fault("returned a masked array, which may lack results")
            result = results[i] = self.arrays.adopt(results[i])
            if result.dtype != dtype:
                raise Fault(f"returned an array of {result.dtype}, not {dtype}")
            if tuple(result.shape) != shape:
                raise Fault(f"returned an array of shape {tuple(result.shape)}, not {shape}")
        return results

    def call(self, count: int, arguments: memoryview, results: memoryview) -> int:
        columns = columns_of(count, arguments, self._arguments)
        inputs = [self.arrays.read(column, dtype) for column, (dtype, _) in zip(columns, self._arguments)]
        columns = columns_of(count, results, self._results)
        for result, column in zip(self._compute(count, inputs), columns):
            self.arrays.write(result, column)
        return sum(map(len, columns))

    def call_on_device(self, memory: bytes, offset: int, first: int, count: int) -> None:
        body = max(count - DEVICE_TAIL, 0)
        starts = [*range(0, body, DEVICE_LENGTH), body]
        with judges_memory(memory) as write:
            for done, end in zip(starts, [*starts[1:], count]):
                length = end - done
                (result,) = self._compute(length, [self.arrays.consecutive(first + done, length)])
                result, address = self.arrays.on_device(result)
                spare = self.arrays.length_for(length) - length
                write(offset + 4 * done, address + 4 * spare, 4 * length)

    def source(self, arguments: memoryview) -> str:
        columns = columns_of(1, arguments, self._arguments)
        sources = [self.arrays.source(column, dtype) for column, (dtype, _) in zip(columns, self._arguments)]
        imports = dict.fromkeys(line for lines, _ in sources for line in lines.splitlines())
        call = f"result = f({', '.join(array for _, array in sources)})"
        shown = "float(result[0]).hex()" if len(self._results) == 1 else "[float(one[0]).hex() for one in result]"
        return "\n".join([f"# Run with {sys.executable}", *imports, self.definition, call, f"print({shown})\n"])

    def try_out(self) -> None:
        """Calls it once, on ordinary numbers: 0x3f in the top byte is from 0.008 to 2 in every format."""
        columns = [struct.pack(f"{size - 1}xB", 0x3F) * TRIAL_LENGTH for _, size in self._arguments]
        self.call(TRIAL_LENGTH, memoryview(bytearray().join(columns)), memoryview(bytearray(32 * TRIAL_LENGTH)))
