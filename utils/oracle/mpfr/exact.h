// The plain oracle: one MPFR call for each input.
#pragma once

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline oracle {

/// The function's value at `input`, rounded to odd at `precision` bits. Past MPFR's exponent
/// range, 2^±(2^30), it is the nearest nonzero finite number within that range.
/// `rounding` matters only to a function that `reads_rounding`. An expression may throw
/// `Undecidable`.
[[nodiscard]] Real exact_value(const Operation& operation, const Input& input,
                               mpfr_prec_t precision, Rounding rounding = Rounding::nearest);

/// `exact_value` for choosing inputs, never for judging. Where an expression is undecidable, it
/// is the nearest number, or else a NaN.
[[nodiscard]] Real guiding_value(const Operation& operation, const Input& input,
                                 mpfr_prec_t precision, Rounding rounding = Rounding::nearest);

/// `value` seen from the format. If `value` was rounded to odd with at least three bits more
/// than the format has, the reference decides every rounding of the unrounded value.
template <Format F>
[[nodiscard]] Reference<F> reference_of(const Real& value) {
  using Traits = FormatTraits<F>;
  using Kind = typename Reference<F>::Kind;
  Reference<F> exact{.negative = mpfr_signbit(value.get()) != 0};
  if (mpfr_nan_p(value.get())) exact.kind = Kind::nan;
  if (mpfr_inf_p(value.get())) exact.kind = Kind::infinite;
  if (!mpfr_regular_p(value.get())) return exact;

  const auto binade = static_cast<int>(mpfr_get_exp(value.get()) - 1);
  if (binade > Traits::emin) exact.exponent = binade - Traits::fraction_width;
  Real scaled = value;
  mpfr_abs(scaled.get(), scaled.get(), MPFR_RNDN);
  mpfr_mul_2si(scaled.get(), scaled.get(), 1L - exact.exponent, MPFR_RNDN);
  exact.halves = static_cast<typename Reference<F>::Halves>(take_nearest_integer(scaled));
  mpfr_div_2ui(scaled.get(), scaled.get(), 1, MPFR_RNDN);
  // Rounding away from zero keeps the sign of an offset too small for a double.
  exact.offset = mpfr_get_d(scaled, MPFR_RNDA);
  return exact;
}

/// The precision that gives every verdict, and errors to within `exact_tolerance` ULP.
template <Format F>
inline constexpr mpfr_prec_t working_precision = (FormatTraits<F>::precision + 39) | 63;
inline constexpr double exact_tolerance = 0x1p-38;

template <Format F>
[[nodiscard]] Reference<F> exact_reference(const Operation& operation, const Input& input,
                                           mpfr_prec_t precision = working_precision<F>,
                                           Rounding rounding = Rounding::nearest) {
  return reference_of<F>(exact_value(operation, input, precision, rounding));
}

/// Whether `result` is more than `limit` ULPs from the finite exact value, decided exactly.
/// `result` is the encoding of a number or an infinity.
[[nodiscard]] bool exceeds_exactly(const Operation& operation, const Input& input, Encoding result,
                                   double limit, Rounding rounding = Rounding::nearest);

/// Whether the finite `result` is further from the finite exact value than `absolute`, and than
/// `relative` times that value or the smallest normal number (an integer's is 1), whichever is
/// larger.
[[nodiscard]] bool exceeds_tolerances(const Operation& operation, const Input& input,
                                      Encoding result, double absolute, double relative,
                                      Rounding rounding = Rounding::nearest);

}  // namespace fpmath::inline oracle
