#!/usr/bin/env python3
"""Prints expf_constants.h, or with --check FILE compares FILE with it."""

import argparse
import math
import struct
import sys
from collections.abc import Callable
from decimal import Decimal, getcontext
from pathlib import Path

getcontext().prec = 60
LN2 = Decimal(2).ln()
Function = Callable[[Decimal], Decimal]


def binary32(x: Decimal) -> float:
    return struct.unpack("f", struct.pack("f", float(x)))[0]


def encoding(x: float) -> int:
    return struct.unpack("I", struct.pack("f", x))[0]


def high_word(x: float) -> float:
    """x rounded to 21 bits, which a GPU's instruction can hold."""
    fraction, exponent = math.frexp(x)
    return math.ldexp(round(fraction * 2**21), exponent - 21)


def magnitude_below(x: Decimal) -> str:
    """The encoding of the largest binary32 number below the positive x."""
    nearest = binary32(x)
    return f"{encoding(nearest) - (Decimal(nearest) >= x):#010x}"


def literal(x: float, suffix: str = "") -> str:
    digits, exponent = x.hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{suffix}"


def horner(coefficients: list[float], x: Decimal) -> Decimal:
    total = Decimal(0)
    for coefficient in reversed(coefficients):
        total = total * x + Decimal(coefficient)
    return total


def interpolate(f: Function, radius: Decimal, degree: int) -> list[Decimal]:
    """The coefficients, constant first, that match f at Chebyshev's nodes in [-radius, radius]."""
    angles = ((2 * i + 1) * math.pi / (2 * degree + 2) for i in range(degree + 1))
    nodes = [radius * Decimal(f"{math.cos(angle):.9f}") for angle in angles]
    differences = [f(node) for node in nodes]
    for order in range(1, degree + 1):
        for i in range(degree, order - 1, -1):
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order])
    result: list[Decimal] = []
    for node, difference in reversed(list(zip(nodes, differences))):
        result = [a - node * b for a, b in zip([difference, *result], [*result, Decimal(0)])]
    return result


def error_exponent(approximation: Function, steps: int, radius: Decimal) -> str:
    """log2 of the largest relative error against 2^(r/steps) at 2,001 even steps, rounded up."""
    points = (radius * i / 1000 for i in range(-1000, 1001))
    worst = max(abs(approximation(x) / (x * LN2 / steps).exp() - 1) for x in points)
    return f"{math.ceil(10 * math.log2(worst)) / 10}"


