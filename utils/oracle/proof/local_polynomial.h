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

/// The absolute value of a function at position u in [-1, 1], in units of its smallest ULP there.
struct LocalPolynomial {
  static constexpr int most_terms = 13;
  /// No `margin` is larger.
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

  [[nodiscard]] FPMATH_LANE DoublePair at(double u) const {
    DoublePair value{0, 0};
    for (int k = 0; k < small_count; ++k) value.high = value.high * u + terms[k].high;
    for (int k = small_count; k < count; ++k) value = value.step(u, terms[k]);
    return DoublePair::sum(value.high, value.low);
  }

  /// From a result of `at`. It rounds as the exact value does if it `decides`.
  template <Format F>
  [[nodiscard]] FPMATH_LANE Reference<F> reference(const DoublePair& value) const {
    constexpr double shifter = 0x1.8p52;
    constexpr int precision = FormatTraits<F>::precision;
    Reference<F> exact{.negative = negative, .exponent = exponent};
    double scale = 2;
    double next = power_of_two(precision);
    while ((value.high - next) + value.low >= 0) {
      next *= 2;
      scale /= 2;
      ++exact.exponent;
    }
    const auto whole = static_cast<std::int64_t>(value.high * scale);
    const double rest = (value.high * scale - static_cast<double>(whole)) + value.low * scale;
    const double carry = (rest + shifter) - shifter;
    exact.halves = whole + static_cast<std::int64_t>(carry);
    exact.offset = (rest - carry) / 2;
    return exact;
  }

  template <Format F>
  [[nodiscard]] FPMATH_LANE bool decides(const Reference<F>& exact) const {
    return __builtin_fabs(exact.offset) > margin;
  }
};

}  // namespace fpmath::inline oracle
