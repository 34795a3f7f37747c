#include "fpmath/utils/oracle/expression/formula.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <mutex>

#include "fpmath/utils/oracle/expression/expression.h"
#include "fpmath/utils/oracle/mpfr/exact_values.h"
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

/// C converts an integer to an unsigned type modulo 2^width.
void wrap_to(int width, Function& conversion) {
  conversion.value = [width](mpfr_ptr y, const Call& call, mpfr_rnd_t mode) {
    const Real modulus(53, std::ldexp(1, width));
    Real rest(128);
    mpfr_fmod(rest, call[0], modulus, MPFR_RNDN);
    if (mpfr_sgn(rest.get()) < 0) mpfr_add(rest, rest, modulus, MPFR_RNDN);
    return mpfr_abs(y, rest.get(), mode);
  };
  conversion.quick = width <= 32 ? Quick::wrapped : Quick::none;
}

/// A conversion from or to an integer, if `text` is one. Its value is exact, so it needs no series.
std::optional<Function> integer_conversion(std::string_view text, Type format, Type result) {
  if (result.is_pair() || (!format.is_integer() && !result.is_integer())) return std::nullopt;
  Function function{.name = std::string(text), .is_conversion = true, .rules = CRules::none};
  const auto is = [&](std::string_view spelling, Evaluator value, Quick form) {
    if (text != spelling) return false;
    function.value = std::move(value);
    if (result.width() <= 64) function.quick = form;
    return true;
  };
  const bool found =
      is("x", mpfr_set, Quick::first) ||
      (!format.is_integer() && (is("trunc(x)", exact_values::to_integer(MPFR_RNDZ), Quick::trunc) ||
                                is("floor(x)", exact_values::to_integer(MPFR_RNDD), Quick::floor) ||
                                is("ceil(x)", exact_values::to_integer(MPFR_RNDU), Quick::ceil)));
  if (!found) return std::nullopt;
  if (format.is_integer() && result.is_integer() && result.least() == 0 &&
      (format.least() < 0 || format.greatest() > result.greatest()))
    wrap_to(result.width(), function);
  return function;
}

Function function_of(std::string_view text, Type format, Type result) {
  const auto expression = std::make_shared<const Expression>(text, result);
  const int arity = expression->graph().arity;
  const Function* const entry = format.is_integer() ? nullptr : called_plainly(expression->graph());
  Function function{.rules = CRules::none};
  if (entry != nullptr && format == result) {
    function = *entry;
    function.devices = 0;
    return function;
  }
  const auto with_types = [&](Function untyped) {
    constexpr std::array<std::string_view, 6> prototypes{"T(T)", "T(T, T)", "T(T, T, T)",
                                                         "R(T)", "R(T, T)", "R(T, T, T)"};
    untyped.prototype = prototypes.at(arity - 1 + (format == result ? 0 : 3));
    if (result.is_integer()) untyped.match = Match::rounded;
    return untyped;
  };
  if (const auto conversion = integer_conversion(text, format, result))
    return with_types(*conversion);
  if (entry != nullptr && entry->series && result.is_pair()) {
    return with_types({.name = entry->name,
                       .value = entry->value,
                       .series = entry->series,
                       .monotone = entry->monotone,
                       .oscillation = entry->oscillation,
                       .core = entry->core,
                       .rules = CRules::none,
                       .special_cases = entry->special_cases});
  }
  function = with_types(function);
  function.is_conversion = text == "x";
  function.expression = expression;
  function.reads_rounding = std::ranges::count(expression->graph().nodes, expressions::Op::add,
                                               &expressions::Node::op) > 0;
  function.value = [expression](mpfr_ptr y, const Call& call, mpfr_rnd_t mode) {
    return expression->round(y, call, mode);
  };
  function.series = [expression](const Series& x, std::span<const Ball> others) {
    return expression->series(x, others);
  };
  function.name = text;
  if (arity > 1) return function;

  for (const Classes side : {plus_infinity, minus_infinity}) {
    const double x = side == plus_infinity ? HUGE_VAL : -HUGE_VAL;
    if (expression->at_special(x, expressions::ZeroSum::positive).indeterminate)
      function.special_cases.push_back({{side}, {.nan_too = true}});
  }
  return function;
}

Operation operation_of(std::string_view name, std::string_view text, Type format, Type result,
                       std::string_view entry = {}) {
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

std::string formats_text(Type format, Type result) {
  return format == result ? fmt::format("{}:", format.format_name())
                          : fmt::format("{}->{}:", format.format_name(), result.format_name());
}

}  // namespace

std::string formula_name(std::string_view text, Type format, Type result) {
  if (format.is_pair()) throw Error("only a result can be {}; give --result-format", format.name());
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
  }
  if (!spells_formula(name)) return std::nullopt;
  for (const Type format : all_types()) {
    if (format.is_pair() || !name.starts_with(format.format_name())) continue;
    for (const Type result : all_types()) {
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