def array(kind: str, name: str, items: list[str], per_line: int = 4) -> str:
    lines = (", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line))
    body = "".join(f"    {line},\n" for line in lines)
    return f"inline constexpr std::array<{kind}, {len(items)}> {name}{{\n{body}}};"


def exp2_polynomial(name: str, steps: int, radius: str, degree: int) -> str:
    def f(r: Decimal) -> Decimal:
        return (r * LN2 / steps).exp()

    coefficients = [float(c) for c in interpolate(f, Decimal(radius), degree)]
    error = error_exponent(lambda r: horner(coefficients, r), steps, Decimal(radius))
    power = "r" if steps == 1 else f"(r/{steps})"
    comment = f"/// 2^{power} for |r| <= {radius}, with a relative error of 2^{error}."
    return comment + "\n" + array("double", name, [literal(c) for c in coefficients])


def roots(coefficients: list[Decimal]) -> list[complex]:
    """All roots of a polynomial, by Durand and Kerner's iteration."""
    monic = [float(c / coefficients[-1]) for c in coefficients]
    found = [10 * (0.4 + 0.9j) ** i for i in range(len(monic) - 1)]
    for _ in range(200):
        for i, z in enumerate(found):
            value = sum((c * z**n for n, c in enumerate(monic)), 0j)
            for other in found[:i] + found[i + 1 :]:
                value /= z - other
            found[i] -= value
    return found


def exp2_factors(radius: str) -> str:
    """Splits the interpolant of degree 9 to (2^r - 1) / r into a quartic and a quintic."""

    def quotient(r: Decimal) -> Decimal:
        return ((r * LN2).exp() - 1) / r

    upper = [z for z in roots(interpolate(quotient, Decimal(radius), 9)) if z.imag > 1]
    pairs = sorted(upper, key=lambda z: z.real)[::2]
    (a, b), (c, d) = ((-2 * (1 / z).real, abs(z) ** -2) for z in pairs)
    # The quintic takes up what the rounding loses.
    quartic = [high_word(x) for x in (1, a + c, b + a * c + d, a * d + b * c, b * d)]
    fitted = interpolate(lambda r: quotient(r) / horner(quartic, r), Decimal(radius), 5)
    quintic = [float(x) for x in fitted]
    error = error_exponent(
        lambda r: 1 + r * horner(quartic, r) * horner(quintic, r), 1, Decimal(radius)
    )
    return f"""\
/// 2^r = 1 + r quartic(r) quintic(r) for |r| <= {radius}, with a relative error of 2^{error}.
{array("double", "exp2_quartic", [literal(x) for x in quartic])}
{array("double", "exp2_quintic", [literal(x) for x in quintic])}"""


def scalar_table() -> str:
    powers = (float((j * LN2 / 256).exp()) for j in range(256))
    encodings = (struct.unpack("Q", struct.pack("d", power))[0] for power in powers)
    entries = [f"{bits - (j << 44):#x}" for j, bits in enumerate(encodings)]
    return array("std::uint64_t", "exp2_table", entries)


def split_tables() -> str:
    powers = [(j * LN2 / 32).exp() for j in range(32)]
    high = [literal(binary32(power), "F") for power in powers]
    low = [literal(binary32(power / Decimal(binary32(power)) - 1), "F") for power in powers]
    return array("float", "exp2_high", high) + "\n" + array("float", "exp2_low", low)


def device_table() -> str:
    powers = [(j * LN2 / 128).exp() for j in range(128)]
    entries = []
    for j, power in enumerate(powers):
        high = binary32(power)
        low = binary32(power / Decimal(high) - 1)
        entries.append(f"{encoding(low) << 32 | encoding(high) - (j << 16):#018x}")
    return array("std::uint64_t", "exp2_pairs", entries)


def header() -> str:
    ln2_bits = int(LN2 * 2**96)
    factorials = [f"{round(Decimal(2**62) / math.factorial(n)):#018x}" for n in range(1, 16)]
    return f"""\
// Written by expf_constants.py: change that, then `math/expf_constants.py > math/expf_constants.h`.
// Polynomials interpolate at Chebyshev's nodes, and list the constant term first.
#pragma once

#include <array>
#include <cstdint>

// clang-format off
namespace fpmath::expf_detail {{

/// The encodings of the largest |x| with exp(x) < 2^128, exp(-x) > 2^-149 and exp(-x) > 2^-150.
inline constexpr std::int32_t last_finite = {magnitude_below(128 * LN2)};
inline constexpr std::int32_t last_above_min_subnormal = {magnitude_below(149 * LN2)};
inline constexpr std::int32_t last_above_half_min_subnormal = {magnitude_below(150 * LN2)};
/// The encoding of the largest x with exp(-x) > 2^-126.
inline constexpr std::int32_t last_above_min_normal = {magnitude_below(126 * LN2)};

inline constexpr double log2_e = {literal(float(1 / LN2))};

/// The first 64 bits of ln 2, and the next 32.
inline constexpr std::uint64_t ln2_high = {ln2_bits >> 32:#x};
inline constexpr std::int64_t ln2_low = {ln2_bits % 2**32:#x};

/// 2^62 / n! for n = 1 to 15.
{array("std::int64_t", "inverse_factorials", factorials)}

{exp2_factors("0.5001")}

{exp2_polynomial("exp2_wide", 1, "0.5001", 8)}

{exp2_polynomial("exp2_narrow", 256, "1", 3)}

/// ln 2 as the sum of two binary32 numbers.
inline constexpr float ln2_head = {literal(binary32(LN2), "F")};
inline constexpr float ln2_tail = {literal(binary32(LN2 - Decimal(binary32(LN2))), "F")};

/// 2^(j/32) = exp2_high[j] (1 + exp2_low[j]).
{split_tables()}

/// 2^(j/128) = P (1 + d). The high word encodes d. The low word is the encoding of P, less j << 16:
/// adding k << 16 to that of entry k mod 128 scales P to be near 2^(k/128).
{device_table()}

/// The encoding of 2^(j/256), less j << 44: adding k << 44 to entry k mod 256 gives 2^(k/256).
{scalar_table()}

}}  // namespace fpmath::expf_detail
// clang-format on
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", type=Path, metavar="FILE")
    checked = parser.parse_args().check
    if checked is None:
        print(header(), end="")
    elif checked.read_text() != header():
        sys.exit(f"{checked} is not what {parser.prog} prints")


if __name__ == "__main__":
    main()
