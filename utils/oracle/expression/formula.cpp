#include "fpmath/utils/oracle/expression/formula.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>

#include "fpmath/utils/oracle/expression/expression.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline oracle {
namespace {

/// The table's function, if the expression only calls it on x, or on x and y.
const Function* called_plainly(const expressions::Graph& graph) {
  const expressions::Node& root = graph.nodes[graph.root];
  if (root.op != expressions::Op::call || std::ssize(root.operands) != graph.arity) return nullptr;
  for (int i = 0; i < graph.arity; ++i) {
    const expressions::Node& operand = graph.nodes[root.operands[i]];
    if (operand.op != expressions::Op::variable || operand.index != i) return nullptr;
  }
  return root.function;
}

Function function_of(std::string_view text, FormatId format, FormatId result) {
  const auto expression = std::make_shared<const Expression>(text, result);
  const int arity = expression->graph().arity;
  Function function{.rules = CRules::none};
  if (const Function* entry = format == result ? called_plainly(expression->graph()) : nullptr) {
    function = *entry;
    function.devices = 0;
    return function;
  }
  function.expression = expression;
  function.reads_rounding = std::ranges::count(expression->graph().nodes, expressions::Op::add,
                                               &expressions::Node::op) > 0;
  function.value = [expression](mpfr_ptr y, const Call& call, mpfr_rnd_t mode) {
    return expression->round(y, call, mode);
  };
  function.series = [expression](const Series& x, std::span<const Ball> others) {
    return expression->series(x, others);
  };
  constexpr std::array<std::string_view, 6> prototypes{"T(T)", "T(T, T)", "T(T, T, T)",
                                                       "R(T)", "R(T, T)", "R(T, T, T)"};
  function.prototype = prototypes.at(arity - 1 + (format == result ? 0 : 3));
  function.name = text;
  if (arity > 1) return function;

  for (const Classes side : {plus_infinity, minus_infinity}) {
    const double x = side == plus_infinity ? HUGE_VAL : -HUGE_VAL;
    if (expression->at_special(x, expressions::ZeroSum::positive).indeterminate)
      function.special_cases.push_back({{side}, {.nan_too = true}});
  }
  return function;
}

Operation operation_of(std::string_view name, std::string_view text, FormatId format,
                       FormatId result, std::string_view entry = {}) {
  static std::mutex mutex;
  static std::map<std::string, Function, std::less<>> functions;
  const std::scoped_lock lock(mutex);
  auto found = functions.find(name);
  if (found == functions.end()) {
    found = functions.emplace(name, function_of(text, format, result)).first;
    if (!entry.empty()) found->second.name = entry;
    if (entry == "erfinv") found->second.core = {-1, 1};
  }
  return {&found->second, format, result, std::string(name)};
}

std::string formats_text(FormatId format, FormatId result) {
  return format == result ? fmt::format("{}:", name(format))
                          : fmt::format("{}->{}:", name(format), name(result));
}

}  // namespace

std::string formula_name(std::string_view text, FormatId format, FormatId result) {
  std::string compact = lower_case(std::string(text));
  std::erase_if(compact, [](unsigned char c) { return std::isspace(c) != 0; });
  if (std::ranges::count(named_formulas(), compact, &NamedFormula::name) > 0) {
    compact += "(x)";
  } else {
    (void)expressions::parse(text, result);
  }
  return formats_text(format, result) + compact;
}

std::optional<Operation> find_formula(std::string_view name) {
  for (const FormatId format : all_formats) {
    for (const auto& [entry, text] : named_formulas()) {
      if (name != fmt::format("{}{}", entry, layout_of(format).suffix)) continue;
      // erfinv's text has a name that is known only within a call.
      return operation_of(name, entry == "erfinv" ? "erfinv(x)" : text, format, format, entry);
    }
    for (const FormatId result : all_formats) {
      const std::string formats = formats_text(format, result);
      if (name.starts_with(formats))
        return operation_of(name, name.substr(formats.size()), format, result);
    }
  }
  return std::nullopt;
}

std::vector<NamedFormula> named_formulas() {
  std::vector<NamedFormula> named;
  for (const expressions::Definition& definition : expressions::definitions()) {
    if (definition.is_entry) named.push_back({definition.name, definition.text});
  }
  return named;
}

}  // namespace fpmath::inline oracle
