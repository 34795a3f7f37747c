"""The libraries, and what their documents promise. docs/results/accuracy.md names the documents."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from formats import Number, is_finite, magnitude
from operations import Operation

LARGE_ERROR = 1000
CORRECT = 0.5
# The operations whose every result IEEE 754 or C defines.
EXACT = re.compile(
    r"sqrt|fma|add|sub|mul|div|fmod|remainder|drem|remquo|ceil|floor|trunc|l*round(even)?|l*rint|nearbyint|u?fromfpx?"
    r"|frexp|modf|ldexp|scalb(l?n)?|[il]?logb|significand|next.*|fdim|totalorder(mag)?|fm(ax|in).*|fabs|copysign"
    r"|[gs]etpayload.*|canonicalize|is.*|finite|creal|cimag|conj|cproj"
)


@dataclass(frozen=True)
class Promise:
    """An error of at most `ulp` or `absolute`, for the C names that match, where `applies` holds of the arguments."""

    names: str
    ulp: float
    applies: Callable[[list[Number]], bool] = lambda x: True
    absolute: float = 0
    may_overflow: bool = False
    # The first release that promises it.
    since: tuple[int, ...] = ()


@dataclass(frozen=True)
class Library:
    """Of its promises, the first that applies holds. An infinite error means that any result is allowed."""

    spec: str
    promises: tuple[Promise, ...] = ()
    # How `--errno` judges it. None if it promises neither errno nor flags.
    errno: str | None = None
    may_flush: bool = False
    on_gpu: bool = False
    # Its sweeps take several times as long as the others'.
    is_slow: bool = False
    # fpmath does not know it by name.
    needs_path: bool = False

    @property
    def has_exceptions(self) -> bool:
        return self.may_flush or any(promise.ulp == math.inf for promise in self.promises)

    def promises_for(self, name: str, operation: Operation) -> list[Promise]:
        default = Promise("", CORRECT if EXACT.fullmatch(operation.base) else LARGE_ERROR)
        return [*(promise for promise in self.promises if re.fullmatch(promise.names, name)), default]

    def least_bound(self, name: str, operation: Operation) -> float:
        """No smaller error in ULPs is looked into."""
        return min(promise.ulp for promise in self.promises_for(name, operation) if promise.ulp)


def beyond(limit: float) -> Callable[[list[Number]], bool]:
    return lambda x: is_finite(x[0]) and magnitude(x[0]) > limit


def glibc_promises() -> list[Promise]:
    """The functions that NEWS calls correctly rounded."""
    added = {
        (2, 41): "(exp(10|2)?m1|log(10|1p|2p1|10p1)|cbrt|erfc?|[lt]gamma|tan|a(sin|cos|tan)h?|atan2|(sin|cos|tan)h)f",
        (2, 42): "(a?(sin|cos|tan)|atan2)pif",
        (2, 43): "a(sin|cos|tan)h|erfc?|[lt]gamma",
        (2, 44): "(sin|cos|tan)h",
    }
    return [Promise(names, CORRECT, since=since) for since, names in added.items()]


def sleef_promises(f: str) -> list[Promise]:
    """`f` is the format's suffix."""

    def either(double: float, single: float) -> float:
        return single if f else double

    def has_huge_sum(x: list[Number]) -> bool:
        return all(map(is_finite, x)) and abs(Fraction(x[0]) * Fraction(x[1]) + Fraction(x[2])) > either(1e300, 1e33)

    tiny, ratio = either(2.0**-1022, 2.0**-126), int(either(1e300, 1e38))
    promises = [
        Promise("(sin|cos|sincos)pi", math.inf, beyond(either(1e9, 1e7))),
        Promise("(sin|cos|sincos)pi", 0.506, absolute=tiny),
        Promise("fmod|remainder", math.inf, lambda x: 0 < ratio * magnitude(x[1]) <= magnitude(x[0]) < math.inf),
        Promise("sinh|cosh", 1, beyond(either(709, 88.5)), may_overflow=True),
        Promise("a(sin|cos)h", either(1, 1.001), beyond(either(1.34e154, 1.84e19)), may_overflow=True),
        Promise("a(sin|cos)h", either(1, 1.001)),
        Promise("a?tanh", either(1, 1.0001)),
        Promise("lgamma", 1, lambda x: x[0] > either(2e305, 4e36), may_overflow=True),
        Promise("lgamma", 1, lambda x: x[0] < 0, absolute=either(1e-15, 1e-8)),
        Promise("erfc", either(2.5, 1.5), lambda x: x[0] >= 26.2, absolute=tiny),
        Promise("erfc", 1.5, absolute=tiny),
        Promise("atan2", 1, absolute=tiny),
        Promise("exp10", 1.09),
        Promise("sqrt|hypot", 0.5001),
        Promise("fma", either(CORRECT, 0.50001), has_huge_sum, may_overflow=True),
        Promise("fma", either(CORRECT, 0.50001), absolute=either(0, tiny)),
        Promise("a?(sin|cos|tan)|sincos|sinh|cosh|pow|log(2|10|1p)?|exp(2|m1)?|cbrt|erf|[lt]gamma", 1),
    ]
    return [replace(promise, names=f"({promise.names}){f}") for promise in promises]


def cuda_promises() -> list[Promise]:
    promises = [
        Promise("lgammaf", math.inf, lambda x: -10.001 <= x[0] <= -2.264),
        Promise("lgamma", math.inf, lambda x: -23.0001 <= x[0] <= -2.2637),
        Promise("[jy][01]f", 0, lambda x: magnitude(x[0]) >= 8, absolute=2.2e-6),
        Promise("[jy][01]", 0, lambda x: magnitude(x[0]) >= 8, absolute=5e-12),
        Promise("ynf", LARGE_ERROR, absolute=2.2e-6),
        Promise("yn", LARGE_ERROR, lambda x: magnitude(x[1]) > 1.5 * x[0], absolute=5e-12),
        Promise("jnf?|yn", math.inf),
    ]
    profile = Path(__file__).resolve().parents[2] / "utils/audit/profiles/cuda.txt"
    # The guide counts from the correct result, which is up to half an ULP from the exact one.
    bounds = re.findall(r"^(\w+) +(\d+)", profile.read_text(), re.MULTILINE)
    return promises + [Promise(name, int(steps) + CORRECT) for name, steps in bounds]


LIBRARIES = [
    Library("glibc", tuple(glibc_promises()), errno="required"),
    Library("musl", errno="ignored"),
    Library("openlibm", errno="ignored", needs_path=True),
    Library("llvm-libc", (Promise("atan|atan2|atan2f128|pow", 1), Promise(".*", CORRECT)), errno="required"),
    Library("sleef:avx2", (*sleef_promises(""), *sleef_promises("f"))),
    Library("libmvec:avx2"),
    Library("cuda", tuple(cuda_promises()), on_gpu=True),
    Library("python:numpy"),
    Library("python:torch"),
    Library("python:torch:cuda", on_gpu=True),
    Library("python:jax", may_flush=True, is_slow=True),
]


def release(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


@functools.cache
def library_named(spec: str, version: str = "") -> Library:
    """With the promises of that version. Any other is taken for a C library that may or may not set errno."""
    library = next((library for library in LIBRARIES if library.spec == spec), Library(spec, errno="auto"))
    return replace(library, promises=tuple(one for one in library.promises if one.since <= release(version)))
