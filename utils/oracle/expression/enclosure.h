// What can be proved of an expression's value, at one input or over an interval of inputs.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/expression/graph.h"

namespace fpmath::inline oracle::expressions {

/// A value, as an exact polynomial in x plus exact multiples of *atoms*: values that are known only
/// by their bounds. So 1 - e^-x keeps its second term however small that is, and equal atoms
/// cancel.
struct Enclosure {
  enum class Kind { unknown, nan, infinite, zero, finite };

  Kind kind = Kind::unknown;
  /// Of an infinity or a zero.
  bool negative = false;
  /// Of a NaN: whether 0/0, ∞/∞, 0·∞ or ∞ - ∞ was met on the way to it, even in a condition.
  bool indeterminate = false;

  RationalPolynomial head{};
  /// The factor of each atom, by the node that made it.
  std::map<int, RationalPolynomial> atoms{};
  /// Of all but the head, and of the whole. A finite value may be zero, if its range allows.
  Bounds tail{};
  Bounds range{};

  [[nodiscard]] static Enclosure of(const Real& x);
  [[nodiscard]] static Enclosure exactly(RationalPolynomial head);
  /// Whether it is one rational number, other than zero.
  [[nodiscard]] bool is_constant() const {
    return kind == Kind::finite && atoms.empty() && head.degree() == 0;
  }
  /// 0 for a zero, or if that is not known.
  [[nodiscard]] int sign() const {
    if (kind == Kind::finite) return range.sign();
    return kind != Kind::infinite ? 0 : negative ? -1 : 1;
  }
};

/// The sign of a sum whose terms cancel. IEEE 754 has -0 when rounding down, and else +0.
enum class ZeroSum {
  positive,
  negative,
  /// For several modes at once: whatever depends on that sign is unknown.
  either,
};

/// The enclosures of a graph's nodes, each computed when it is first asked for. Infinities, NaNs
/// and the signs of zeros follow IEEE 754.
class Enclosures {
 public:
  /// `x` bounds the variable of the arguments' heads, and sets the precision. A finite argument
  /// needs only its head. `graph` outlives this.
  Enclosures(const Graph& graph, std::span<const Enclosure> arguments, Bounds x,
             ZeroSum zero_sum = ZeroSum::positive);
  /// For a first argument anywhere in `x`.
  Enclosures(const Graph& graph, const Bounds& x, ZeroSum zero_sum,
             std::span<const Ball> others = {});

  [[nodiscard]] const Enclosure& operator[](int node);
  /// The operand that a `select` takes, or the identity that holds for a call, if that is known.
  [[nodiscard]] std::optional<int> branch(int node);
  /// Whether a node is not zero, if that is known.
  [[nodiscard]] std::optional<bool> truth(int node);

 private:
  Enclosure evaluate(int place);
  Enclosure sum_of(const Node& node);
  [[nodiscard]] bool shows_sign_of_zero(int place, const Enclosure& value) const;
  Enclosure finish(Enclosure value);
  Enclosure with_atom(Enclosure value, int place, const std::optional<Bounds>& atom);

  Enclosure add(const Enclosure& a, const Enclosure& b);
  Enclosure subtract_multiple(const Enclosure& a, const RationalPolynomial& factor,
                              const Enclosure& b);
  Enclosure multiply(const Enclosure& a, const Enclosure& b, int place);
  Enclosure divide(const Enclosure& a, const Enclosure& b, int place);
  Enclosure floor(const Enclosure& a);
  Enclosure compare(Op op, const Enclosure& a, const Enclosure& b);

  Enclosure call(int place);
  std::optional<Enclosure> call_mpfr(int place);
  std::optional<Enclosure> rational_power(int place);
  std::optional<Enclosure> log_of_exponential(const Enclosure& a, int place);
  Enclosure call_over_range(int place);

  const Graph& graph_;
  std::vector<Enclosure> arguments_;
  Bounds x_;
  ZeroSum zero_sum_;
  std::vector<std::unique_ptr<Enclosure>> values_;
  std::map<int, Bounds> atoms_;
  bool met_indeterminate_ = false;
  bool met_zero_sum_ = false;
};

}  // namespace fpmath::inline oracle::expressions
