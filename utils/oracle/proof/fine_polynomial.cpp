// A double-double is up to 2^106 ULPs, and its error is wanted to 2^-22 ULP: more bits than a pair
// of doubles has. But over a short run the function hardly moves. So its leading 53 bits are kept
// apart as `base`, which cancels exactly against the result, and pairs of doubles hold the rest.
//
// The margin. Let ε = 2^-53, and let S be the sum of the sizes of the terms, plus ε |base|.
//
// - Horner's rule, by `DoublePair::step`, with |u| <= 1. A step adds three parts of at most εS to
//   the low part: what the product and the sum lost, and the term's own. So after step k the low
//   part is at most 3kεS. The step's three roundings are of (3k - 2)εS, 2εS and 3kεS, and lose
//   6kε²S together. Over n steps that is 3n(n + 1)ε²S. Counting the leading term as a step covers
//   its low part.
// - `fine_difference`. Its four sums are exact, and so is the scaling, unless it overflows or loses
//   under 2^-1074. With a difference of d, the result's low part is at most S + ε|d|, so each of
//   the high parts of a, b and c is at most 2S + |d|, and their low parts and that of `rest` are
//   ε times that. The three sums of those lose at most 2 + 2 + 4 times ε²(2S + |d|), and the last
//   sum ε|d|. That is 16ε²S, and under 2^-52 |d|.
//
// A factor of 1.01 covers the products of these errors, and the roundings of the margin itself.
#include "fpmath/utils/oracle/proof/fine_polynomial.h"

#include <cmath>

#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {
namespace {

/// The exponent of the ULP that all of the values have. A pair's must also be below its format's
/// last binade, so that none overflows.
std::optional<int> common_ulp_exponent(const Ball& values, Type result) {
  if (result.is_integer()) return 0;
  const double lowest = values.lower();
  const int exponent = result.ulp_exponent(lowest > 0 ? std::ilogb(lowest) : -2000);
  const int top = exponent + result.precision();
  Ball sizes;
  arb_abs(sizes.get(), values.get());
  const bool is_common = top <= layout_of(result.format()).emax &&
                         arb_lt(sizes.get(), times_power_of_two(1, top).get()) != 0;
  return is_common ? std::optional(exponent) : std::nullopt;
}

}  // namespace

std::optional<LocalPolynomial> fine_polynomial(const TaylorModel& model, Type result) {
  const std::optional<int> exponent = common_ulp_exponent(model.range(), result);
  if (!exponent) return std::nullopt;
  Ball error = times_power_of_two(model.remainder(), -*exponent);
  if (!(error.upper() <= stand_in_tolerance)) return std::nullopt;

  LocalPolynomial polynomial{.exponent = *exponent};
  double sum = 0;
  for (std::size_t degree = model.terms().size(); degree-- > 0;) {
    Ball rest = times_power_of_two(model.terms()[degree], -*exponent);
    if (degree == 0) {
      polynomial.base = rest.nearest();
      rest = rest - polynomial.base;
    }
    if (degree == 0 || polynomial.count > 0 || !(rest.upper() < stand_in_tolerance / 32)) {
      DoublePair& term = polynomial.terms.at(polynomial.count++);
      term.high = rest.nearest();
      rest = rest - term.high;
      term.low = rest.nearest();
      rest = rest - term.low;
      sum += std::abs(term.high);
    }
    error.widen(rest);
  }
  sum += 0x1p-53 * std::abs(polynomial.base);
  const int n = polynomial.count;
  // The last summand covers every underflow.
  polynomial.margin = (error.upper() + (3 * n * (n + 1) + 16) * 0x1p-106 * sum + 0x1p-100) * 1.01;
  return polynomial.margin <= stand_in_tolerance ? std::optional(polynomial) : std::nullopt;
}

}  // namespace fpmath::inline oracle
