#include "fpmath/utils/oracle/expression/removable.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/expression/laurent.h"

namespace fpmath::inline oracle::expressions {
namespace {

/// No zero or pole of a higher order is followed.
constexpr slong max_order = 1 << 20;

/// What a node is for all arguments just to one side of a point. It is finite if it has a series.
struct Germ {
  using enum Enclosure::Kind;

  Germ(Enclosure::Kind special = unknown, bool is_negative = false)
      : kind(special), negative(is_negative) {}
  Germ(Laurent terms) {
    if (std::abs(terms.order()) > max_order) return;
    kind = finite;
    negative = terms.sign() < 0;
    series = std::move(terms);
  }

  /// 0 for a zero, or if that is not known.
  [[nodiscard]] int sign() const {
    if (series) return series->sign();
    return kind != infinite ? 0 : negative ? -1 : 1;
  }

  Enclosure::Kind kind = unknown;
  bool negative = false;
  std::optional<Laurent> series;
};

Germ operator-(const Germ& a) { return a.series ? Germ(-*a.series) : Germ(a.kind, !a.negative); }

Germ operator+(const Germ& a, const Germ& b) {
  if (a.series && b.series) return *a.series + *b.series;
  if (a.kind == Germ::nan || b.kind == Germ::nan) return Germ::nan;
  if (a.kind == Germ::unknown || b.kind == Germ::unknown) return {};
  if (a.kind == b.kind && a.negative != b.negative)
    return a.kind == Germ::zero ? Germ::zero : Germ::nan;
  return a.kind == Germ::infinite || b.kind == Germ::zero ? a : b;
}

Germ operator*(const Germ& a, const Germ& b) {
  if (a.series && b.series) return *a.series * *b.series;
  if (a.kind == Germ::nan || b.kind == Germ::nan) return Germ::nan;
  for (const Germ* factor : {&a, &b}) {
    if (factor->kind != Germ::zero && factor->sign() == 0) return {};
  }
  if (!a.series && !b.series && a.kind != b.kind) return Germ::nan;
  return {a.series ? b.kind : a.kind, a.negative != b.negative};
}

Germ reciprocal_of(const Germ& a) {
  if (a.series) return a.sign() != 0 ? Germ(a.series->inverse()) : Germ();
  if (a.kind == Germ::zero) return {Germ::infinite, a.negative};
  return a.kind == Germ::infinite ? Germ(Germ::zero, a.negative) : a;
}

/// A function's value at one rational number.
Enclosure value_at(const Function& function, const RationalPolynomial& x, slong precision) {
  const Graph graph{{{Op::variable}, {Op::call, {0}, 0, &function}}, {}, 1};
  return Enclosures(graph, std::array{Enclosure::exactly(x)}, Bounds(0, 0, precision))[graph.root];
}

/// The leading terms of a series whose k-th derivative is a whole multiple of 2^-k, and their
/// count.
std::pair<RationalPolynomial, slong> whole_terms(const Series& series) {
  RationalPolynomial head;
  RationalPolynomial scale = 1;
  slong k = 0;
  for (; k < series.length(); scale = scale * (2 * ++k)) {
    const Ball scaled = series[k] * scale.coefficient(0, 0);
    if (mag_cmp_2exp_si(arb_radref(scaled.get()), -2) > 0) break;
    head = head + (RationalPolynomial(scaled + 0.5).floor() / scale).shifted(k);
  }
  return {head, k};
}

/// The germs of a graph's nodes at `point` + `side` t.
class Germs {
 public:
  Germs(const Graph& graph, const Real& point, int side, slong precision, ZeroSum zero_sum)
      : graph_(graph),
        precision_(precision),
        x_(RationalPolynomial(Ball(point)) + RationalPolynomial::variable() * side),
        nearby_(graph, std::array{Enclosure::exactly(x_)}, reach_at(point, precision), zero_sum),
        values_(graph.nodes.size()) {}

  const Germ& operator[](int place) {
    std::optional<Germ>& value = values_[place];
    if (!value) value = evaluate(place);
    return *value;
  }

 private:
  /// What holds for t throughout this is taken to hold down to 0: it starts far below every number
  /// that a format or a literal can be.
  static Bounds reach_at(const Real& point, slong precision) {
    const slong scale = mpfr_zero_p(point.get()) ? 0 : mpfr_get_exp(point.get());
    return {ball_power_of_two(-(slong{1} << 24)), ball_power_of_two(scale - 200), precision};
  }

  [[nodiscard]] Germ number(const RationalPolynomial& value) const {
    return value.is_zero() ? Germ(Germ::zero) : Laurent::exactly(value, precision_);
  }

  Germ evaluate(int place) {
    const Enclosure& plain = nearby_[place];
    if (plain.is_constant()) return number(plain.head);
    if (plain.kind != Germ::finite && plain.kind != Germ::unknown)
      return {plain.kind, plain.negative};

    const Node& node = graph_.nodes[place];
    const auto operand = [&](int i) -> const Germ& { return (*this)[node.operands[i]]; };
    switch (node.op) {
      case Op::variable: return number(x_);
      case Op::pi: return Laurent::constant(plain.range.ball(), precision_);
      case Op::negate: return -operand(0);
      case Op::add: return operand(0) + operand(1);
      case Op::multiply: return operand(0) * operand(1);
      case Op::divide: return operand(0) * reciprocal_of(operand(1));
      case Op::floor: return floor(operand(0));
      case Op::less:
      case Op::less_equal:
      case Op::equal: return compare(node);
      case Op::select:
        if (operand(0).kind == Germ::zero) return operand(2);
        return operand(0).kind == Germ::nan || operand(0).sign() != 0 ? operand(1) : Germ();
      case Op::call:
        return node.operands.size() > 1 ? by_identity(node) : call(*node.function, operand(0));
      default: return {};
    }
  }

