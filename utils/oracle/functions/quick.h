// The quick forms: ways to an operation's value without MPFR, and without a proof for each place.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/mode.h"

namespace fpmath::inline oracle {

/// quick_forms.h defines those up to `last_exact`, for doubles and for any format.
enum class Quick : std::uint8_t {
  none,

  first,
  second,
  negated_second,
  fabs,
  copysign,
  projected_real,
  projected_imaginary,

  ceil,
  floor,
  trunc,
  round,
  roundeven,
  rint,
  /// These two are open where the result's type is too narrow.
  round_to_type,
  rint_to_type,
  fractional_part,
  /// An integer, modulo 2 to the result's width.
  wrapped,

  logb,
  significand,
  frexp_fraction,
  frexp_exponent,
  opencl_frexp_exponent,
  sign_of_gamma,
  opencl_sign_of_gamma,

  fdim,
  sqrt,
  fmod,
  remainder,
  quotient,
  opencl_quotient,

  next_after,
  next_up,
  next_down,
  minimum,
  maximum,
  minimum_number,
  maximum_number,
  minimum_magnitude,
  maximum_magnitude,
  minimum_magnitude_number,
  maximum_magnitude_number,
  total_order,
  total_order_magnitude,

  zero,
  one,
  is_nan,
  is_signaling,
  is_finite,
  payload,
  is_no_payload,
  is_no_signaling_payload,
  nan_if_payload,
  nan_if_signaling_payload,
  last_exact = nan_if_signaling_payload,

  /// These five give stand-ins, and only for the 16-bit formats: quick_pairs.h.
  hypot,
  pow,
  powr,
  atan2,
  atan2pi,

  /// A double could not hold the arguments or the values of the rest: quick_values.cpp.
  next_toward,
  scale,
  add,
  subtract,
  multiply,
  divide,
  fused_multiply_add,
  from_fp,
  unsigned_from_fp,
  last = unsigned_from_fp,
};

/// Whether `quick_doubles` has the form.
[[nodiscard]] constexpr bool is_in_doubles(Quick form) {
  return form != Quick::none && form < Quick::next_toward;
}

/// What a quick form is told beside its arguments.
struct QuickSetting {
  Rounding rounding;
  /// Of the first argument's format.
  int precision;
  int emin;
  /// The bits of the result, if it is an integer. Otherwise more than any integer has.
  int result_width;
};

/// Among doubles, it stands for a value that only MPFR can give. No format has this number.
inline constexpr double no_stand_in = -0x1.5p1000;

}  // namespace fpmath::inline oracle
