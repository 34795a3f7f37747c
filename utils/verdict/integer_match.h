#pragma once

#include <cmath>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline verdict {

/// The exact value of an integer result.
struct ExactInteger {
  /// 0 unless the value is an infinity or a NaN.
  double special = 0;
  Int128 value = 0;

  ExactInteger() = default;
  /// `x` is special, or a whole number that a `long` holds.
  explicit ExactInteger(double x)
      : special(std::isfinite(x) ? 0 : x),
        value(std::isfinite(x) ? static_cast<std::int64_t>(x) : 0) {}
};

/// Whether `result`, an encoding of `type`, is right.
[[nodiscard]] inline bool matches(Match match, Type type, Encoding result,
                                  const ExactInteger& exact) {
  const Int128 given = type.integer_value(result);
  if (exact.special != 0) {
    const Int128 most = (Int128{1} << (type.width() - 1)) - 1;
    return match != Match::exponent || (given == most && !(exact.special < 0)) ||
           (given == -most && exact.special < 0) || (given < -most && !(exact.special > 0));
  }
  if (match == Match::truth) return (given != 0) == (exact.value != 0);
  if (match != Match::low_bits && match != Match::seven_low_bits) return given == exact.value;
  const bool sign_fits = given == 0 || (exact.value != 0 && (given < 0) == (exact.value < 0));
  return sign_fits && ((given - exact.value) & (match == Match::low_bits ? 7 : 127)) == 0;
}

}  // namespace fpmath::inline verdict
