// An exact value as seen from a format, with the one definition of rounding and of ULP error
// that the CPU and the GPU share.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/mode.h"

namespace fpmath::inline oracle {

inline constexpr double infinite_error = __builtin_huge_val();

/// Exact up to 2^53, and within two roundings beyond. The compiler's own conversion of 128 bits is
/// a slow call.
template <typename Whole>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double as_double(Whole n) {
  const auto low = static_cast<std::int64_t>(n);
  if (low == n) return static_cast<double>(low);
  const auto high = static_cast<std::int64_t>(Int128{n} >> 63);
  return static_cast<double>(high) * 0x1p63 + static_cast<double>(low & INT64_MAX);
}

/// A finite value is ±(halves / 2 + offset) * 2^exponent, where 2^exponent is its ULP in `F`.
/// Every rounding boundary is a whole number of halves, so `halves` and the sign of `offset`
/// decide all rounding modes, and the size of `offset` affects only the error's figure.
template <Format F>
struct Reference {
  using Traits = FormatTraits<F>;
  using Halves = std::conditional_t<(Traits::precision > 53), Int128, std::int64_t>;
  enum class Kind { finite, infinite, nan };

  /// The halves in the smallest normal number, and in the start of every other binade.
  static constexpr Halves binade_start = Halves{1} << Traits::precision;

  Kind kind = Kind::finite;
  bool negative = false;
  int exponent = Traits::min_ulp_exponent;
  Halves halves = 0;
  /// In [-1/4, 1/4].
  double offset = 0;

  /// The whole half ULPs in the absolute value.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Halves whole_halves() const {
    return offset < 0 ? halves - 1 : halves;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_inexact() const {
    return kind == Kind::finite && (offset != 0 || halves % 2 != 0);
  }
  /// Nonzero and below the smallest normal number, before rounding.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_tiny() const {
    return kind == Kind::finite && (halves != 0 || offset != 0) && whole_halves() < binade_start;
  }
  /// A whole ULP or more past the largest number, so that it overflows in every rounding mode.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_huge() const {
    constexpr int top = Traits::emax - Traits::fraction_width;
    return exponent > top || (Traits::specials == Specials::top_nan && exponent == top &&
                              whole_halves() >= 2 * binade_start - 2);
  }
};

/// `value`, taken as exact, seen from a format narrower than binary64.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Reference<F> reference_of(double value) {
  using Traits = FormatTraits<F>;
  using Kind = typename Reference<F>::Kind;
  static_assert(Traits::precision <= 24);
  const FPBits<double> bits(value);
  Reference<F> exact{.negative = bits.is_negative()};
  if (!bits.is_finite()) {
    exact.kind = bits.is_nan() ? Kind::nan : Kind::infinite;
    return exact;
  }
  const int binade = bits.biased_exponent() - 1023;
  if (binade > Traits::emin) exact.exponent = binade - Traits::fraction_width;
  const double ulps = (exact.negative ? -value : value) * power_of_two(-exact.exponent);
  // Adding 2^51 leaves a double whose last bit is worth one half.
  const double shifted = ulps + 0x1p51;
  exact.halves = static_cast<std::int32_t>(FPBits<double>(shifted).bits());
  exact.offset = ulps - (shifted - 0x1p51);
  return exact;
}

/// The magnitude of the encoding that a finite value rounds to, unless it `is_huge`. It may be the
/// one after the largest number's.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr typename FPBits<F>::Word rounded_magnitude(
    const Reference<F>& exact, Rounding rounding) {
  using Traits = FormatTraits<F>;
  const bool outward = rounding == (exact.negative ? Rounding::down : Rounding::up);
  const auto below = exact.whole_halves();
  const bool round_out = rounding == Rounding::nearest
                             ? (below & 1) != 0 && (exact.offset != 0 || (below & 2) != 0)
                             : outward && exact.is_inexact();
  // The significand's leading bit, and a carry out of it, add to the exponent field.
  const typename Reference<F>::Halves binade = exact.exponent - Traits::min_ulp_exponent;
  return (binade << Traits::fraction_width) + (below >> 1) + (round_out ? 1 : 0);
}

/// The exact value rounded once into the format, subnormals included.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr FPBits<F> correct_result(const Reference<F>& exact,
                                                                    Rounding rounding) {
  using Kind = typename Reference<F>::Kind;
  if (exact.kind == Kind::nan) return FPBits<F>::quiet_nan();
  if (exact.kind == Kind::infinite) return FPBits<F>::inf(exact.negative);
  if (exact.is_huge()) {
    const bool outward = rounding == (exact.negative ? Rounding::down : Rounding::up);
    return outward || rounding == Rounding::nearest ? FPBits<F>::inf(exact.negative)
                                                    : FPBits<F>::max_normal(exact.negative);
  }
  return FPBits<F>::from_magnitude(rounded_magnitude(exact, rounding), exact.negative);
}

/// Whether rounding the finite value overflows.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool overflows(const Reference<F>& exact,
                                                          Rounding rounding) {
  return exact.kind == Reference<F>::Kind::finite &&
         (exact.is_huge() || rounded_magnitude(exact, rounding) >= FPBits<F>::beyond_finite);
}

/// `result` minus `exact` in units in the last place of `exact`. Subnormals share the spacing of
/// the smallest normal binade, and an infinite result counts as ±2^(emax+1).
///
/// Up to `max_sharp_error`, and for a result that is a multiple of half an ULP, the figure is on
/// the same side of every multiple of 1/2 as the true error. A finite error from about 2^1022 on
/// comes out as the largest double.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double ulp_difference(FPBits<F> result,
                                                                 const Reference<F>& exact) {
  using Kind = typename Reference<F>::Kind;
  if (exact.kind != Kind::finite || result.is_nan()) {
    return result.same_result(correct_result(exact, Rounding::nearest)) ? 0 : infinite_error;
  }
  using Halves = typename Reference<F>::Halves;
  const auto magnitude = static_cast<Halves>(result.significand());
  const Halves units = result.is_negative() == exact.negative ? magnitude : -magnitude;
  const int shift = result.ulp_exponent() - exact.exponent + 1;
  constexpr int precision = FormatTraits<F>::precision;
  if (shift > 1023 - (precision > 53 ? precision : 53))
    return FPBits<double>::max_normal(result.is_negative()).value();
  const double whole =
      0.5 * (shift >= 0 && shift <= 8
                 ? as_double(units * (Halves{1} << shift) - exact.halves)
                 : static_cast<double>(units) * power_of_two(shift < -960 ? -960 : shift) -
                       static_cast<double>(exact.halves));

  FPBits<double> distance(whole - exact.offset);
  if (exact.offset != 0 && distance.value() == whole) {
    // The offset was rounded away: keep its direction.
    const bool longer = (whole < 0) == (exact.offset > 0);
    distance = FPBits<double>::from_bits(longer ? distance.bits() + 1 : distance.bits() - 1);
  }
  return exact.negative ? -distance.value() : distance.value();
}

/// The size of `ulp_difference`.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double ulp_distance(FPBits<F> result,
                                                               const Reference<F>& exact) {
  return __builtin_fabs(ulp_difference(result, exact));
}

/// The largest error that the histogram's edges reach, and the largest limit that can be sharp.
inline constexpr double max_sharp_error = 64;

}  // namespace fpmath::inline oracle
