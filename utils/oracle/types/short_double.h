// Exact arithmetic on doubles that hold numbers of at most 24 bits, in the range of binary32. No
// subnormal double arises. Nothing calls the system's math library, which may be the subject, and
// all of it suits a vector's lane or a GPU's thread. dyadic.h has the same for any format.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/lane.h"
#include "fpmath/math/fp/mode.h"

namespace fpmath::inline oracle {

/// Whether its sign bit is set.
[[nodiscard]] FPMATH_LANE bool is_negative(double x) { return FPBits(x).is_negative(); }
[[nodiscard]] FPMATH_LANE bool is_zero(double x) { return x == 0; }
[[nodiscard]] FPMATH_LANE bool is_finite(double x) { return FPBits(x).is_finite(); }
[[nodiscard]] FPMATH_LANE bool is_infinite(double x) { return FPBits(x).is_inf(); }
[[nodiscard]] FPMATH_LANE bool is_nan(double x) { return FPBits(x).is_nan(); }
[[nodiscard]] FPMATH_LANE bool is_signaling(double x) { return FPBits(x).is_signaling_nan(); }
/// That of a zero is below every format's range.
[[nodiscard]] FPMATH_LANE int binade_of(double x) { return FPBits(x).biased_exponent() - 1023; }
/// Of a NaN from a format with this precision.
[[nodiscard]] FPMATH_LANE double payload_of(double x, int precision) {
  return static_cast<int>((FPBits(x).bits() & (FPBits<double>::quiet_mask - 1)) >>
                          (53 - precision));
}

[[nodiscard]] FPMATH_LANE double with_sign(double x, bool negative) {
  return FPBits<double>::from_bits(FPBits(x).magnitude() | std::uint64_t{negative} << 63).value();
}
[[nodiscard]] FPMATH_LANE double scaled(double x, int exponent) {
  return x * power_of_two(exponent);
}
/// By magnitude, in IEEE 754's total order: NaNs are the largest, and go by their fractions.
[[nodiscard]] FPMATH_LANE bool is_smaller(double a, double b) {
  return FPBits(a).magnitude() < FPBits(b).magnitude();
}

/// The sum, or else the odd one of its two neighbours.
[[nodiscard]] FPMATH_LANE double sum_to_odd(double a, double b) {
  const double sum = a + b;
  // Knuth's two-sum gives what was lost.
  const double part = sum - a;
  const double lost = (a - (sum - part)) + (b - part);
  const std::uint64_t toward_zero = FPBits(sum).bits() - (is_negative(lost) != is_negative(sum));
  return lost == 0 || !is_finite(sum) ? sum : FPBits<double>::from_bits(toward_zero | 1).value();
}

/// The root of a 24-bit number is a rounding boundary, or else more than 2^-53 from one.
[[nodiscard]] FPMATH_LANE double square_root(double x) {
  return x < 0 ? __builtin_nan("") : __builtin_sqrt(x);
}

/// |x| modulo `modulus`, for a finite `x` and a positive modulus.
[[nodiscard]] FPMATH_LANE double modulo(double x, double modulus) {
  if (is_smaller(x, modulus)) return with_sign(x, false);
  const std::uint64_t divisor = FPBits(modulus).significand() >> 29;
  std::uint64_t rest = FPBits(x).significand() >> 29;
  int shift = binade_of(x) - binade_of(modulus);
  do {
    const int step = shift < 39 ? shift : 39;
    rest = (rest << step) % divisor;
    shift -= step;
  } while (shift > 0);
  return scaled(static_cast<int>(rest), binade_of(modulus) - 23);
}

[[nodiscard]] FPMATH_LANE double to_integer(double x, Rounding rounding) {
  // Beside 2^52, the last bit is worth 1. Larger numbers are whole already.
  const double size = with_sign(x, false);
  const double shift = is_smaller(x, 0x1p52) ? 0x1p52 : 0;
  const double nearest = (size + shift) - shift;
  const bool is_outward = rounding == (is_negative(x) ? Rounding::down : Rounding::up);
  const double inward = is_smaller(size, nearest) ? -1 : 0;
  const double outward = is_smaller(nearest, size) ? 1 : 0;
  const double step = rounding == Rounding::nearest ? 0 : is_outward ? outward : inward;
  return with_sign(nearest + step, is_negative(x));
}

}  // namespace fpmath::inline oracle
