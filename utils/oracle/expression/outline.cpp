#include "fpmath/utils/oracle/expression/outline.h"

#include <algorithm>
#include <map>

#include "fpmath/utils/oracle/expression/expression.h"

namespace fpmath::inline oracle {
namespace expressions {
namespace {

constexpr slong outline_precision = 192;

/// Follows the signs of the derivatives through the graph: 1, -1, 0 for a constant, or nothing.
class Directions {
 public:
  Directions(const Graph& graph, const Bounds& x)
      : graph_(graph), enclosures_(graph, x, ZeroSum::positive) {}

  std::optional<int> operator[](int place) {
    if (!known_.contains(place)) {
      const std::optional<int> found = find(place);
      known_[place] = found;
    }
    return known_[place];
  }

 private:
  static std::optional<int> of_sum(std::optional<int> a, std::optional<int> b) {
    return a && b && *a * *b >= 0 ? std::optional(*a != 0 ? *a : *b) : std::nullopt;
  }
  static std::optional<int> times(std::optional<int> direction, int sign) {
    return direction && (sign != 0 || *direction == 0) ? std::optional(*direction * sign)
                                                       : std::nullopt;
  }

  std::optional<int> find(int place) {
    const Node& node = graph_.nodes[place];
    const Enclosure& value = enclosures_[place];
    if (value.kind == Enclosure::Kind::zero || value.is_constant()) return 0;
    if (value.kind != Enclosure::Kind::finite) return std::nullopt;
    if (std::ranges::all_of(node.operands, [&](int operand) { return (*this)[operand] == 0; }))
      return node.op == Op::variable ? 1 : 0;
    const auto operand = [&](int i) { return (*this)[node.operands[i]]; };
    const auto sign = [&](int i) { return enclosures_[node.operands[i]].sign(); };
    switch (node.op) {
      case Op::negate: return times(operand(0), -1);
      case Op::add: return of_sum(operand(0), operand(1));
      case Op::multiply: return of_sum(times(operand(0), sign(1)), times(operand(1), sign(0)));
      case Op::divide: return of_sum(times(operand(0), sign(1)), times(operand(1), -sign(0)));
      default: break;
    }
    if (const Monotone* monotone =
            node.op == Op::call ? monotone_named(node.function->name) : nullptr)
      return times(operand(0), monotone->direction);
    const bool branches = node.op == Op::call || node.op == Op::select;
    const std::optional<int> chosen = branches ? enclosures_.branch(place) : std::nullopt;
    return chosen ? (*this)[*chosen] : std::nullopt;
  }

  const Graph& graph_;
  Enclosures enclosures_;
  std::map<int, std::optional<int>> known_;
};

/// The hull of the values at the numbers of a type.
class Hull {
 public:
  Hull(const Graph& graph, Type type) : graph_(graph), type_(type) {}

  /// The encodings have one sign, and are not zeros unless they are the same.
  void add(Encoding first, Encoding last) {
    if (--steps_ < 0) return;
    const Real a = type_.exact(first);
    const Bounds x(Ball(a), Ball(type_.exact(last)), outline_precision);
    const std::array argument{first == last ? Enclosure::of(a)
                                            : Enclosure::exactly(RationalPolynomial::variable())};
    const Enclosure value = Enclosures(graph_, argument, x)[graph_.root];
    // Intervals are loose where the argument occurs twice, so those of moderate size are halved.
    const Bounds size = x.magnitude();
    const bool wide = !size.is_above(0x1p12) && !size.is_below(0x1p-12) &&
                      last - first >= layout_of(type_.format()).min_normal() / 4;
    if (first != last && (wide || value.kind == Enclosure::Kind::unknown)) {
      add(first, first + (last - first) / 2);
      add(first + (last - first) / 2 + 1, last);
    } else if (value.kind == Enclosure::Kind::unknown) {
      steps_ = -1;
    } else if (value.kind == Enclosure::Kind::infinite) {
      mpfr_set_inf(value.negative ? low_ : high_, value.sign());
    } else if (value.kind != Enclosure::Kind::nan) {
      mpfr_min(low_, low_, as_bound(value.range.low(), MPFR_RNDD), MPFR_RNDD);
      mpfr_max(high_, high_, as_bound(value.range.high(), MPFR_RNDU), MPFR_RNDU);
    }
  }

