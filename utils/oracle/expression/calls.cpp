// The enclosures of calls.
#include <algorithm>

#include "fpmath/utils/oracle/expression/enclosure.h"
#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle::expressions {
namespace {

/// A number with a larger exponent is not made a rational, and gets no more precision.
constexpr slong max_exact_exponent = 1 << 15;

/// The number that an enclosure is, if MPFR can hold it.
std::optional<Real> as_real(const Enclosure& a) {
  using enum Enclosure::Kind;
  Real x(MPFR_PREC_MIN);
  if (a.kind == zero) mpfr_set_zero(x, a.negative ? -1 : 1);
  if (a.kind == infinite) mpfr_set_inf(x, a.negative ? -1 : 1);
  if (a.kind == unknown) return std::nullopt;
  if (a.kind != finite) return x;
  if (!a.is_constant() || a.head.odd_denominator() != 1) return std::nullopt;
  const Ball number = a.head.coefficient(0, 0);
  mpfr_set_prec(x, std::max<slong>(arb_bits(number.get()), MPFR_PREC_MIN));
  arf_get_mpfr(x, midpoint(number), MPFR_RNDN);
  return x;
}

/// After a NaN, an infinity or the zero base of a power, all that counts of a finite second
/// argument is its sign, and whether it is an odd exponent.
std::optional<Real> stand_in_after(const Real& first, const Node& call, const Enclosure& second) {
  const bool is_power = call.function->name == "pow";
  if (mpfr_regular_p(first.get()) || (mpfr_zero_p(first.get()) && !is_power) || second.sign() == 0)
    return std::nullopt;
  // A constant that MPFR cannot hold is no integer.
  if (is_power && mpfr_signbit(first.get()) != 0 && !mpfr_nan_p(first.get()) &&
      !second.is_constant() && arb_contains_int(second.range.ball().get()) != 0) {
    return std::nullopt;
  }
  return Real(MPFR_PREC_MIN, 0.5 * second.sign());
}

Ball value_over(const Function& function, const Ball& x, slong precision, bool is_steep) {
  const slong exponent = arf_abs_bound_lt_2exp_si(midpoint(x));
  if (is_steep && exponent > 0 && exponent < max_exact_exponent) precision += 2 * exponent;
  return function.series(Series(x, 1, 1, precision), {})[0];
}

}  // namespace

Enclosure Enclosures::call(int place) {
  const Node& node = graph_.nodes[place];
  const Enclosure& first = (*this)[node.operands[0]];
  const std::optional<int> identity = branch(place);
  // An identity does not keep the sign of a zero: log(1) is +0 even where 1 - 1 is -0.
  if (identity && first.kind == Enclosure::Kind::finite && !node.identities[0].first->after_mpfr &&
      (*this)[*identity].kind != Enclosure::Kind::zero)
    return (*this)[*identity];
  if (auto value = rational_power(place)) return *value;
  if (auto value = call_mpfr(place)) return *value;
  if (identity) return (*this)[*identity];
  if (first.kind == Enclosure::Kind::nan && node.operands.size() == 1) return first;
  if (first.kind != Enclosure::Kind::finite || node.operands.size() > 1) return {};
  if (node.function->name == "log") {
    if (auto value = log_of_exponential(first, place)) return *value;
  }
  return call_over_range(place);
}

/// Such as 32^2.2, which no bounds would show to be 2048.
std::optional<Enclosure> Enclosures::rational_power(int place) {
  const Node& node = graph_.nodes[place];
  if (node.function->name != "pow") return std::nullopt;
  const Enclosure& base = (*this)[node.operands[0]];
  const Enclosure& exponent = (*this)[node.operands[1]];
  if (!base.is_constant() || base.sign() < 0 || !exponent.is_constant()) return std::nullopt;
  const std::optional<RationalPolynomial> power = base.head.power(exponent.head);
  return power ? std::optional(finish(Enclosure::exactly(*power))) : std::nullopt;
}

