#include "fpmath/utils/hard/hardness.h"

#include <algorithm>

#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline hard {

Placement place(const Real& value, const FormatLayout& format) {
  using enum Hardness::Kind;
  Placement found{.nearest = value};
  if (mpfr_nan_p(value.get())) return found;
  if (mpfr_zero_p(value.get())) return {.hardness = {exact}, .nearest = value};
  if (mpfr_inf_p(value.get()) || mpfr_get_exp(value.get()) > format.emax + 1) {
    mpfr_set_inf(found.nearest, mpfr_sgn(value.get()));
    return found;
  }
  // In half ULPs, and all exact.
  const long unit = std::max<long>(mpfr_get_exp(value.get()) - 1, format.emin) - format.precision;
  Real rest = value;
  mpfr_mul_2si(rest.get(), rest.get(), -unit, MPFR_RNDN);
  const long last_bit = mpfr_get_exp(rest.get()) - mpfr_get_prec(rest.get());
  mpfr_rint(found.nearest, rest, MPFR_RNDN);
  mpfr_sub(rest, rest, found.nearest, MPFR_RNDN);
  mpfr_div_2ui(found.nearest.get(), found.nearest.get(), 1, MPFR_RNDN);
  const Boundary boundary =
      mpfr_integer_p(found.nearest) != 0 ? Boundary::number : Boundary::midpoint;
  mpfr_mul_2si(found.nearest.get(), found.nearest.get(), unit + 1, MPFR_RNDN);
  found.side = mpfr_sgn(rest.get());
  found.hardness = {exact, 0, boundary};
  if (found.side == 0) return found;

  // A size of 1 - 2^-m has m ones, and one of 2^-m only m - 1 zeros.
  const bool ones = (found.side > 0) != (mpfr_sgn(value.get()) > 0);
  const long bits = -mpfr_get_exp(rest.get()) + (ones && mpfr_min_prec(rest) == 1 ? 1 : 0);
  found.resolved = mpfr_get_exp(rest.get()) > last_bit + 1 || bits > Hardness::most_bits;
  found.hardness = {
      inexact,
      static_cast<int>(std::clamp<long>(found.resolved ? bits : bits - 1, 1, Hardness::most_bits)),
      boundary};
  return found;
}

Hardness hardness_at(const Curve& curve, Ordinal x, int likely_bits) {
  const FormatLayout& format = curve.result_format();
  for (int extra = likely_bits + 16;; extra = std::min(4 * extra, Hardness::most_bits + 8)) {
    try {
      const Placement found =
          place(exact_value(curve.operation(), curve.input(x), format.precision + extra), format);
      if (found.resolved) return found.hardness;
    } catch (const Undecidable& value) {
      if (!value.near) return {Hardness::Kind::undecided};
      // A value that cannot be told from a boundary is not known to lie on it, and is hard if not.
      const Placement found = place(*value.near, format);
      const bool on_boundary = found.hardness.kind == Hardness::Kind::exact;
      if (!on_boundary && found.resolved) return found.hardness;
      if (extra > Hardness::most_bits)
        return {Hardness::Kind::inexact, Hardness::most_bits, found.hardness.boundary};
    }
  }
}

}  // namespace fpmath::inline hard
