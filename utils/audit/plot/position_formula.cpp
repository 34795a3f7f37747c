#include "fpmath/utils/audit/plot/position_formula.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "fpmath/utils/oracle/expression/graph.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline audit {

using expressions::Op;
using PositionBounds = std::optional<Interval>;

struct PositionFormula::Step {
  Op op;
  /// The numbers of earlier steps, or that of the argument.
  std::array<int, 3> operands{};
  /// For a call.
  const Function* function = nullptr;
  const expressions::Monotone* monotone = nullptr;
  double (*in_libm)(double, double) = nullptr;
  /// A constant's for good, and otherwise the latest.
  PositionBounds value{};
};

namespace {

using FormulaStep = PositionFormula::Step;

Interval just(double x) { return {x, x}; }
bool is_one_number(Interval x) { return !(x.low < x.high); }

/// The C library's form of a common function, which is much quicker than MPFR's. Null for others.
auto libm_form(std::string_view name) {
  static const std::map<std::string_view, double (*)(double, double)> forms{
      {"exp", [](double x, double) { return std::exp(x); }},
      {"exp2", [](double x, double) { return std::exp2(x); }},
      {"log", [](double x, double) { return std::log(x); }},
      {"log2", [](double x, double) { return std::log2(x); }},
      {"sqrt", [](double x, double) { return std::sqrt(x); }},
      {"sin", [](double x, double) { return std::sin(x); }},
      {"cos", [](double x, double) { return std::cos(x); }},
      {"pow", [](double x, double y) { return std::pow(x, y); }},
      {"fmod", [](double x, double y) { return std::fmod(x, y); }}};
  const auto found = forms.find(name);
  return found != forms.end() ? found->second : nullptr;
}

double call_at(const FormulaStep& call, double x, double y) {
  if (call.in_libm != nullptr) return call.in_libm(x, y);
  static const Signature signature("T(T, T)", FormatId::binary64, FormatId::binary64);
  const Real first(53, x);
  const Real second(53, y);
  Real result(53);
  call.function->value(result, {{first, second}, Input{}, signature, Rounding::nearest}, MPFR_RNDN);
  return mpfr_get_d(result, MPFR_RNDN);
}

/// For an operation that is monotone in each operand, the extremes are at the corners.
PositionBounds from_corners(Interval a, Interval b, const auto& operation) {
  if (std::isnan(a.low) || std::isnan(b.low) || (is_one_number(a) && is_one_number(b)))
    return just(operation(a.low, b.low));
  const std::array corners{operation(a.low, b.low), operation(a.low, b.high),
                           operation(a.high, b.low), operation(a.high, b.high)};
  if (std::ranges::any_of(corners, [](double x) { return std::isnan(x); })) return std::nullopt;
  const auto [least, greatest] = std::ranges::minmax(corners);
  // Between infinite corners there may be a 0 times ∞.
  if (least != greatest && (std::isinf(least) || std::isinf(greatest))) return std::nullopt;
  return Interval{least, greatest};
}

PositionBounds call_over(const FormulaStep& call, Interval x, Interval y) {
  const auto at = [&](double first, double second) { return call_at(call, first, second); };
  if (!is_one_number(y)) return std::nullopt;
  if (is_one_number(x)) return just(at(x.low, y.low));
  if (call.monotone != nullptr) {
    const Interval domain = call.monotone->domain;
    if (x.high < domain.low || x.low > domain.high) return just(NAN);
    return from_corners(x, y, at);
  }
  if (call.function->name != "fmod") return std::nullopt;
  // Within less than half a period, it rises all the way unless it ends lower than it began.
  const Interval ends{at(x.low, y.low), at(x.high, y.low)};
  const bool rises = 2 * (x.high - x.low) < std::abs(y.low) && ends.low < ends.high;
  return rises ? PositionBounds(ends) : std::nullopt;
}

PositionBounds truth_if_known(bool always, bool never) {
  return always || never ? PositionBounds(just(always ? 1 : 0)) : std::nullopt;
}

/// The comparisons are written so that a NaN makes each of them never hold.
PositionBounds apply_step(const FormulaStep& step, Interval a, Interval b) {
  switch (step.op) {
    case Op::negate: return Interval{-a.high, -a.low};
    case Op::floor: return Interval{std::floor(a.low), std::floor(a.high)};
    case Op::add: return from_corners(a, b, std::plus());
    case Op::multiply: return from_corners(a, b, std::multiplies());
    case Op::divide:
      if (b.low <= 0 && b.high >= 0 && !is_one_number(b)) return std::nullopt;
      return from_corners(a, b, std::divides());
    case Op::less: return truth_if_known(a.high < b.low, !(a.low < b.high));
    case Op::less_equal: return truth_if_known(a.high <= b.low, !(a.low <= b.high));
    case Op::equal: {
      const bool overlap = a.low <= b.high && b.low <= a.high;
      return truth_if_known(a.low == b.high && a.high == b.low, !overlap);
    }
    default: return call_over(step, a, b);
  }
}

/// Adds the steps for a node, unless `numbers` has it, and gives the number of its own.
int add_steps(const expressions::Graph& graph, int place, std::map<int, int>& numbers,
              std::vector<FormulaStep>& steps) {
  if (const auto known = numbers.find(place); known != numbers.end()) return known->second;
  const expressions::Node& node = graph.nodes[place];
  FormulaStep step{node.op, {node.index}, node.function};
  for (std::size_t k = 0; k < node.operands.size(); ++k)
    step.operands.at(k) = add_steps(graph, node.operands[k], numbers, steps);
  if (node.operands.size() == 1) step.operands[1] = -1;
  if (node.op == Op::pi) step.value = just(std::numbers::pi);
  if (node.op == Op::nan) step.value = just(NAN);
  if (node.op == Op::number) {
    const Ball number = graph.numbers[node.index].coefficient(0, 128);
    step.value = just(arf_get_d(expressions::midpoint(number), ARF_RND_NEAR));
  }
  if (node.op == Op::call) {
    if (!expressions::has_mpfr(*node.function)) throw Error("--plot-by cannot call erfinv");
    step.monotone = expressions::monotone_named(node.function->name);
    step.in_libm = libm_form(node.function->name);
  }
  steps.push_back(step);
  return numbers[place] = static_cast<int>(steps.size()) - 1;
}

}  // namespace

