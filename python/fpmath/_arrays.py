"""Each framework's arrays, to and from the bytes of a column."""

from __future__ import annotations

import contextlib
import importlib
import platform
import sys
import warnings
from typing import Any, ContextManager, Iterator

from ._protocol import Fault, Lack, Unavailable

LONG_DOUBLE = "x87" if platform.machine() == "x86_64" else "binary128"
# The frameworks' name and the size of each of the protocol's types.
TYPES = {
    "binary16": ("float16", 2),
    "bfloat16": ("bfloat16", 2),
    "binary32": ("float32", 4),
    "binary64": ("float64", 8),
    LONG_DOUBLE: ("float128", 16),
    "e4m3": ("float8_e4m3fn", 1),
    "e5m2": ("float8_e5m2", 1),
    "e4m3fnuz": ("float8_e4m3fnuz", 1),
    "e5m2fnuz": ("float8_e5m2fnuz", 1),
    "e2m1": ("float4_e2m1fn", 1),
    **{f"{sign}int{bits}": (f"{sign}int{bits}", bits // 8) for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def imported(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise Fault(f"{sys.executable} cannot import {name} ({error}); --python names another interpreter") from error


@contextlib.contextmanager
def unshown_runtime_warnings() -> Iterator[None]:
    """An audit overflows on purpose. Only the printing is left out: `numpy.seterr` and the filters hold as they are."""
    show = warnings.showwarning

    def show_others(message: Any, category: type[Warning], *rest: Any, **named: Any) -> None:
        if category is not RuntimeWarning:
            show(message, category, *rest, **named)

    warnings.showwarning = show_others
    try:
        yield
    finally:
        warnings.showwarning = show


class Arrays:
    """NumPy's arrays, and what the others have in common with them."""

    name = "numpy"
    # Whether a function's first call may run a compiler.
    compiles = False

    def __init__(self) -> None:
        self.module = imported(self.name)
        self.target = "host"
        self.offers = ["vector"]

    def dtype(self, name: str) -> Any:
        if hasattr(self.module, name):
            return self.module.dtype(name)
        try:
            return self.module.dtype(getattr(importlib.import_module("ml_dtypes"), name))
        except (ImportError, AttributeError) as error:
            raise Unavailable(f"NumPy needs the package ml_dtypes for {name}") from error

    def calling(self) -> ContextManager[object]:
        return unshown_runtime_warnings()

    def read(self, column: memoryview, dtype: Any) -> Any:
        # A copy, since the function may keep its argument.
        return self.module.frombuffer(column, dtype).copy()

    def length_for(self, count: int) -> int:
        """The length of the arrays that `read` gives for so many numbers, which lie at the end."""
        return count

    def adopt(self, result: Any) -> Any:
        """The result as one of these arrays."""
        return self.module.asarray(result)

    def write(self, result: Any, column: memoryview) -> None:
        column[:] = self.module.ascontiguousarray(result).view("uint8")[-len(column):].data

    def source(self, column: memoryview, dtype: Any) -> tuple[str, str]:
        """The imports and the expression of an array."""
        home = "numpy" if hasattr(self.module, dtype.name) else "ml_dtypes"
        return f"import {home}\nimport numpy", f"numpy.frombuffer({bytes_source(column)}, {home}.{dtype.name})"

    def consecutive(self, first: int, count: int) -> Any:
        """On a GPU: binary32 numbers with the encodings from `first`, modulo 2^32."""
        raise NotImplementedError

    def on_device(self, result: Any) -> tuple[Any, int]:
        """On a GPU: the finished result in one piece, and its address."""
        raise NotImplementedError


def bytes_source(column: memoryview) -> str:
    return f"bytearray.fromhex('{column.hex()}')"


class TorchArrays(Arrays):
    name = "torch"
    compiles = True

    def __init__(self, device: str) -> None:
        super().__init__()
        self.device = device
        if device == "cpu":
            return
        cuda = self.module.cuda
        if not cuda.is_available():
            raise Fault(f"PyTorch {self.module.__version__} has no CUDA device")
        self.target = "{} (sm_{}{})".format(cuda.get_device_name(0), *cuda.get_device_capability(0))
        self.offers += ["alone"] if self.module.version.cuda is None else ["alone", "cuda"]

    def dtype(self, name: str) -> Any:
        if not hasattr(self.module, name):
            raise Lack(f"PyTorch has no {name}")
        return getattr(self.module, name)

    def calling(self) -> ContextManager[object]:
        return self.module.no_grad()

    def read(self, column: memoryview, dtype: Any) -> Any:
        return self.module.frombuffer(column, dtype=self.module.uint8).to(self.device, copy=True).view(dtype)

    def adopt(self, result: Any) -> Any:
        return self.module.as_tensor(result).detach()

    def write(self, result: Any, column: memoryview) -> None:
        torch = self.module
        torch.frombuffer(column, dtype=torch.uint8).view(result.dtype).copy_(result)

    def source(self, column: memoryview, dtype: Any) -> tuple[str, str]:
        return "import torch", f"torch.frombuffer({bytes_source(column)}, dtype={dtype}).to('{self.device}')"

    def consecutive(self, first: int, count: int) -> Any:
        torch = self.module
        steps = torch.arange(count, dtype=torch.int32, device=self.device)
        return steps.add_((first + 2**31) % 2**32 - 2**31).view(torch.float32)

    def on_device(self, result: Any) -> tuple[Any, int]:
        result = result.to(self.device).resolve_neg().contiguous()
        return result, result.data_ptr()


class JaxArrays(Arrays):
    name = "jax"
    compiles = True

    def __init__(self) -> None:
        super().__init__()
        self.host = Arrays()
        self.device = self.module.devices()[0]
        if self.device.platform == "cpu":
            # XLA's CPU code always runs so.
            self.offers.append("ftz-daz")
            return
        self.target = self.device.device_kind
        self.offers += ["alone", "cuda"] if "cuda" in self.device.client.platform_version.lower() else ["alone"]

    def dtype(self, name: str) -> Any:
        if name == "float128":
            raise Lack("JAX has no float128")
        dtype = self.host.dtype(name)
        if self.module.dtypes.canonicalize_dtype(dtype) != dtype:
            raise Unavailable(f"JAX has {name} only with jax_enable_x64")
        return dtype

    def calling(self) -> ContextManager[object]:
        return contextlib.nullcontext()

    def length_for(self, count: int) -> int:
        # JAX compiles a function again for each length, so there are only powers of two, and one less.
        whole = max(1024, 1 << (count - 1).bit_length())
        return whole if count == whole else whole - 1

    def read(self, column: memoryview, dtype: Any) -> Any:
        numbers = self.host.module.frombuffer(column, dtype)
        spare = self.length_for(len(numbers)) - len(numbers)
        return self.module.device_put(self.host.module.concatenate([numbers[:1].repeat(spare), numbers]))

    def adopt(self, result: Any) -> Any:
        return result if isinstance(result, self.module.Array) else self.host.adopt(result)

    def write(self, result: Any, column: memoryview) -> None:
        self.host.write(result, column)

    def source(self, column: memoryview, dtype: Any) -> tuple[str, str]:
        imports, array = self.host.source(column, dtype)
        wide = "\njax.config.update('jax_enable_x64', True)" if dtype.itemsize == 8 else ""
        return f"{imports}\nimport jax{wide}", f"jax.numpy.asarray({array})"

    def consecutive(self, first: int, count: int) -> Any:
        lax, numpy = self.module.lax, self.host.module
        steps = lax.iota(numpy.uint32, self.length_for(count))
        # The spare places repeat the first input.
        spare = self.length_for(count) - count
        encodings = lax.max(steps, numpy.uint32(spare)) + numpy.uint32((first - spare) % 2**32)
        return lax.bitcast_convert_type(encodings, numpy.float32)

    def on_device(self, result: Any) -> tuple[Any, int]:
        result = self.module.device_put(result, self.device).block_until_ready()
        return result, result.unsafe_buffer_pointer()


def arrays_named(framework: str) -> Arrays:
    if framework in ("torch", "torch:cuda"):
        return TorchArrays("cpu" if framework == "torch" else "cuda:0")
    if framework not in ("numpy", "jax"):
        raise Fault(f"unknown framework '{framework}'; there are numpy, torch, torch:cuda and jax")
    return JaxArrays() if framework == "jax" else Arrays()
