"""Exact results, from plain calls of MPFR and MPC, or from C's definition where those have no such function."""

import ctypes
import functools
import math
import re
from collections.abc import Callable
from fractions import Fraction

from formats import TWO, Format, Number, exponent, is_finite, is_nan, is_negative, parse, signed, text, to_integer
from operations import Operation

PRECISION = 192
# Far outside every format.
FAR = 1 << 16
MPFR_SIZE = 32
MODES = ["nearest", "zero", "up", "down"]
# MPFR's names, where they are not C's.
NAMES = {
    "tgamma": "gamma", "gamma": "lgamma", "lgamma_r": "lgamma", "rsqrt": "rec_sqrt", "logp1": "log1p",
    "pown": "pow_si", "rootn": "rootn_si", "compoundn": "compound_si", "fdim": "dim", "fabs": "abs",
    "drem": "remainder", "ldexp": "mul_2si", "scalbn": "mul_2si", "scalbln": "mul_2si", "fmax": "max", "fmin": "min",
    "ceil": "rint_ceil", "floor": "rint_floor", "trunc": "rint_trunc", "round": "rint_round",
    "roundeven": "rint_roundeven", "nearbyint": "rint", "lrint": "rint", "llrint": "rint", "lround": "rint_round",
    "llround": "rint_round", "canonicalize": "set", "cabs": "hypot",
}  # fmt: skip


@functools.cache
def library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(name)


def mpfr(name: str, *arguments: object) -> int:
    return getattr(library("libmpfr.so.6"), f"mpfr_{name}")(*arguments)


class Reals:
    """Consecutive mpfr_t. Two are an mpc_t."""

    def __init__(self, *values: Number) -> None:
        self.memory = ctypes.create_string_buffer(MPFR_SIZE * len(values))
        self.at = [ctypes.byref(self.memory, MPFR_SIZE * i) for i in range(len(values))]
        for place, value in zip(self.at, values):
            mpfr("init2", place, ctypes.c_long(PRECISION))
            mpfr("set_str", place, text(value).encode(), 0, 0)

    def __enter__(self) -> "Reals":
        return self

    def __exit__(self, *_: object) -> None:
        for place in self.at:
            mpfr("clear", place)

    def get(self, index: int, excess: int) -> Number:
        """A number that rounds as the exact one does. `excess` has the sign of MPFR's rounding error."""
        buffer = ctypes.create_string_buffer(PRECISION)
        mpfr("snprintf", buffer, ctypes.c_size_t(PRECISION), b"%Ra", self.at[index])
        word = re.sub("(?<=p).*", lambda power: str(max(-FAR, min(FAR, int(power[0])))), buffer.value.decode())
        x = parse(word)
        if excess == 0 or is_nan(x):
            return x
        if isinstance(x, float):
            return signed(TWO ** (FAR if x else -FAR), x)
        return x - signed(x, float(excess)) / 2 ** (PRECISION + 8)


def real(base: str, x: list[Number], rounding: str, integers: tuple[int, ...] = ()) -> Number:
    """`integers` are the places of those arguments."""
    name = NAMES.get(base, base)
    with Reals(0.0, *x) as reals:
        passed = [ctypes.c_long(int(x[i])) if i in integers else place for i, place in enumerate(reals.at[1:])]
        sign = [ctypes.byref(ctypes.c_int())] if name == "lgamma" else []
        excess = mpfr(name, reals.at[0], *sign, *passed, MODES.index(rounding))
        return reals.get(0, 0 if name == "rint" else excess)


def complex_parts(base: str, x: list[Number]) -> list[Number]:
    with Reals(0.0, 0.0, *x) as reals:
        excess = getattr(library("libmpc.so.3"), "mpc_" + re.sub("^c(?!onj)", "", base))(*reals.at[::2], 0)
        return [reals.get(i, [0, 1, -1][excess >> 2 * i & 3]) for i in (0, 1)]


