#include "fpmath/utils/oracle/expression/expansion.h"

#include <algorithm>

namespace fpmath::inline oracle::expressions {
namespace {

/// The most zeros that quotients may cancel in all.
constexpr slong spare_terms = 12;
constexpr slong max_series_precision = 4096;

/// A node's series about one place; or about a point, and about an interval that holds the point.
using Layers = std::vector<Series>;

class Expander {
 public:
  /// `enclosures` decides the conditions. With one layer it bounds the constant terms too.
  Expander(const Graph& graph, Enclosures& enclosures, Layers x, std::span<const Ball> others)
      : graph_(graph),
        enclosures_(enclosures),
        x_(std::move(x)),
        others_(others),
        values_(graph.nodes.size()) {}

  const Layers& operator[](int place) {
    Layers& value = values_[place];
    if (!value.empty()) return value;
    value = evaluate(place);
    if (x_.size() == 1) tighten(value[0], enclosures_[place]);
    return value;
  }

  /// The terms at the end that are not to be used.
  [[nodiscard]] slong lost() const { return lost_; }

 private:
  /// This is where 1 + erf(x) gets its digits back.
  static void tighten(Series& series, const Enclosure& enclosure) {
    if (enclosure.kind != Enclosure::Kind::finite || !series[0].is_finite()) return;
    const Ball other = enclosure.range.ball();
    if (mag_cmp(arb_radref(other.get()), arb_radref(series[0].get())) < 0) series.set(0, other);
  }

  template <typename Make>
  Layers each(const Make& make) const {
    Layers layers;
    for (std::size_t i = 0; i < x_.size(); ++i) layers.push_back(make(i));
    return layers;
  }
  [[nodiscard]] Layers constant(const Ball& value) const {
    return each([&](std::size_t i) { return x_[i].constant(value); });
  }
  [[nodiscard]] Layers not_smooth() const {
    return each([&](std::size_t i) { return x_[i].indeterminate(); });
  }

  Layers evaluate(int place) {
    const Node& node = graph_.nodes[place];
    const slong precision = x_[0].precision();
    const auto operand = [&](int k) -> const Layers& { return (*this)[node.operands[k]]; };
    switch (node.op) {
      case Op::variable: return node.index == 0 ? x_ : constant(others_[node.index - 1]);
      case Op::number: return constant(graph_.numbers[node.index].coefficient(0, precision));
      case Op::pi: return constant(x_[0].pi()[0]);
      case Op::nan: return not_smooth();
      case Op::floor:
      case Op::less:
      case Op::less_equal:
      case Op::equal: {
        const Enclosure& step = enclosures_[place];
        return step.is_constant() || step.kind == Enclosure::Kind::zero
                   ? constant(step.head.coefficient(0, precision))
                   : not_smooth();
      }
      case Op::select: return through_branch(place);
      default: break;
    }
    if (node.op == Op::call && node.operands.size() > 1) return through_branch(place);
    // Arb takes zero times anything for zero.
    for (const int each_operand : node.operands) {
      if (!std::ranges::all_of((*this)[each_operand], &Series::is_finite)) return not_smooth();
    }
    if (node.op == Op::divide) return quotient(operand(0), operand(1));
    return each([&](std::size_t i) {
      const Series& a = operand(0)[i];
      if (node.op == Op::negate) return -a;
      if (node.op == Op::call) return composed(*node.function, a);
      return node.op == Op::add ? a + operand(1)[i] : a * operand(1)[i];
    });
  }

  Layers through_branch(int place) {
    const std::optional<int> chosen = enclosures_.branch(place);
    return chosen ? (*this)[*chosen] : not_smooth();
  }

  /// If g has m zeros at the point, term k of g/t^m anywhere in the interval is a mean of term
  /// k + m of g over the interval.
  Layers quotient(const Layers& a, const Layers& b) {
    slong zeros = 0;
    while (x_.size() > 1 && zeros <= spare_terms && arb_is_zero(a[0][zeros].get()) != 0 &&
           arb_is_zero(b[0][zeros].get()) != 0) {
      ++zeros;
    }
    lost_ += zeros;
    return each([&](std::size_t i) {
      if (arb_contains_zero(b[i][zeros].get()) != 0) return x_[i].indeterminate();
      return a[i].without_first(zeros) / b[i].without_first(zeros);
    });
  }

