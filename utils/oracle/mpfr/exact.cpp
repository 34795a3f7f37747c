#include "fpmath/utils/oracle/mpfr/exact.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline oracle {

Real exact_value(const Operation& operation, const Input& input, mpfr_prec_t precision,
                 Rounding rounding) {
  // The arguments live on the stack: allocating them would cost as much as a quick function.
  std::array<std::array<mp_limb_t, 2>, max_arguments> limbs{};
  std::array<mpfr_t, max_arguments> numbers;
  Call call{{}, input, operation.signature, rounding};
  for (int i = 0; i < operation.arity(); ++i) {
    const Type type = operation.argument_type(i);
    mpfr_custom_init_set(numbers[i], MPFR_ZERO_KIND, 0, type.exact_precision(), limbs[i].data());
    type.set_exactly(numbers[i], input[i]);
    call.arguments[i] = numbers[i];
  }
  Real value(precision);
  round_to_odd(value, operation.function->value(value, call, MPFR_RNDZ));
  return value;
}

Real guiding_value(const Operation& operation, const Input& input, mpfr_prec_t precision,
                   Rounding rounding) {
  try {
    return exact_value(operation, input, precision, rounding);
  } catch (const Undecidable& undecidable) {
    return undecidable.near.value_or(Real(precision));
  }
}

bool exceeds_tolerances(const Operation& operation, const Input& input, Encoding result,
                        double absolute, double relative, Rounding rounding) {
  const Real given = operation.result_type().exact(result);
  // Positive, 0 or negative as the error at `value` is above, at or below the larger tolerance.
  const auto excess_at = [&](const Real& value) {
    const mpfr_prec_t precision = mpfr_get_prec(value.get());
    Real error(2 * precision);
    round_to_odd(error, mpfr_sub(error, given, value, MPFR_RNDZ));
    Real bound(precision + 64);
    mpfr_set_si_2exp(bound, 1, operation.result_type().least_size_exponent(), MPFR_RNDN);
    if (mpfr_cmpabs(value, bound) > 0) mpfr_abs(bound.get(), value.get(), MPFR_RNDN);
    mpfr_mul_d(bound, bound, relative, MPFR_RNDN);
    return std::min(mpfr_cmpabs(error, bound), mpfr_cmpabs(error, Real(53, absolute)));
  };
  // The value has more bits than the result and either tolerance span, and is rounded to odd: it
  // is exact, or the exact one lies strictly between its two neighbours. The value at which a
  // relative error equals its limit has no end of bits, as 1/3 has not. So where the neighbours
  // still disagree at a precision that spans every format's range four times, it is that value.
  constexpr mpfr_prec_t tie_precision = 1 << 17;
  const mpfr_exp_t size = mpfr_regular_p(given.get()) ? mpfr_get_exp(given.get()) : 0;
  for (mpfr_prec_t precision = 1280 + std::abs(size);; precision *= 8) {
    Real above = exact_value(operation, input, precision, rounding);
    if (mpfr_min_prec(above) < precision) return excess_at(above) > 0;
    Real below = above;
    mpfr_nextbelow(below);
    mpfr_nextabove(above);
    const auto [least, most] = std::minmax({excess_at(below), excess_at(above)});
    if (least >= 0 || most <= 0) return most > 0;
    if (precision >= tie_precision) return false;
  }
}

bool exceeds_exactly(const Operation& operation, const Input& input, Encoding result, double limit,
                     Rounding rounding) {
  return visit_any_format(operation.result_type().format(), [&]<Format F>(F) {
    using Traits = FormatTraits<F>;
    // Enough for the sum of any result and any double scaled by an ULP.
    constexpr mpfr_prec_t sum_precision = Traits::emax - Traits::min_ulp_exponent + 2300;
    const auto bits = FPBits<F>::from_bits(result);
    Real centre = Type(Traits::id).exact(result);
    if (bits.is_inf())
      mpfr_set_si_2exp(centre, mpfr_sgn(centre.get()), Traits::emax + 1, MPFR_RNDN);
    Real radius(64, limit);
    const auto exact = exact_reference<F>(operation, input, working_precision<F>, rounding);
    mpfr_mul_2si(radius.get(), radius.get(), exact.exponent, MPFR_RNDN);

    // A value rounded to odd with more bits than the bound compares with it as the exact one does.
    const auto side = [&](const auto combine) {
      Real bound(sum_precision);
      round_to_odd(bound, combine(bound, centre, radius, MPFR_RNDZ));
      const Real value = exact_value(operation, input, mpfr_min_prec(bound) + 2, rounding);
      return mpfr_cmp(value.get(), bound.get());
    };
    return side(mpfr_sub) < 0 || side(mpfr_add) > 0;
  });
}

}  // namespace fpmath::inline oracle
