"""Where a worker finds its functions: in a framework, or in a file."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import os
import sys
import types
from typing import Any

from ._arrays import arrays_named
from ._environment import KeptEnvironment
from ._fitting import COMPILING_SECONDS, LOADING_SECONDS, fitting_kernel
from ._identity import LaterFiles, build_of, dependencies, noting_reads
from ._kernel import Kernel
from ._protocol import Fault, Lack, Selection, Wait, failure_text

# Only what means the same as in C: their `remainder` and `round` do not.
SAME = "ceil copysign cos cosh exp exp2 expm1 floor fmax fmin fmod hypot log log10 log1p log2 nextafter".split()
SAME += "reciprocal sin sinh sqrt tan tanh trunc".split()
INVERSES = {name: "arc" + name[1:] for name in "acos acosh asin asinh atan atan2 atanh".split()}
NUMPY = {**{name: name for name in [*SAME, "cbrt", "fabs", "rint"]}, **INVERSES, "pow": "power"}
ACTIVATIONS = "sigmoid silu softplus mish".split()
NAMES = {
    "numpy": {**NUMPY, "frexp": "frexp", "ldexp": "ldexp", "modf": "modf"},
    "torch": {
        **{name: name for name in [*SAME, *INVERSES, *"erf erfc erfinv lgamma pow rsqrt".split()]},
        **{name: "nn.functional." + name for name in [*ACTIVATIONS, "gelu"]},
        "fabs": "abs",
        "roundeven": "round",
        "sigmoid": "sigmoid",
        "gelu_tanh": "nn.functional.gelu",
    },
    "jax": {
        **{name: "numpy." + theirs for name, theirs in NUMPY.items()},
        **{name: "nn." + name for name in [*ACTIVATIONS, "gelu"]},
        **{name: "lax." + name for name in "erf erfc lgamma rsqrt".split()},
        "erfinv": "lax.erf_inv",
        "gelu_tanh": "nn.gelu",
    },
}
KEYWORDS: dict[tuple[str, str], dict[str, object]] = {
    ("torch", "gelu_tanh"): {"approximate": "tanh"},
    ("jax", "gelu"): {"approximate": False},
    ("jax", "gelu_tanh"): {"approximate": True},
}


def member(owner: Any, path: str) -> Any:
    """Such as `nn.functional.gelu`, or None."""
    for name in path.split("."):
        if not hasattr(owner, name) and hasattr(owner, "__path__") and name.isidentifier():
            try:
                importlib.import_module(f"{owner.__name__}.{name}")
            except ModuleNotFoundError:
                return None
        owner = getattr(owner, name, None)
    return owner


def framework_function(framework: str, selection: Selection, wait: Wait) -> Kernel:
    wait(LOADING_SECONDS)
    arrays = arrays_named(framework)
    name = selection.name.removesuffix("(x)")
    # An expression may have a dot too, but its C name has a colon.
    is_path = "." in name and ":" not in selection.c_name
    path = name.removeprefix(arrays.name + ".") if is_path else NAMES[arrays.name].get(name, "")
    function = member(arrays.module, path)
    if function is None:
        raise Lack("" if is_path else f"--symbol {arrays.name}.NAME names any of its functions")
    keywords = KEYWORDS.get((arrays.name, name), {})
    kernel = Kernel(functools.partial(function, **keywords), arrays, selection)
    symbol = f"{arrays.name}.{path}"
    wait(COMPILING_SECONDS)
    try:
        kernel.try_out()
    except Exception as error:
        raise Lack(f"{symbol} {failure_text(error)}") from error
    kernel.description.update(symbol=symbol, version=arrays.module.__version__, file=arrays.module.__path__[0])
    kernel.definition = f"f = lambda *x: {symbol}(*x, **{keywords})" if keywords else f"f = {symbol}"
    return kernel


@functools.lru_cache(maxsize=None)
def load(path: str) -> tuple[types.ModuleType, str, KeptEnvironment]:
    """As `python FILE` finds modules, but not as `__main__`. Also gives the build, and what that did to the modes."""
    # The file may be edited while its imports load.
    build = build_of(path)
    sys.path.insert(0, os.path.dirname(path))
    module = sys.modules["fpmath_subject"] = types.ModuleType("fpmath_subject")
    module.__file__ = path
    sys.argv = [path]
    loader = importlib.machinery.SourceFileLoader(module.__name__, path)
    try:
        with KeptEnvironment() as environment, noting_reads():
            exec(loader.source_to_code(loader.get_data(path), path), vars(module))
    except (Exception, SystemExit) as error:
        hint = f"; that was {sys.executable}, and --python names another" if isinstance(error, ImportError) else ""
        raise Fault(f"loading {os.path.basename(path)} {failure_text(error)}{hint}") from error
    return module, build, environment


def file_names(path: str, wait: Wait) -> list[str]:
    """Its public callables, but for classes."""
    wait(LOADING_SECONDS)
    return [
        name
        for name, value in vars(load(path)[0]).items()
        if callable(value) and not name.startswith("_") and not isinstance(value, type)
    ]


def file_function(path: str, framework: str, selection: Selection, wait: Wait) -> Kernel:
    wait(LOADING_SECONDS)
    module, build, loading = load(path)
    # `sqrt` stands for sqrtf, but not for f16sqrtf.
    narrows = selection.results[0] != selection.arguments[0] and "int" not in selection.results[0]
    wanted = [selection.c_name] if narrows else [selection.c_name, selection.name]
    names = [name for name in wanted if member(module, name) is not None]
    if not names:
        own = file_names(path, wait)
        raise Lack(f"--symbol takes one of {', '.join(own[:20])}" if own else "it defines no function")
    label = f"{names[0]} of {os.path.basename(path)}"
    kernel = fitting_kernel(member(module, names[0]), label, framework, selection, wait)
    wait(LOADING_SECONDS)
    kernel.environment = loading.left
    kernel.description.update(symbol=names[0], file=path, build=build, load_effect=loading.change)
    kernel.description.update({f"build of {name}": build for name, build in dependencies(path).items()})
    kernel.newly_used = LaterFiles().take
    first, dot, rest = names[0].partition(".")
    kernel.definition = (
        f"import runpy\nimport sys\nsys.path.insert(0, {os.path.dirname(path)!r})\n"
        f"f = runpy.run_path({path!r})[{first!r}]{dot}{rest}"
    )
    return kernel
