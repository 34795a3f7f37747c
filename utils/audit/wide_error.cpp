#include "fpmath/utils/audit/wide_error.h"

#include <algorithm>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline audit {
namespace {

constexpr mpfr_prec_t figure_bits = 64;

/// The e of a number in [2^e, 2^(e+1)), or `least` if that is more.
mpfr_exp_t binade_at_least(const Real& x, mpfr_exp_t least) {
  return mpfr_regular_p(x.get()) ? std::max(mpfr_get_exp(x.get()) - 1, least) : least;
}

/// A value beyond MPFR's own range is held at the end of that range.
bool is_true_number(const Real& x) {
  return mpfr_zero_p(x.get()) ||
         (mpfr_regular_p(x.get()) && mpfr_get_exp(x.get()) != mpfr_get_emin() &&
          mpfr_get_exp(x.get()) != mpfr_get_emax());
}

WideError in_every_measure(const Real& distance, const Real& exact, Type type,
                           bool has_overflowed) {
  const FormatLayout layout = layout_of(type.format());
  const mpfr_exp_t binade = binade_at_least(exact, layout.emin);
  // As `Type::ulp_exponent`, for a binade that may not fit an int.
  const mpfr_exp_t ulp_exponent =
      std::max<mpfr_exp_t>(binade + 1 - type.precision(), layout.emin - layout.fraction_width());
  WideError error{distance, distance, distance};
  mpfr_mul_2si(error.ulps.get(), distance.get(), -ulp_exponent, MPFR_RNDN);
  Real size(figure_bits);
  mpfr_set_si_2exp(size, 1, layout.emin, MPFR_RNDN);
  if (mpfr_cmpabs(exact, size) > 0) mpfr_abs(size.get(), exact.get(), MPFR_RNDN);
  mpfr_div(error.relative, distance, size, MPFR_RNDN);
  if (has_overflowed || binade > layout.emax)
    error.absolute = error.relative = Real(figure_bits, infinite_error);
  return error;
}

}  // namespace

std::optional<WideError> wide_error(const Operation& operation, const Case& one, Rounding rounding,
                                    mpfr_prec_t most_bits) {
  const Type type = operation.result_type();
  // A format without infinities has errors that are infinite by definition, and no wide ones.
  if (type.is_integer() || !layout_of(type.format()).has_infinity) return std::nullopt;
  const FormatLayout layout = layout_of(type.format());
  Real result = type.exact(one.result);
  if (mpfr_nan_p(result.get())) return std::nullopt;
  const bool is_infinite = mpfr_inf_p(result.get());
  if (is_infinite) mpfr_set_si_2exp(result, mpfr_sgn(result.get()), layout.emax + 1, MPFR_RNDN);
  try {
    for (mpfr_prec_t bits = 256; bits <= most_bits; bits *= 4) {
      const Real exact = exact_value(operation, one.input, bits, rounding);
      if (!is_true_number(exact) || mpfr_equal_p(exact, result) != 0) break;
      Real distance(figure_bits);
      mpfr_sub(distance, result, exact, MPFR_RNDN);
      mpfr_abs(distance.get(), distance.get(), MPFR_RNDN);
      // The subtraction cancels the leading bits, and enough must be left.
      if (mpfr_zero_p(exact.get()) ||
          mpfr_get_exp(exact.get()) - mpfr_get_exp(distance.get()) <= bits - figure_bits) {
        const NumberLine line(type);
        const bool overflows = !line.finite().contains(line.round(exact, rounding));
        // Where a pair or its value overflows, the error is infinite by definition.
        if (type.is_pair() && (is_infinite || overflows)) break;
        return in_every_measure(distance, exact, type, is_infinite || overflows);
      }
    }
  } catch (const Undecidable&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace fpmath::inline audit
