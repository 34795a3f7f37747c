#include "fpmath/utils/oracle/expression/condition.h"

#include <algorithm>
#include <cctype>

#include "fpmath/utils/oracle/expression/expression.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {

Condition::Condition(const Operation& operation, const std::string& text)
    : text_(text),
      types_(operation.signature.arguments()),
      expression_(std::make_shared<const Expression>(text, operation.type)) {
  std::erase_if(text_, [](unsigned char c) { return std::isspace(c) != 0; });
  if (const int arity = expression_->graph().arity; arity > operation.arity()) {
    throw Error("{} has no argument {}", operation.name(), "xyz"[arity - 1]);
  }
}

std::optional<bool> Condition::holds_between(const Input& input, Encoding last,
                                             int argument) const {
  using namespace expressions;
  constexpr slong precision = 192;
  const Graph& graph = expression_->graph();
  std::vector<Enclosure> arguments;
  arguments.reserve(graph.arity);
  for (int i = 0; i < graph.arity; ++i)
    arguments.push_back(Enclosure::of(types_[i].exact(input[i])));
  Bounds x(0, 0, precision);
  if (argument < graph.arity && last != input[argument]) {
    const Real a = types_[argument].exact(input[argument]);
    const Real b = types_[argument].exact(last);
    if (mpfr_signbit(a.get()) != mpfr_signbit(b.get())) return std::nullopt;
    if (mpfr_regular_p(a.get()) && mpfr_regular_p(b.get())) {
      x = Bounds(Ball(a), Ball(b), precision);
      arguments[argument] = Enclosure::exactly(RationalPolynomial::variable());
    } else if (!mpfr_nan_p(a.get()) || !mpfr_nan_p(b.get())) {
      return std::nullopt;
    }
  }
  return Enclosures(graph, arguments, x).truth(graph.root);
}

std::vector<std::size_t> Condition::others(std::span<const Input> inputs) const {
  std::vector<std::size_t> kept;
  // One answer often serves a whole run of inputs that differ only in their first argument.
  for (std::size_t start = 0, end = 0; start < inputs.size(); start = end) {
    Input least = inputs[start];
    Encoding most = least[0];
    for (; end < inputs.size() && std::equal(least.begin() + 1, least.end(), &inputs[end][1]);
         ++end) {
      least[0] = std::min(least[0], inputs[end][0]);
      most = std::max(most, inputs[end][0]);
    }
    const std::optional<bool> all = holds_between(least, most);
    for (std::size_t i = start; i < end; ++i) {
      if (!(all ? all : holds_between(inputs[i], inputs[i][0])).value_or(false)) kept.push_back(i);
    }
  }
  return kept;
}

}  // namespace fpmath::inline oracle