def neighbour(format: Format, x: Number, toward: Number) -> Number:
    if is_nan(x) or is_nan(toward) or x == toward:
        return x if is_nan(x) else toward
    start = Fraction(x if is_finite(x) else signed(format.beyond, x))
    step = TWO**-FAR if toward > x else -(TWO**-FAR)
    return format.round(start + step, "up" if toward > x else "down")


def logb(x: Number) -> Number:
    return Fraction(exponent(x)) or 0.0 if isinstance(x, Fraction) else abs(x) if x else -math.inf


def scaled(x: Number, above: int) -> Number:
    return x / TWO ** (exponent(x) + above) if isinstance(x, Fraction) else x


def from_fp(base: str, x: Number, direction: Number, width: Number) -> Number:
    if not is_finite(x) or not width:
        return math.nan
    n = to_integer(Fraction(x), ["up", "down", "zero", "away", "nearest"][min(int(direction), 4)])
    low = 0 if base.startswith("u") else -(1 << int(width) - 1)
    return signed(Fraction(n), x) if low <= n < low + (1 << int(width)) else math.nan


def choose(base: str, x: list[Number]) -> Number:
    numbers = [one for one in x if not is_nan(one)]
    if len(numbers) < (2 if "imum" in base and not base.endswith("_num") else 1):
        return math.nan
    numbers.sort(key=lambda one: (abs(one) if "mag" in base else 0, one, not is_negative(one)))
    return numbers[-1 if "max" in base else 0]


def quotient(x: Number, y: Number) -> Number:
    """Its sign and three low bits."""
    n = round(x / y) if isinstance(x, Fraction) and isinstance(y, Fraction) else 0
    return signed(Fraction(abs(n) % 8), Fraction(n))


def gamma_sign(x: Number) -> Number:
    gamma = real("tgamma", [x], "nearest")
    return math.nan if is_nan(gamma) else signed(Fraction(1), gamma)


def exact(operation: Operation, x: list[Number], rounding: str) -> list[Number]:
    """Each result. A NaN in place of an integer means that none is right."""
    base, format = operation.base, operation.format
    defined: dict[str, Callable[[], list[Number]]] = {
        "nextafter|nexttoward": lambda: [neighbour(format, x[0], x[1])],
        "nextup|nextdown": lambda: [neighbour(format, x[0], math.inf if base == "nextup" else -math.inf)],
        "i?logb|llogb": lambda: [logb(x[0])],
        "significand": lambda: [scaled(x[0], 0)],
        "frexp": lambda: [scaled(x[0], 1), logb(2 * x[0]) if isinstance(x[0], Fraction) else 0.0],
        "u?fromfpx?": lambda: [from_fp(base, *x)],
        "copysign": lambda: [signed(x[0], x[1])],
        "fm(ax|in).*": lambda: [choose(base, x)],
        "remquo": lambda: [real("remainder", x, rounding), quotient(*x)],
        "lgamma_r": lambda: [real(base, x, rounding), gamma_sign(x[0])],
        "modf": lambda: [real("frac", x, rounding), real("trunc", x, rounding)],
        "sincos(pi)?": lambda: [real(part + base[6:], x, rounding) for part in ("sin", "cos")],
        "canonicalize": lambda: [0.0, x[0]],
        "iscanonical": lambda: [Fraction(1)],
        "carg": lambda: [real("atan2", x[::-1], rounding)],
        # MPFR gives +inf for -0.
        "rsqrt": lambda: [signed(math.inf, x[0]) if x[0] == 0 else real(base, x, rounding)],
    }
    for names, compute in defined.items():
        if re.fullmatch(names, base):
            return compute()
    if operation.returned and operation.returned.parts == 2:
        return complex_parts(base, x)
    integers = tuple(i for i, type in enumerate(operation.arguments) if not isinstance(type, Format))
    return [real(base, x, rounding, integers)]
