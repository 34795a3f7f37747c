#include "fpmath/utils/oracle/mpfr/ball_value.h"

#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {
namespace {

/// Rounds `base` plus one end of `ball`. Past MPFR's range, that end is its largest or least
/// number.
int round_end(mpfr_ptr result, mpfr_rnd_t mode, const Ball& ball, bool upper, long base,
              slong precision) {
  Ball end;
  arf_ptr bound = arb_midref(end.get());
  (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(bound, ball.get(), precision);
  const slong exponent = arf_abs_bound_lt_2exp_si(bound);
  Real x(precision);
  if (exponent > mpfr_get_emin() && exponent < mpfr_get_emax()) {
    arf_get_mpfr(x, bound, MPFR_RNDN);
    return mpfr_add_si(result, x, base, mode);
  }
  const int ternary =
      mpfr_set_si_2exp(result, arf_sgn(bound), exponent < 0 ? -(1L << 40) : 1L << 40, mode);
  if (base == 0) return ternary;
  mpfr_set_si_2exp(x, arf_sgn(bound), mpfr_get_emin(), MPFR_RNDN);
  return mpfr_add_si(result, x, base, mode);
}

}  // namespace

int round_enclosure(mpfr_ptr result, mpfr_rnd_t mode,
                    const std::function<Series(const Series& one)>& enclose, long base) {
  constexpr slong most_bits = 1 << 20;
  Real other(mpfr_get_prec(result));
  for (slong bits = mpfr_get_prec(result) + 64; bits < most_bits; bits *= 3) {
    const Ball ball = enclose(Series(1, 0, 1, bits))[0];
    if (!ball.is_finite() || arb_contains_zero(ball.get()) != 0) continue;
    const int low = round_end(result, mode, ball, false, base, bits);
    const int high = round_end(other, mode, ball, true, base, bits);
    if (mpfr_equal_p(result, other) != 0 && low != 0 && high != 0 && (low < 0) == (high < 0))
      return low;
  }
  throw Error("the oracle cannot round a value with {} bits", most_bits);
}

Series constant_of(mpfr_srcptr x, const Series& one) {
  Ball value;
  arf_set_mpfr(arb_midref(value.get()), x);
  return one.constant(value);
}

}  // namespace fpmath::inline oracle
