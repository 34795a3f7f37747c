#include "fpmath/utils/oracle/expression/expression.h"

#include <algorithm>

#include "fpmath/utils/oracle/expression/removable.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline oracle {
namespace {

using expressions::ball_power_of_two;
using expressions::Bounds;
using expressions::Enclosure;
using expressions::Enclosures;
using expressions::midpoint;
using expressions::OneSided;
using expressions::ZeroSum;

/// No format has a number this small.
constexpr slong below_every_format = -20000;

/// head + tail rounded to odd, and clamped to just past MPFR's exponents.
Ball sum_to_odd(const Ball& head, const Ball& tail, slong precision) {
  Ball sum;
  if (arf_add(midpoint(sum), midpoint(head), midpoint(tail), precision, ARF_RND_DOWN) != 0 &&
      arb_bits(sum.get()) < precision) {
    Ball step = arf_sgn(midpoint(sum));
    arb_mul_2exp_fmpz(step.get(), step.get(), ARF_EXPREF(midpoint(sum)));
    arb_mul_2exp_si(step.get(), step.get(), -precision);
    arb_add(sum.get(), sum.get(), step.get(), precision);
  }
  if (arb_is_zero(sum.get()) != 0) return sum;
  const slong exponent = arf_abs_bound_lt_2exp_si(midpoint(sum));
  const slong clamped = std::clamp<slong>(exponent, mpfr_get_emin() - 4, mpfr_get_emax() + 4);
  return exponent == clamped ? sum : ball_power_of_two(clamped) * arf_sgn(midpoint(sum));
}

/// Rounds an exact ball whose exponent may be just past MPFR's.
int round_ball(mpfr_ptr result, Ball x, mpfr_rnd_t mode) {
  const slong exponent = arb_is_zero(x.get()) != 0 ? 0 : arf_abs_bound_lt_2exp_si(midpoint(x));
  arb_mul_2exp_si(x.get(), x.get(), -exponent);
  Real scaled(std::max<slong>(arb_bits(x.get()), MPFR_PREC_MIN));
  arf_get_mpfr(scaled, midpoint(x), MPFR_RNDN);
  return mpfr_mul_2si(result, scaled, exponent, mode);
}

/// The ternary value, if everything in the enclosure rounds alike. If it only just does not,
/// `near` is the boundary that it straddles.
std::optional<int> round_enclosure(mpfr_ptr result, const Enclosure& value, mpfr_rnd_t mode,
                                   std::optional<Real>& near) {
  using enum Enclosure::Kind;
  if (value.kind == unknown) return std::nullopt;
  if (value.kind == nan) mpfr_set_nan(result);
  if (value.kind == infinite) mpfr_set_inf(result, value.negative ? -1 : 1);
  if (value.kind == zero) mpfr_set_zero(result, value.negative ? -1 : 1);
  if (value.kind != finite) return 0;
  if (value.sign() == 0) return std::nullopt;

  const slong precision = mpfr_get_prec(result) + 2;
  const auto rounded_ends = [&](const Ball& head, const Bounds& tail) {
    return std::array{sum_to_odd(head, tail.low(), precision),
                      sum_to_odd(head, tail.high(), precision)};
  };
  const auto agree = [](const auto& ends) { return arb_equal(ends[0].get(), ends[1].get()) != 0; };
  auto ends = rounded_ends(0, value.range);
  if (!agree(ends) && value.head.odd_denominator() == 1) {
    const auto split = rounded_ends(value.head.coefficient(0, 0), value.tail);
    if (agree(split)) ends = split;
  }
  if (agree(ends)) return round_ball(result, ends[0], mode);

  std::array nearest{Real(precision - 2), Real(precision - 2)};
  for (int i = 0; i < 2; ++i) round_ball(nearest[i], ends[i], MPFR_RNDN);
  if (mpfr_equal_p(nearest[0], nearest[1]) != 0 && mpfr_regular_p(nearest[0].get()))
    near = nearest[0];
  return std::nullopt;
}

Enclosure evaluate_at(const expressions::Graph& graph, std::span<const Enclosure> arguments,
                      slong precision, ZeroSum zero_sum) {
  return Enclosures(graph, arguments, Bounds(0, 0, precision), zero_sum)[graph.root];
}

/// The ends of a finite value's range, rounded outward.
std::vector<Real> ends_of(const Enclosure& value, slong precision) {
  if (value.kind != Enclosure::Kind::finite) return {};
  std::vector ends(2, Real(precision));
  round_ball(ends[0], sum_to_odd(0, value.range.low(), precision + 2), MPFR_RNDD);
  round_ball(ends[1], sum_to_odd(0, value.range.high(), precision + 2), MPFR_RNDU);
  return ends;
}

}  // namespace

