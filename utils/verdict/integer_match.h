#pragma once

#include <cmath>
#include <span>

#include "fpmath/math/fp/lane.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/types/dyadic.h"
#include "fpmath/utils/oracle/types/signature.h"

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
  explicit ExactInteger(const Dyadic& x) {
    if (is_finite(x)) {
      value = integer_of(x);
    } else {
      special = is_nan(x) ? NAN : x.negative ? -HUGE_VAL : HUGE_VAL;
    }
  }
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
  const int mask = match == Match::low_bits ? 7 : 127;
  // Its low bits may happen to fit, but no library pads a small quotient so.
  constexpr std::uint32_t unwritten = 0x0101'0101U * static_cast<std::uint8_t>(unwritten_byte);
  if (result == unwritten && exact.value >= -mask) return false;
  const bool sign_fits = given == 0 || (exact.value != 0 && (given < 0) == (exact.value < 0));
  return sign_fits && ((given - exact.value) & mask) == 0;
}

/// Whether the result equals `value`, which is as `ExactInteger` takes it, or a NaN leaves it open.
/// If not, it may still be right. A vector's lane or a GPU's thread can ask this.
[[nodiscard]] FPMATH_LANE bool is_plainly_right(Match match, std::int64_t result, double value) {
  const bool is_number = __builtin_fabs(value) <= 0x1p62;
  const bool is_equal = static_cast<std::int64_t>(is_number ? value : 0) == result;
  return is_number ? is_equal : FPBits(value).is_nan() && match != Match::exponent;
}

/// Whether each of an array of results `is_plainly_right`.
[[nodiscard]] bool are_plainly_right(Match match, Type type, const void* results,
                                     std::span<const double> values);

}  // namespace fpmath::inline verdict