  Germ compare(const Node& node) {
    const Germ& a = (*this)[node.operands[0]];
    const Germ& b = (*this)[node.operands[1]];
    if (a.kind == Germ::nan || b.kind == Germ::nan) return Germ::zero;
    const Germ gap = b + -a;
    // A NaN here is the gap between equal infinities.
    const bool same = gap.kind == Germ::zero || gap.kind == Germ::nan ||
                      (a.series && node.operands[0] == node.operands[1]);
    if (same) return number(node.op != Op::less ? 1 : 0);
    return gap.sign() == 0 ? Germ() : number(gap.sign() > 0 && node.op != Op::equal ? 1 : 0);
  }

  [[nodiscard]] Germ floor(const Germ& a) const {
    if (!a.series) return a;
    const Ball limit = a.series->limit();
    if (!(limit.upper() < 0x1p50)) return {};
    const auto nearest = static_cast<slong>(std::round(limit.nearest()));
    for (const slong whole : {nearest, nearest - 1}) {
      if (is_between(a, static_cast<double>(whole), static_cast<double>(whole + 1)))
        return number(whole);
    }
    return {};
  }

  /// The sign of a - bound.
  [[nodiscard]] int side_of(const Germ& a, double bound) const {
    if (std::isinf(bound)) return bound > 0 ? -1 : 1;
    return (a + number(RationalPolynomial(Ball(-bound)))).sign();
  }
  [[nodiscard]] bool is_between(const Germ& a, double low, double high) const {
    return side_of(a, low) > 0 && side_of(a, high) < 0;
  }

  Germ by_identity(const Node& node) {
    const Germ& first = (*this)[node.operands[0]];
    for (const auto& [identity, place] : node.identities) {
      if (first.series && is_between(first, identity->inside.low, identity->inside.high))
        return (*this)[place];
    }
    return {};
  }

  [[nodiscard]] Germ call(const Function& function, const Germ& argument) const {
    if (!argument.series) return argument.kind == Germ::nan ? argument : Germ();
    const Interval domain = domain_of(function);
    if (side_of(argument, domain.low) < 0 || side_of(argument, domain.high) > 0) return Germ::nan;
    const Laurent& u = *argument.series;
    if (!u.limit().is_finite()) return {};

    const std::optional<RationalPolynomial> centre = u.exact_limit();
    const Enclosure value = centre ? value_at(function, *centre, precision_) : Enclosure{};
    if (centre && (value.kind == Germ::infinite || value.kind == Germ::nan))
      return at_pole(function, u, *centre);

    const Series outer = function.series(Series(u.limit(), 1, Laurent::max_terms, precision_), {});
    if (!outer.is_finite()) return {};
    const bool exact_value = value.is_constant() || value.kind == Germ::zero;
    const auto whole_at = whole_derivatives_at(function);
    const auto [head, exact] = centre && whole_at && *centre == *whole_at
                                   ? whole_terms(outer)
                                   : std::pair(value.head, slong{exact_value ? 1 : 0});
    return u.inside({0, outer, Laurent::max_terms, head, exact});
  }

  [[nodiscard]] Germ at_pole(const Function& function, const Laurent& u,
                             const RationalPolynomial& centre) const {
    if (function.name == "tanpi") return -reciprocal_of(call(function, u + (0 - centre)));
    if (function.name == "tgamma" && centre.is_zero())
      return call(function, u + 1) * reciprocal_of(u);
    return {};
  }

  const Graph& graph_;
  slong precision_;
  RationalPolynomial x_;
  Enclosures nearby_;
  std::vector<std::optional<Germ>> values_;
};

}  // namespace

Enclosure limit_at(const Graph& graph, const Real& x, slong precision, ZeroSum zero_sum) {
  const int own_side = mpfr_signbit(x.get()) != 0 ? -1 : 1;
  std::array<Germ, 2> sides;
  for (int i = 0; i < 2; ++i) {
    sides[i] = Germs(graph, x, i == 0 ? own_side : -own_side, precision, zero_sum)[graph.root];
    const Germ& side = sides[i];
    const bool pole = side.series && side.series->order() < 0 && side.sign() != 0;
    if (pole || side.kind == Germ::nan || side.kind == Germ::infinite) return {Germ::nan};
  }
  std::array<Ball, 2> limits;
  std::array<std::optional<RationalPolynomial>, 2> exact{RationalPolynomial(),
                                                         RationalPolynomial()};
  for (int i = 0; i < 2; ++i) {
    if (sides[i].kind == Germ::zero) continue;
    const std::optional<Laurent>& series = sides[i].series;
    if (!series || !series->limit().is_finite()) return {};
    limits[i] = series->limit();
    exact[i] = series->exact_limit();
  }
  if (arb_overlaps(limits[0].get(), limits[1].get()) == 0) return {Germ::nan};
  const Bounds bounds(limits[0], limits[1], precision);
  const std::optional<RationalPolynomial>& own = exact[0];
  const std::optional<RationalPolynomial>& other = exact[1];
  if (!own || !other) return {.kind = Germ::finite, .tail = bounds, .range = bounds};
  if (*own != *other) return {Germ::nan};
  if (!own->is_zero()) return {.kind = Germ::finite, .head = *own, .range = bounds};
  const bool signed_zero = sides[0].kind == Germ::zero || sides[0].sign() != 0;
  return signed_zero ? Enclosure{Germ::zero, sides[0].negative} : Enclosure{};
}

}  // namespace fpmath::inline oracle::expressions