  /// A function's own series takes only a line.
  static Series composed(const Function& function, const Series& inner) {
    if (inner.degree() == 1) return function.series(inner, {});
    const slong length = inner.degree() < 1 ? 1 : inner.length();
    const Series outer = function.series(Series(inner[0], 1, length, inner.precision()), {});
    return outer.is_finite() ? outer.about(inner) : inner.indeterminate();
  }

  const Graph& graph_;
  Enclosures& enclosures_;
  Layers x_;
  std::span<const Ball> others_;
  std::vector<Layers> values_;
  slong lost_ = 0;
};

}  // namespace

Series expand(const Graph& graph, const Series& x, std::span<const Ball> others) {
  if (!x[0].is_finite()) return x.indeterminate();
  for (slong precision = x.precision() + 32;; precision *= 2) {
    Enclosures enclosures(graph, Bounds(x[0], x[0], precision), ZeroSum::either, others);
    Expander expander(graph, enclosures, {x.with(x.length(), precision)}, others);
    const Series& series = expander[graph.root][0];
    if (arb_is_exact(x[0].get()) == 0 || precision > max_series_precision ||
        arb_rel_accuracy_bits(series[0].get()) >= x.precision() - 8) {
      return series.is_finite() ? series.with(x.length(), x.precision()) : x.indeterminate();
    }
  }
}

std::optional<OneSided> OneSided::at(const Graph& graph, const Ball& point, const Ball& nearest,
                                     const Ball& reach) {
  constexpr slong precision = Ball::precision;
  constexpr slong length = order + 1 + spare_terms;
  Enclosures enclosures(graph, Bounds(point + nearest, point + reach, precision), ZeroSum::either);
  const Ball interval = Bounds(point, point + reach, precision).ball();
  Expander expander(graph, enclosures,
                    {Series(point, 1, length, precision), Series(interval, 1, length, precision)},
                    {});
  const Layers& layers = expander[graph.root];
  if (expander.lost() > spare_terms || !std::ranges::all_of(layers, &Series::is_finite))
    return std::nullopt;

  OneSided side{{}, Bounds(nearest, reach, precision)};
  Ball size;
  Ball last;
  Ball power = 1;
  for (slong k = 0; k <= order; ++k, power = power * reach) {
    size.widen(last);
    last = side.terms.emplace_back(layers[k < order ? 0 : 1][k]) * power;
  }
  // A remainder that is not far below the other terms would decide too little.
  return times_power_of_two(last, 150).upper() <= size.upper() ? std::optional(side) : std::nullopt;
}

bool OneSided::covers(const Bounds& t) const {
  return arf_cmp(midpoint(reach.low()), midpoint(t.low())) <= 0 &&
         arf_cmp(midpoint(t.high()), midpoint(reach.high())) <= 0;
}

Series OneSided::operator()(const Series& t) const {
  Series sum = t.constant(terms[order]);
  for (slong k = order - 1; k >= 0; --k) sum = sum * t + t.constant(terms[k]);
  return sum;
}

Enclosure OneSided::over(const Bounds& t) const {
  Enclosure value{.kind = Enclosure::Kind::finite};
  RationalPolynomial power = 1;
  slong exact = 0;
  for (; exact < order && arb_is_exact(terms[exact].get()) != 0; ++exact) {
    value.head = value.head + RationalPolynomial(terms[exact]) * power;
    power = power * RationalPolynomial::variable();
  }
  for (slong k = order; k >= 0; --k) {
    value.tail = value.tail * t;
    if (k >= exact) value.tail = value.tail + Bounds(terms[k], terms[k], t.precision());
  }
  value.range = value.head.over(t) + value.tail;
  return value;
}

}  // namespace fpmath::inline oracle::expressions