PositionFormula::PositionFormula(const Operation& operation, const std::string& text) {
  const expressions::Graph graph = expressions::parse(text, operation.type);
  if (graph.arity > operation.arity())
    throw Error("--plot-by: {} has no argument {}", operation.name(), "xyz"[graph.arity - 1]);
  std::map<int, int> numbers;
  add_steps(graph, graph.root, numbers, steps_);
}

PositionFormula::PositionFormula(const PositionFormula& other) = default;
PositionFormula::~PositionFormula() = default;

std::optional<Interval> PositionFormula::over(std::span<const Interval> arguments) {
  for (Step& step : steps_) {
    if (step.op == Op::number || step.op == Op::pi || step.op == Op::nan) continue;
    if (step.op == Op::variable) {
      step.value = arguments[step.operands[0]];
      continue;
    }
    const PositionBounds& a = steps_[step.operands[0]].value;
    const PositionBounds b = step.operands[1] < 0 ? just(0) : steps_[step.operands[1]].value;
    if (step.op != Op::select) {
      step.value = a && b ? apply_step(step, *a, *b) : std::nullopt;
    } else if (a && a->low == 0 && a->high == 0) {
      step.value = steps_[step.operands[2]].value;
    } else {
      step.value = !a || (a->low <= 0 && a->high >= 0) ? std::nullopt : b;
    }
  }
  return steps_.back().value;
}

}  // namespace fpmath::inline audit
