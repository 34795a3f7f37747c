#include "fpmath/utils/inputs/named_constant.h"

#include <map>

#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline inputs {
namespace {

constexpr mpfr_prec_t precision = 256;

Real multiple_of_pi(unsigned long numerator, unsigned long denominator) {
  Real x(precision);
  mpfr_const_pi(x, MPFR_RNDN);
  mpfr_mul_ui(x, x, numerator, MPFR_RNDN);
  mpfr_div_ui(x, x, denominator, MPFR_RNDN);
  return x;
}

Real value_of(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double argument,
              double added = 0) {
  Real x(precision, argument);
  function(x, x, MPFR_RNDN);
  mpfr_add_d(x, x, added, MPFR_RNDN);
  return x;
}

std::map<std::string, Real> constants(FormatId id) {
  const FormatLayout format = layout_of(id);
  const int smallest = format.emin - format.fraction_width();
  return {
      {"max", Type(id).exact(format.infinity() - 1)},
      {"min", Type(id).exact(format.min_normal())},
      {"min_subnorm", value_of(mpfr_exp2, smallest)},
      {"min_subnorm_p120", value_of(mpfr_exp2, smallest + 120)},
      {"pi", multiple_of_pi(1, 1)},
      {"pi/2", multiple_of_pi(1, 2)},
      {"pi/3", multiple_of_pi(1, 3)},
      {"pi/4", multiple_of_pi(1, 4)},
      {"pi/6", multiple_of_pi(1, 6)},
      {"2pi", multiple_of_pi(2, 1)},
      {"2pi/3", multiple_of_pi(2, 3)},
      {"sqrt_2_2", value_of(mpfr_sqrt, 0.5)},
      {"e", value_of(mpfr_exp, 1)},
      {"1/e", value_of(mpfr_exp, -1)},
      {"e-1", value_of(mpfr_exp, 1, -1)},
  };
}

}  // namespace

std::optional<Real> named_constant(const std::string& text, FormatId format) {
  const bool negative = text.starts_with('-');
  auto node = constants(format).extract(text.substr(negative ? 1 : 0));
  if (node.empty()) return std::nullopt;
  if (negative) mpfr_neg(node.mapped().get(), node.mapped().get(), MPFR_RNDN);
  return std::move(node.mapped());
}

}  // namespace fpmath::inline inputs
