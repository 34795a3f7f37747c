// What a `LocalModel` hands to the SIMD and GPU judges: a polynomial in pairs of doubles.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "fpmath/math/fp/lane.h"
#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline oracle {

/// The unevaluated sum of two doubles.
struct DoublePair {
  double high;
  double low;

  /// The exact sum, with `high` rounded to nearest.
  [[nodiscard]] static FPMATH_LANE DoublePair sum(double a, double b) {
    const double high = a + b;
    const double b_part = high - a;
    return {high, (a - (high - b_part)) + (b - b_part)};
  }

  /// A step of Horner's rule, `*this * u + term`. Only the operations on the low parts round.
  [[nodiscard]] FPMATH_LANE DoublePair step(double u, const DoublePair& term) const {
    const double product = high * u;
    const DoublePair next = sum(product, term.high);
    const double lost = std::fma(high, u, -product);
    return {next.high, std::fma(low, u, lost) + (next.low + term.low)};
  }
};

/// The number `magnitude` * 2^exponent, seen from a format. Its ULP is 2^exponent or a few times
/// that, and `magnitude.high` is the sum rounded to nearest.
template <Format F>
[[nodiscard]] FPMATH_LANE Reference<F> reference_of(const DoublePair& magnitude, int exponent,
                                                    bool negative) {
  constexpr double shifter = 0x1.8p52;
  Reference<F> exact{.negative = negative, .exponent = exponent};
  // The half ULPs in one unit, and where the next binade starts.
  double scale = 2;
  double next = power_of_two(FormatTraits<F>::precision);
  while ((magnitude.high - next) + magnitude.low >= 0) {
    next *= 2;
    scale /= 2;
    ++exact.exponent;
  }
  const auto whole = static_cast<std::int64_t>(magnitude.high * scale);
  const double rest = (magnitude.high * scale - static_cast<double>(whole)) + magnitude.low * scale;
  const double carry = (rest + shifter) - shifter;
  exact.halves = whole + static_cast<std::int64_t>(carry);
  exact.offset = (rest - carry) / 2;
  return exact;
}

/// The absolute value of a function at position u in [-1, 1], in units of its smallest ULP there.
struct LocalPolynomial {
  static constexpr int most_terms = 13;
  /// No `margin` is larger, but that of a `fine_polynomial`: it may reach `stand_in_tolerance`.
  static constexpr double tolerance = 0x1p-24;

  /// From the highest degree. The first `small_count` are summed in plain doubles.
  std::array<DoublePair, most_terms> terms{};
  int count = 0;
  int small_count = 0;
  /// Of the smallest ULP.
  int exponent = 0;
  bool negative = false;
  /// Bounds the distance from `at` to the exact value.
  double margin = 0;
  /// The first argument's encoding at position 0, and the signed power of two that each step of the
  /// encoding adds to the position.
  std::uint64_t centre = 0;
  double spacing = 0;
  /// Only `fine_polynomial` sets this. The value, with its sign, is then `base` plus `at`.
  double base = 0;

  /// Exact, for an encoding within 2^51 of the centre.
  [[nodiscard]] FPMATH_LANE double position(std::uint64_t encoding) const {
    // The low bits of this double count ones, so an integer can be added to them.
    constexpr double shifter = 0x1.8p52;
    const auto moved = FPBits<double>::from_bits(FPBits(shifter).bits() + (encoding - centre));
    return (moved.value() - shifter) * spacing;
  }

  [[nodiscard]] FPMATH_LANE DoublePair at(double u) const {
    DoublePair value{0, 0};
    for (int k = 0; k < small_count; ++k) value.high = value.high * u + terms[k].high;
    for (int k = small_count; k < count; ++k) value = value.step(u, terms[k]);
    return DoublePair::sum(value.high, value.low);
  }

  /// At an encoding within reach. It rounds as the exact value does if it `decides`.
  template <Format F>
  [[nodiscard]] FPMATH_LANE Reference<F> reference(std::uint64_t encoding) const {
    return reference_of<F>(at(position(encoding)), exponent, negative);
  }

  template <Format F>
  [[nodiscard]] FPMATH_LANE bool decides(const Reference<F>& exact) const {
    return __builtin_fabs(exact.offset) > margin;
  }
};

}  // namespace fpmath::inline oracle