int Expression::round(mpfr_ptr result, const Call& call, mpfr_rnd_t mode) const {
  std::vector<Enclosure> arguments;
  slong spread = 0;
  Real x(128);
  for (int i = 0; i < graph_.arity; ++i) {
    mpfr_set(x, call[i], MPFR_RNDN);
    arguments.push_back(Enclosure::of(x));
    if (mpfr_regular_p(call[i])) spread = std::max(spread, std::abs(mpfr_get_exp(call[i])));
  }
  // Enough to see x^8 beside 1, and a thousand bits of cancellation beyond that.
  const slong most = mpfr_get_prec(result) + 8 * spread + 1024;
  // Beside an integer's unit, what binary32 takes for zero is zero too.
  const Type type = call.signature.results()[0];
  const FormatLayout format = layout_of(type.is_integer() ? FormatId::binary32 : type.format());
  const slong negligible = format.emin - format.precision - mpfr_get_prec(result);
  const ZeroSum zero_sum = call.rounding == Rounding::down ? ZeroSum::negative : ZeroSum::positive;
  std::optional<Real> near;
  for (slong precision = mpfr_get_prec(result) + 48;;) {
    Enclosure value = evaluate_at(graph_, arguments, precision, zero_sum);
    if (value.kind == Enclosure::Kind::nan && value.indeterminate && graph_.arity == 1) {
      if (mpfr_number_p(x.get()) != 0) {
        value = expressions::limit_at(graph_, x, std::max(precision, Ball::precision), zero_sum);
      } else if (mpfr_inf_p(x.get())) {
        if (const auto settled = settled_value(mpfr_signbit(x.get()) != 0, zero_sum))
          return mpfr_set(result, settled->get(), mode);
      }
    }
    if (const auto ternary = round_enclosure(result, value, mode, near)) return *ternary;
    // A value that may be zero is followed down past the format's numbers.
    const bool may_be_zero = value.kind == Enclosure::Kind::finite && value.sign() == 0;
    const slong last = may_be_zero ? most - format.emin : most;
    if (precision >= last) {
      if (may_be_zero &&
          arf_cmpabs_2exp_si(midpoint(value.range.magnitude().high()), negligible) < 0)
        near = Real(mpfr_get_prec(result), 0);
      throw Undecidable(std::move(near), ends_of(value, precision));
    }
    precision = std::min(3 * precision, last);
  }
}

/// The value that the expression has at both 2^4096 and 2^8192, to 256 bits.
std::optional<Real> Expression::settled_value(bool negative, ZeroSum zero_sum) const {
  std::array values{Real(256), Real(256)};
  for (int i = 0; i < 2; ++i) {
    const expressions::RationalPolynomial far(ball_power_of_two(4096 << i) * (negative ? -1 : 1));
    const Enclosure value = evaluate_at(graph_, std::array{Enclosure::exactly(far)}, 512, zero_sum);
    std::optional<Real> near;
    if (!round_enclosure(values[i], value, MPFR_RNDN, near)) {
      if (!near) return std::nullopt;
      values[i] = *near;
    }
    const int sign = mpfr_sgn(values[i].get());
    if (!mpfr_regular_p(values[i].get())) continue;
    if (mpfr_get_exp(values[i].get()) > 1024)
      mpfr_set_inf(values[i], sign);
    else if (mpfr_get_exp(values[i].get()) < -1074)
      mpfr_set_zero(values[i], sign);
  }
  return mpfr_equal_p(values[0], values[1]) != 0 ? std::optional(values[1]) : std::nullopt;
}

const OneSided* Expression::near_zero(const Bounds& x) const {
  if (graph_.arity > 1 || !x.is_above(-0x1p-9) || !x.is_below(0x1p-9)) return nullptr;
  std::call_once(expanded_, [&] {
    for (int negative = 0; negative < 2; ++negative) {
      const double sign = negative != 0 ? -1 : 1;
      for (slong reach = -10; reach >= -80 && !beside_zero_[negative]; reach *= 2) {
        beside_zero_[negative] =
            OneSided::at(graph_, 0, ball_power_of_two(below_every_format) * sign,
                         ball_power_of_two(reach) * sign);
      }
    }
  });
  const std::optional<OneSided>& side = beside_zero_[x.sign() < 0 ? 1 : 0];
  return side && side->covers(x) ? &*side : nullptr;
}

Series Expression::series(const Series& x, std::span<const Ball> others) const {
  const auto bounds = Bounds::of(x[0], x.precision());
  const OneSided* side = bounds && x.length() <= OneSided::order ? near_zero(*bounds) : nullptr;
  return side != nullptr ? (*side)(x) : expressions::expand(graph_, x, others);
}

std::vector<Enclosure> Expression::enclosures(const Bounds& x, ZeroSum zero_sum) const {
  std::vector all{Enclosures(graph_, x, zero_sum)[graph_.root]};
  if (const OneSided* side = near_zero(x)) all.push_back(side->over(x));
  return all;
}

Enclosure Expression::at_special(double x, ZeroSum zero_sum) const {
  return evaluate_at(graph_, std::array{Enclosure::of(Real(53, x))}, 128, zero_sum);
}

}  // namespace fpmath::inline oracle
