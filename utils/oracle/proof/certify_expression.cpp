#include "fpmath/utils/oracle/proof/certify_expression.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/expression/expression.h"

namespace fpmath::inline oracle {
namespace {

using expressions::Bounds;
using expressions::Enclosure;
using expressions::midpoint;
using expressions::RationalPolynomial;

constexpr slong bounds_precision = 128;

/// A polynomial in a block's position, and what the expression has beyond it.
struct Rounded {
  Polynomial polynomial{};
  /// The sum of its coefficients' sizes.
  double size = 0;
  RationalPolynomial rest;
};

/// Rounds `exact` so that, at every position, each step of Horner's rule gives a multiple of
/// `grain`. Those steps are exact in binary64 if the size is below 2^53 grains.
Rounded on_grid(const RationalPolynomial& exact, double grain, double step) {
  Rounded rounded{.rest = exact};
  RationalPolynomial power = 1;
  for (int k = 0; k <= Polynomial::max_degree && k <= exact.degree(); ++k) {
    const double coefficient = std::round(exact.coefficient(k, 64).nearest() / grain) * grain;
    if (!std::isfinite(coefficient)) return {.size = HUGE_VAL, .rest = exact};
    rounded.polynomial.coefficients[k] = coefficient;
    if (coefficient != 0) rounded.polynomial.degree = k;
    rounded.size += std::abs(coefficient);
    rounded.rest = rounded.rest - RationalPolynomial(Ball(coefficient)) * power;
    power = power * RationalPolynomial::variable();
    grain /= step;
  }
  return rounded;
}

Block with_polynomial(Block block, const Polynomial& polynomial) {
  const bool constant = polynomial.degree == 0 && block.divisor == 1;
  block.kind = constant ? Block::Kind::constant : Block::Kind::polynomial;
  block.value = polynomial;
  return block;
}

/// The quotient of an exact numerator is rounded once, and cannot reach a boundary that way: the
/// numerator is a whole grain away from the divisor times that boundary, or equal to it.
std::optional<Block> exact_block(Block block, const RationalPolynomial& head, const Bounds& size) {
  block.divisor = head.odd_denominator();
  if (block.divisor > 0x1p20 || !size.is_above(0x1p-400) || !size.is_below(0x1p900) ||
      size.high().upper() > 16 * size.low().lower()) {
    return std::nullopt;
  }
  const double grain = std::ldexp(1, std::ilogb(size.high().upper() * block.divisor) - 50);
  const Rounded rounded =
      on_grid(head * RationalPolynomial(Ball(block.divisor)), grain, block.step);
  if (!rounded.rest.is_zero() || !(rounded.size < 0x1p52 * grain)) return std::nullopt;
  return with_polynomial(block, rounded.polynomial);
}

/// The polynomial's values are on a grid that holds every boundary, and the expression and the
/// stand-in are both less than one step of that grid from it, on the same side.
std::optional<Block> nudged_block(Block block, const RationalPolynomial& head, const Bounds& tail,
                                  double ulp) {
  const Bounds positions(-1, 1 - block.step, bounds_precision);
  for (const double grain : {ulp / 2, 2 * flat_tolerance * ulp}) {
    Rounded rounded = on_grid(head, grain, block.step);
    const Bounds gap = rounded.rest.over(positions) + tail;
    const double most = gap.magnitude().high().upper();
    if (gap.sign() == 0 || most > flat_tolerance * ulp ||
        !(rounded.size < 0x1p52 * nudge_ulps * ulp)) {
      continue;
    }
    rounded.polynomial.coefficients[0] += gap.sign() * nudge_ulps * ulp;
    if (grain == ulp / 2) block.gap = most;
    return with_polynomial(block, rounded.polynomial);
  }
  return std::nullopt;
}

std::optional<Block> block_of(const Block& block, const Enclosure& value,
                              const RationalPolynomial& input, const FormatLayout& result) {
  using enum Enclosure::Kind;
  if (value.kind == nan) return constant_block(block, FPBits<double>::quiet_nan().value());
  if (value.kind == infinite) return constant_block(block, value.negative ? -HUGE_VAL : HUGE_VAL);
  if (value.kind == zero) return constant_block(block, value.negative ? -0.0 : 0.0);
  if (value.sign() == 0) return std::nullopt;

  const Bounds size = value.range.magnitude();
  const RationalPolynomial head = value.head.of(input);
  if (value.tail.is_zero()) {
    if (auto exact = exact_block(block, head, size)) return exact;
  }
  const slong least = arf_abs_bound_lt_2exp_si(midpoint(size.low()));
  if (least > result.emax + far_overflow_binades)
    return far_overflow_block(block, value.sign(), least > mpfr_get_emax(), result);
  const auto binade = static_cast<int>(std::max<slong>(least - 1, result.emin));
  return nudged_block(block, head, value.tail, std::ldexp(1, binade - result.fraction_width()));
}

}  // namespace

Block constant_block(Block block, double value) {
  block.kind = Block::Kind::constant;
  block.value.coefficients[0] = value;
  return block;
}

Block far_overflow_block(Block block, double sign, bool saturated, const FormatLayout& result) {
  // Past MPFR's range the exact value is taken to be its largest number: just below a power of
  // two, and so large that no result matters beside it.
  if (saturated) return constant_block(block, sign * 0x1.fffffffffffffp900);
  // This stand-in gives the least error that a wrong result can have.
  block = constant_block(block,
                         sign * power_of_two(result.emax + far_overflow_binades) * (1 + 0x1p-52));
  block.kind = Block::Kind::far_overflow;
  return block;
}

std::optional<Block> certify_expression(const Expression& expression, Block block, double centre,
                                        double radius, const FormatLayout& result,
                                        std::span<const Mode> modes) {
  using enum expressions::ZeroSum;
  const auto downward = std::ranges::count(modes, Rounding::down, &Mode::rounding);
  const auto zero_sum = downward == 0                   ? positive
                        : downward == std::ssize(modes) ? negative
                                                        : either;
  if (!std::isfinite(centre))
    return block_of(block, expression.at_special(centre, zero_sum), 0, result);
  const Bounds inputs(centre - radius, centre + radius * (1 - block.step), bounds_precision);
  if (inputs.sign() == 0) return std::nullopt;
  const RationalPolynomial input =
      RationalPolynomial(Ball(centre)) +
      RationalPolynomial(Ball(radius)) * RationalPolynomial::variable();
  for (const Enclosure& value : expression.enclosures(inputs, zero_sum)) {
    if (auto found = block_of(block, value, input, result)) return found;
  }
  return std::nullopt;
}

}  // namespace fpmath::inline oracle