/// MPFR knows the special values and the exact ones, but not those beyond its exponents.
std::optional<Enclosure> Enclosures::call_mpfr(int place) {
  const Node& node = graph_.nodes[place];
  if (!has_mpfr(*node.function)) return std::nullopt;
  std::vector<Real> numbers;
  for (const int operand : node.operands) {
    std::optional<Real> number = as_real((*this)[operand]);
    if (!number && !numbers.empty()) number = stand_in_after(numbers[0], node, (*this)[operand]);
    if (!number) return std::nullopt;
    numbers.push_back(std::move(*number));
  }
  static const Signature signature("T(T, T)", FormatId::binary128, FormatId::binary128);
  const Input no_encodings{};
  Call call{{}, no_encodings, signature, Rounding::nearest};
  for (std::size_t i = 0; i < numbers.size(); ++i) call.arguments[i] = numbers[i];

  Real value(x_.precision());
  const int ternary = node.function->value(value, call, MPFR_RNDZ);
  const bool regular = mpfr_regular_p(value.get());
  const slong exponent = regular ? std::abs(mpfr_get_exp(value.get())) : 0;
  if (ternary == 0 && exponent < max_exact_exponent) return finish(Enclosure::of(value));
  if (!regular || exponent >= mpfr_get_emax() - 1) return std::nullopt;
  const Ball inner(value);
  if (ternary < 0) mpfr_nextabove(value);
  if (ternary > 0) mpfr_nextbelow(value);
  return with_atom({}, place, Bounds(inner, Ball(value), x_.precision()));
}

/// log(q e^u + r) is u + log(q) + log1p(r / (q e^u)), which keeps a small r.
std::optional<Enclosure> Enclosures::log_of_exponential(const Enclosure& a, int place) {
  for (const auto& [atom, factor] : a.atoms) {
    const Node& maker = graph_.nodes[atom];
    if (maker.op != Op::call || maker.function->name != "exp") continue;
    const Bounds scale = factor.over(x_);
    const Bounds main = scale * atoms_.at(atom);
    Enclosure rest = a;
    rest.atoms.erase(atom);
    rest = finish(std::move(rest));
    if (main.sign() <= 0 || scale.sign() <= 0 || !rest.range.is_small_beside(main)) continue;

    const Enclosure& exponent = (*this)[maker.operands[0]];
    if (factor == 1 && rest.kind == Enclosure::Kind::zero && exponent.sign() != 0) return exponent;
    const auto rising = [&](auto function, const Bounds& x) {
      Ball low;
      Ball high;
      function(low.get(), x.low().get(), x_.precision());
      function(high.get(), x.high().get(), x_.precision());
      return Bounds(low, high, x_.precision());
    };
    return with_atom(exponent, place,
                     rising(arb_log, scale) + rising(arb_log1p, rest.range / main));
  }
  return std::nullopt;
}

Enclosure Enclosures::call_over_range(int place) {
  const Node& node = graph_.nodes[place];
  const Function& function = *node.function;
  const Bounds& x = (*this)[node.operands[0]].range;
  const slong precision = x_.precision();
  const auto [low, high] = domain_of(function);
  if (x.is_below(low) || x.is_above(high)) return {Enclosure::Kind::nan};
  const Monotone* monotone = monotone_named(function.name);
  if (monotone == nullptr) {
    std::optional<Bounds> value =
        Bounds::of(value_over(function, x.ball(), precision, true), precision);
    if (is_within_one(function)) {
      const Bounds unit(-1, 1, precision);
      value = value ? value->within(unit) : unit;
    }
    return with_atom({}, place, value);
  }
  if (arf_cmp_d(midpoint(x.low()), low) < 0 || arf_cmp_d(midpoint(x.high()), high) > 0) return {};
  const Ball a = value_over(function, x.low(), precision, monotone->is_steep);
  const Ball b = x.is_point() ? a : value_over(function, x.high(), precision, monotone->is_steep);
  if (!a.is_finite() || !b.is_finite()) return {};
  return with_atom({}, place, Bounds(a, b, precision));
}

}  // namespace fpmath::inline oracle::expressions
