"""Numbers and their formats, in exact arithmetic."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

# A float stands only for a zero, an infinity or a NaN.
Number = Fraction | float
TWO = Fraction(2)
# An x87 encoding whose leading bit belies its exponent. It counts as a NaN.
INVALID = "invalid encoding"


def parse(word: str) -> Number:
    """A hex float, an integer, or the name of an infinity or a NaN."""
    if found := re.fullmatch(r"(-?)0x([0-9a-f]+)\.?([0-9a-f]*)p([-+]?\d+)", word):
        sign, whole, fraction, power = found.groups()
        return int(sign + whole + fraction, 16) * TWO ** (int(power) - 4 * len(fraction)) or float(sign + "0")
    if word.lstrip("-").isdigit():
        return Fraction(word) or 0.0
    return math.nan if word == INVALID else float(word.partition("(")[0].replace("snan", "nan"))


def text(x: Number) -> str:
    """Equal numbers have equal texts, and so have all NaNs."""
    sign = "-" if is_negative(x) else ""
    if isinstance(x, float):
        return f"{sign}0x0p+0" if x == 0 else str(x)
    digits = f"{int(abs(x) * TWO ** (112 - exponent(x))):x}"
    return f"{sign}0x{f'1.{digits[1:]}'.rstrip('0').rstrip('.')}p{exponent(x):+}"


def is_nan(x: Number) -> bool:
    return x != x


def magnitude(x: Number) -> Number:
    return -x if is_negative(x) else x


def is_infinite(x: Number) -> bool:
    return magnitude(x) == math.inf


def is_finite(x: Number) -> bool:
    return magnitude(x) < math.inf


def is_negative(x: Number) -> bool:
    return x < 0 if isinstance(x, Fraction) else math.copysign(1, x) < 0


def signed(x: Number, like: Number) -> Number:
    x = magnitude(x) or 0.0
    return -x if is_negative(like) else x


def exponent(x: Number) -> int:
    """The floor of log₂ |x|, for a denominator that is a power of two."""
    numerator, denominator = x.as_integer_ratio()
    return numerator.bit_length() - denominator.bit_length()


def to_integer(x: Fraction, rounding: str) -> int:
    if rounding == "away":
        return math.trunc(x + Fraction(1 if x > 0 else -1, 2))
    return {"nearest": round(x), "up": math.ceil(x), "down": math.floor(x), "zero": math.trunc(x)}[rounding]


@dataclass(frozen=True)
class Integer:
    c_type: str
    size: int
    dtype: str

    def encode(self, word: str) -> bytes:
        return (int(word) % 256**self.size).to_bytes(self.size, "little")

    def decode(self, data: bytes) -> str:
        return str(int.from_bytes(data[: self.size], "little", signed="unsigned" not in self.c_type))


@dataclass(frozen=True)
class Format:
    c_type: str
    size: int
    dtype: str
    suffix: str
    precision: int
    exponent_bits: int
    explicit_bit: bool = False

    @property
    def emax(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    @property
    def least_normal(self) -> Fraction:
        return TWO ** (1 - self.emax)

    @property
    def beyond(self) -> Fraction:
        """The power of two above the largest number."""
        return TWO ** (self.emax + 1)

    @property
    def fraction_bits(self) -> int:
        return self.precision - 1 + self.explicit_bit

    def ulp(self, x: Number) -> Fraction:
        return TWO ** (exponent(max(magnitude(x), self.least_normal)) - self.precision + 1)

    def unbounded(self, x: Fraction, rounding: str) -> Fraction:
        """Rounded as if nothing could overflow."""
        return to_integer(x / self.ulp(x), rounding) * self.ulp(x)

    def round(self, x: Number, rounding: str) -> Number:
        if isinstance(x, float):
            return x
        rounded = self.unbounded(x, rounding)
        if abs(rounded) < self.beyond:
            return signed(rounded, x)
        outward = rounding in ("nearest", "up" if x > 0 else "down")
        return signed(math.inf if outward else self.beyond - self.ulp(self.beyond / 2), x)

    def encode(self, word: str) -> bytes:
        x, leading = parse(word), 1 << self.precision - 1
        if is_finite(x):
            significand = int(abs(Fraction(x)) / self.ulp(x))
            field = exponent(x) + self.emax if significand >= leading else 0
        else:
            payload = int(word.partition("(")[2].rstrip(")") or "0", 16)
            nan = payload or leading >> 2 if "snan" in word else leading >> 1 | payload
            significand = leading | (0 if is_infinite(x) else nan)
            field = 2 * self.emax + 1
        top = word.startswith("-") << self.exponent_bits | field
        return (top << self.fraction_bits | significand % (1 << self.fraction_bits)).to_bytes(self.size, "little")

    def decode(self, data: bytes) -> str:
        """A NaN shows its sign, and its payload unless that is the one that `encode` gives."""
        top, significand = divmod(int.from_bytes(data[: self.size], "little"), 1 << self.fraction_bits)
        field, leading = top % (1 << self.exponent_bits), 1 << self.precision - 1
        if self.explicit_bit and (significand >= leading) != (field > 0):
            return INVALID
        x: Number = (significand | (leading if field else 0)) * TWO ** (max(field, 1) - self.emax) / leading
        sign = "-" * (top >> self.exponent_bits & 1)
        if field == 2 * self.emax + 1:
            quiet, payload = divmod(significand % leading, leading >> 1)
            usual = {(0, 0): "inf", (1, 0): "nan", (0, leading >> 2): "snan"}
            return sign + usual.get((quiet, payload), f"{'nan' if quiet else 'snan'}({payload:#x})")
        return sign + text(x or 0.0)


FORMATS = {
    "binary32": Format("float", 4, "float32", "f", 24, 8),
    "binary64": Format("double", 8, "float64", "", 53, 11),
    "x87": Format("long double", 16, "float128", "l", 64, 15, explicit_bit=True),
    "binary128": Format("_Float128", 16, "", "f128", 113, 15),
    "binary16": Format("_Float16", 2, "float16", "f16", 11, 5),
    # LLVM libc passes it as an integer.
    "bfloat16": Format("unsigned short", 2, "bfloat16", "bf16", 8, 8),
}
