"""As much of JAX as fpmath uses, on NumPy. Like JAX, it narrows 64-bit types unless they are enabled."""

import os
from types import SimpleNamespace

import numpy as np

__version__ = "mock"
Array = np.ndarray
settings = {"jax_enable_x64": os.environ.get("JAX_ENABLE_X64") == "1"}
config = SimpleNamespace(update=settings.__setitem__)


def canonicalize_dtype(dtype):
    return dtype if settings["jax_enable_x64"] or dtype.itemsize < 8 else np.dtype(dtype.kind + "4")


def device_put(values):
    array = np.asarray(values)
    return array.astype(canonicalize_dtype(array.dtype))


def devices():
    return [SimpleNamespace(platform="cpu")]


dtypes = SimpleNamespace(canonicalize_dtype=canonicalize_dtype)
