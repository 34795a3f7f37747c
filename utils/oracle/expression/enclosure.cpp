// Arithmetic and comparisons. calls.cpp has the functions.
#include "fpmath/utils/oracle/expression/enclosure.h"

#include <algorithm>

namespace fpmath::inline oracle::expressions {
namespace {

using Kind = Enclosure::Kind;

/// A longer head becomes an atom.
constexpr slong max_head_degree = 16;
constexpr slong max_head_bits = 1 << 17;

Enclosure indeterminate() { return {.kind = Kind::nan, .indeterminate = true}; }

/// The result of an operation with a NaN, or with something unknown.
std::optional<Enclosure> contagion(const Enclosure& a, const Enclosure& b) {
  if (a.kind == Kind::nan) return a;
  if (b.kind == Kind::nan) return b;
  if (a.kind == Kind::unknown || b.kind == Kind::unknown) return Enclosure{};
  return std::nullopt;
}

/// A zero or an infinity with the sign of a product, which is unknown if that of a factor is.
Enclosure with_sign_of_product(Kind kind, const Enclosure& a, const Enclosure& b) {
  bool negative = false;
  for (const Enclosure* factor : {&a, &b}) {
    if (factor->kind == Kind::finite && factor->sign() == 0) return {};
    negative = negative != (factor->kind == Kind::finite ? factor->sign() < 0 : factor->negative);
  }
  return {kind, negative};
}

void add_atoms(Enclosure& sum, const RationalPolynomial& factor, const Enclosure& more) {
  for (const auto& [atom, own] : more.atoms) {
    RationalPolynomial& total = sum.atoms[atom];
    total = total + factor * own;
    if (total.is_zero()) sum.atoms.erase(atom);
  }
}

Enclosure negated(Enclosure a) {
  a.negative = !a.negative;
  if (a.kind != Kind::finite) return a;
  a.head = 0 - a.head;
  for (auto& [atom, factor] : a.atoms) factor = 0 - factor;
  a.tail = -a.tail;
  a.range = -a.range;
  return a;
}

bool is_negation(const Graph& graph, int node, int of) {
  return graph.nodes[node].op == Op::negate && graph.nodes[node].operands[0] == of;
}

Enclosure narrowed(Enclosure a, const Bounds& range) {
  if (a.kind == Kind::finite) a.range = a.range.within(range);
  return a;
}

}  // namespace

Enclosure Enclosure::of(const Real& x) {
  const bool negative = mpfr_signbit(x.get()) != 0;
  if (mpfr_regular_p(x.get())) return exactly(RationalPolynomial(Ball(x)));
  if (mpfr_nan_p(x.get())) return {Kind::nan};
  return {mpfr_inf_p(x.get()) ? Kind::infinite : Kind::zero, negative};
}

Enclosure Enclosure::exactly(RationalPolynomial head) {
  return {.kind = head.is_zero() ? Kind::zero : Kind::finite, .head = std::move(head)};
}

Enclosures::Enclosures(const Graph& graph, std::span<const Enclosure> arguments, Bounds x,
                       ZeroSum zero_sum)
    : graph_(graph),
      arguments_(arguments.begin(), arguments.end()),
      x_(std::move(x)),
      zero_sum_(zero_sum),
      values_(graph.nodes.size()) {}

Enclosures::Enclosures(const Graph& graph, const Bounds& x, ZeroSum zero_sum,
                       std::span<const Ball> others)
    : Enclosures(graph, std::array{Enclosure::exactly(RationalPolynomial::variable())}, x,
                 zero_sum) {
  // A ball does not tell the sign of a zero.
  for (const Ball& other : others) {
    const bool known =
        other.is_finite() && arb_is_exact(other.get()) != 0 && arb_is_zero(other.get()) == 0;
    arguments_.push_back(known ? Enclosure::exactly(RationalPolynomial(other)) : Enclosure{});
  }
}

const Enclosure& Enclosures::operator[](int node) {
  if (!values_[node]) {
    Enclosure value = evaluate(node);
    if (zero_sum_ == ZeroSum::either && met_zero_sum_ && shows_sign_of_zero(node, value))
      value = {};
    met_indeterminate_ = met_indeterminate_ || value.indeterminate;
    value.indeterminate = met_indeterminate_ && value.kind == Kind::nan;
    values_[node] = std::make_unique<Enclosure>(std::move(value));
  }
  return *values_[node];
}

/// Whether the value may change with the sign of a zero: it is the whole result and a zero, or a
/// zero operand gave it, as in 1/0 and atan2(0, -1). `signbit` divides by its zero.
bool Enclosures::shows_sign_of_zero(int place, const Enclosure& value) const {
  if (value.kind == Kind::zero && place == graph_.root) return true;
  const Node& node = graph_.nodes[place];
  if (value.kind != Kind::infinite && (node.op != Op::call || node.function->name != "atan2"))
    return false;
  return std::ranges::any_of(node.operands, [&](int operand) {
    return values_[operand] && values_[operand]->kind == Kind::zero;
  });
}

std::optional<bool> Enclosures::truth(int node) {
  const Enclosure& value = (*this)[node];
  if (value.kind == Kind::zero) return false;
  if (value.kind == Kind::nan || value.sign() != 0) return true;
  return std::nullopt;
}

std::optional<int> Enclosures::branch(int node) {
  const Node& own = graph_.nodes[node];
  if (own.op == Op::select) {
    const std::optional<bool> holds = truth(own.operands[0]);
    return holds ? std::optional(own.operands[*holds ? 1 : 2]) : std::nullopt;
  }
  const Enclosure& first = (*this)[own.operands[0]];
  if (first.kind != Kind::finite && first.kind != Kind::zero) return std::nullopt;
  for (const auto& [identity, place] : own.identities) {
    if (first.range.is_above(identity->inside.low) && first.range.is_below(identity->inside.high))
      return place;
  }
  return std::nullopt;
}

Enclosure Enclosures::evaluate(int place) {
  const Node& node = graph_.nodes[place];
  const auto operand = [&](int i) -> const Enclosure& { return (*this)[node.operands[i]]; };
  switch (node.op) {
    case Op::variable: return finish(arguments_.at(node.index));
    case Op::number: return finish(Enclosure::exactly(graph_.numbers[node.index]));
    case Op::pi: {
      Ball pi;
      arb_const_pi(pi.get(), x_.precision());
      return with_atom({}, place, Bounds::of(pi, x_.precision()));
    }
    case Op::nan: return {Kind::nan};
    case Op::negate: return negated(operand(0));
    case Op::add: return sum_of(node);
    case Op::multiply: return multiply(operand(0), operand(1), place);
    case Op::divide: return divide(operand(0), operand(1), place);
    case Op::floor: return floor(operand(0));
    case Op::less:
    case Op::less_equal:
    case Op::equal: return compare(node.op, operand(0), operand(1));
    case Op::select: {
      const std::optional<int> chosen = branch(place);
      return chosen ? (*this)[*chosen] : Enclosure{};
    }
    case Op::call: return call(place);
  }
  __builtin_unreachable();
}

Enclosure Enclosures::sum_of(const Node& node) {
  const Enclosure& a = (*this)[node.operands[0]];
  const Enclosure& b = (*this)[node.operands[1]];
  Enclosure sum = add(a, b);
  if (sum.kind != Kind::zero || (a.kind == Kind::zero && a.negative == b.negative)) return sum;
  // Terms that cancel may be zeros of one sign somewhere, unless one is the other negated.
  if (a.kind == Kind::finite && a.sign() == 0 &&
      !is_negation(graph_, node.operands[0], node.operands[1]) &&
      !is_negation(graph_, node.operands[1], node.operands[0])) {
    return {};
  }
  met_zero_sum_ = true;
  return {Kind::zero, zero_sum_ == ZeroSum::negative};
}

/// Gives a head and atoms their bounds.
Enclosure Enclosures::finish(Enclosure value) {
  if (value.kind != Kind::finite) return value;
  if (value.head.is_zero() && value.atoms.empty()) return {Kind::zero};
  value.tail = {};
  for (const auto& [atom, factor] : value.atoms) {
    value.tail = value.tail + (factor == 1 ? atoms_.at(atom) : factor.over(x_) * atoms_.at(atom));
  }
  value.range = value.head.over(x_) + value.tail;
  return value;
}

/// `value` plus the node's own atom.
Enclosure Enclosures::with_atom(Enclosure value, int place, const std::optional<Bounds>& atom) {
  if (!atom) return {};
  atoms_[place] = *atom;
  value.kind = Kind::finite;
  value.atoms[place] = 1;
  return finish(std::move(value));
}

Enclosure Enclosures::add(const Enclosure& a, const Enclosure& b) {
  if (auto special = contagion(a, b)) return *special;
  if (a.kind == Kind::infinite)
    return b.kind == Kind::infinite && a.negative != b.negative ? indeterminate() : a;
  if (a.kind == Kind::zero && b.kind == Kind::zero) return {Kind::zero, a.negative && b.negative};
  if (a.kind == Kind::zero || b.kind == Kind::infinite) return b;
  if (b.kind == Kind::zero) return a;
  return narrowed(subtract_multiple(a, -1, b), a.range + b.range);
}

Enclosure Enclosures::subtract_multiple(const Enclosure& a, const RationalPolynomial& factor,
                                        const Enclosure& b) {
  Enclosure rest{.kind = Kind::finite, .head = a.head - factor * b.head, .atoms = a.atoms};
  add_atoms(rest, 0 - factor, b);
  return finish(std::move(rest));
}

Enclosure Enclosures::multiply(const Enclosure& a, const Enclosure& b, int place) {
  if (auto special = contagion(a, b)) return *special;
  const bool zero = a.kind == Kind::zero || b.kind == Kind::zero;
  const bool infinite = a.kind == Kind::infinite || b.kind == Kind::infinite;
  if (zero && infinite) return indeterminate();
  if (zero || infinite) return with_sign_of_product(zero ? Kind::zero : Kind::infinite, a, b);

  const auto times = [&](const Bounds& x, const Bounds& y) {
    return &a == &b ? x.magnitude() * x.magnitude() : x * y;
  };
  const Bounds range = times(a.range, b.range);
  if (a.head.degree() + b.head.degree() > max_head_degree ||
      a.head.bits() + b.head.bits() > max_head_bits) {
    return with_atom({}, place, range);
  }
  Enclosure product{.kind = Kind::finite, .head = a.head * b.head};
  add_atoms(product, a.head, b);
  add_atoms(product, b.head, a);
  return narrowed(a.atoms.empty() || b.atoms.empty()
                      ? finish(std::move(product))
                      : with_atom(std::move(product), place, times(a.tail, b.tail)),
                  range);
}

/// For any q, a/b is q + (a - q b)/b. The heads, and each atom that both have, suggest a q.
Enclosure Enclosures::divide(const Enclosure& a, const Enclosure& b, int place) {
  if (auto special = contagion(a, b)) return *special;
  if (a.kind == b.kind && a.kind != Kind::finite) return indeterminate();
  if (a.kind == Kind::zero || b.kind == Kind::infinite)
    return with_sign_of_product(Kind::zero, a, b);
  if (a.kind == Kind::infinite || b.kind == Kind::zero)
    return with_sign_of_product(Kind::infinite, a, b);
  if (b.sign() == 0) return {};
  if (b.is_constant()) return multiply(a, finish(Enclosure::exactly(1 / b.head)), place);

  const Bounds range = a.range / b.range;
  std::vector<RationalPolynomial> quotients;
  if (!b.head.is_zero()) quotients.push_back(a.head / b.head);
  for (const auto& [atom, factor] : b.atoms) {
    if (a.atoms.contains(atom)) quotients.push_back(a.atoms.at(atom) / factor);
  }
  for (const RationalPolynomial& quotient : quotients) {
    if (quotient.is_zero() || quotient.bits() > max_head_bits) continue;
    const Enclosure rest = subtract_multiple(a, quotient, b);
    if (rest.kind == Kind::zero && a.sign() != 0) return finish(Enclosure::exactly(quotient));
    if (rest.kind == Kind::finite && rest.range.is_small_beside(a.range))
      return narrowed(with_atom(Enclosure::exactly(quotient), place, rest.range / b.range), range);
  }
  return with_atom({}, place, range);
}

Enclosure Enclosures::floor(const Enclosure& a) {
  if (a.kind != Kind::finite) return a;
  if (a.is_constant()) return finish(Enclosure::exactly(a.head.floor()));
  // Where the value may be a zero, that keeps its sign.
  if (a.sign() == 0 || arf_cmpabs_2exp_si(midpoint(a.range.magnitude().high()), max_head_bits) > 0)
    return {};
  Ball low;
  Ball high;
  arf_floor(midpoint(low), midpoint(a.range.low()));
  arf_floor(midpoint(high), midpoint(a.range.high()));
  if (arb_equal(low.get(), high.get()) == 0) return {};
  return finish(Enclosure::exactly(RationalPolynomial(low)));
}

Enclosure Enclosures::compare(Op op, const Enclosure& a, const Enclosure& b) {
  const auto answer = [&](bool holds) { return finish(Enclosure::exactly(holds ? 1 : 0)); };
  if (a.kind == Kind::nan || b.kind == Kind::nan) return answer(false);
  const Enclosure gap = add(b, negated(a));
  if (gap.kind == Kind::unknown) return {};
  // A NaN here is the gap between equal infinities.
  if (gap.kind == Kind::zero || gap.kind == Kind::nan) return answer(op != Op::less);
  if (gap.sign() != 0) return answer(gap.sign() > 0 && op != Op::equal);
  if (op == Op::less_equal && arf_sgn(midpoint(gap.range.low())) == 0) return answer(true);
  if (op == Op::less && arf_sgn(midpoint(gap.range.high())) == 0) return answer(false);
  return {};
}

}  // namespace fpmath::inline oracle::expressions