  std::pair<Real, Real> bounds() && {
    if (steps_ < 0) return {Real(53, -HUGE_VAL), Real(53, HUGE_VAL)};
    return {std::move(low_), std::move(high_)};
  }

 private:
  /// A number beyond every format's exponents rounds as any other does.
  static Real as_bound(const Ball& x, mpfr_rnd_t mode) {
    constexpr slong far = 20000;
    const slong exponent = arf_abs_bound_lt_2exp_si(midpoint(x));
    Real bound(outline_precision);
    if (exponent > far || exponent < -far) {
      mpfr_set_si_2exp(bound, arf_sgn(midpoint(x)), exponent > 0 ? far : -far, mode);
    } else {
      arf_get_mpfr(bound, midpoint(x), mode);
    }
    return bound;
  }

  const Graph& graph_;
  Type type_;
  int steps_ = 4096;
  Real low_{outline_precision, HUGE_VAL};
  Real high_{outline_precision, -HUGE_VAL};
};

}  // namespace
}  // namespace expressions

std::optional<Outline> Outline::of(const Operation& operation) {
  const Function& function = *operation.function;
  if (operation.arity() != 1) return std::nullopt;
  if (function.expression) return Outline(function.expression);
  for (const Function* callable : expressions::callable_functions()) {
    if (callable->name == function.name && function.output.empty())
      return Outline(std::make_shared<const Expression>(function.name + "(x)", operation.format));
  }
  return std::nullopt;
}

int Outline::parity() const {
  using expressions::Op;
  const expressions::Graph& graph = expression_->graph();
  std::vector<int> parities;
  for (const expressions::Node& node : graph.nodes) {
    const auto operand = [&](int i) { return parities[node.operands[i]]; };
    int parity = 0;
    if (node.op == Op::variable) {
      parity = -1;
    } else if (node.op == Op::multiply || node.op == Op::divide) {
      parity = operand(0) * operand(1);
    } else if (std::ranges::all_of(node.operands, [&](int i) { return parities[i] == 1; })) {
      parity = 1;
    } else if (node.op == Op::negate || (node.op == Op::add && operand(0) == operand(1))) {
      parity = operand(0);
    } else if (node.op == Op::call && operand(0) == -1) {
      parity = expressions::parity_of(*node.function);
    }
    parities.push_back(parity);
  }
  return parities[graph.root];
}

int Outline::direction(const Real& low, const Real& high) const {
  if (!mpfr_regular_p(low.get()) || !mpfr_regular_p(high.get())) return 0;
  const expressions::Graph& graph = expression_->graph();
  const expressions::Bounds x(Ball(low), Ball(high), expressions::outline_precision);
  if (const auto found = expressions::Directions(graph, x)[graph.root])
    return *found != 0 ? *found : 1;
  const Ball slope = expression_->series(Series(x.ball(), 1, 2, 64), {})[1];
  return arb_is_positive(slope.get()) - arb_is_negative(slope.get());
}

std::pair<Real, Real> Outline::range(Type argument) const {
  const FormatLayout layout = layout_of(argument.format());
  expressions::Hull hull(expression_->graph(), argument);
  for (const Encoding sign : {Encoding{0}, layout.sign_mask()}) {
    if (sign == 0 || layout.has_minus_zero()) hull.add(sign, sign);
    hull.add(sign + 1, sign + layout.infinity() - 1);
  }
  return std::move(hull).bounds();
}

}  // namespace fpmath::inline oracle
