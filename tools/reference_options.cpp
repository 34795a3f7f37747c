#include "fpmath/tools/reference_options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>

#include "fpmath/tools/options.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

/// The C name in `format` of a function that is named without its suffix, or else `bare` itself,
/// which may have one already. Throws `Error`.
std::string c_name_in(const std::string& bare, FormatId format) {
  for (const Function& function : all_functions()) {
    if (function.name == bare && !function.narrows()) return Operation(&function, format).name();
  }
  // Named formulas and narrowing operations have regular names.
  const std::string suffixed = bare + std::string(layout_of(format).suffix);
  const bool is_known = find_formula(suffixed) ||
                        std::ranges::count(all_operations(), suffixed, &Operation::name) > 0;
  const Operation operation = find_operation(is_known ? suffixed : bare);
  if (operation.format != format)
    throw Error("{} is {}, not {}", operation.name(), name(operation.format), name(format));
  return operation.name();
}

/// The name of a function, in its own format, whose result is the pair `result`.
std::string name_with_pair(const std::string& c_name, Type result) {
  const Operation operation = find_operation(c_name);
  if (spells_formula(c_name) || !operation.signature.is_plain())
    throw Error("to give {} a {} result, write it as --reference", c_name, result.name());
  constexpr std::array<std::string_view, 3> arguments{"(x)", "(x,y)", "(x,y,z)"};
  return formula_name(operation.function->name + std::string(arguments.at(operation.arity() - 1)),
                      operation.type, result);
}

/// What `find_operation` takes for an expression, or for a lone name that is none.
std::string name_for(const std::string& text, Type format, Type result) {
  try {
    return formula_name(text, format, result);
  } catch (const Error&) {
    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (format != format.format() || (result != format && !result.is_pair()) || text.empty() ||
        !std::ranges::all_of(text, is_in_name))
      throw;
    const std::string c_name = c_name_in(text, format.format());
    return result.is_pair() ? name_with_pair(c_name, result) : c_name;
  }
}

}  // namespace

void ReferenceOptions::add_to(CLI::App& command) {
  add_value(
      command, "--reference", "EXPR", text_,
      "In place of FUNC: an expression of x, y and z, such as 'x/(1+exp(-x))', or a function's "
      "name without its suffix; needs --format");
  add_value(command, "--result-format", "FORMAT", result_format_,
            "The result's format, such as e4m3, int16 or double-double; without --reference or "
            "FUNC, audits a conversion");
}

void ReferenceOptions::add_with_format_to(CLI::App& command) {
  add_to(command);
  add_value(command, "--format", "FORMAT", format_, "With --reference: that of the arguments")
      ->expected(1);
}

std::string ReferenceOptions::function(const std::string& named) const {
  if (!is_given() && !format_.empty()) throw Error("--format needs --reference");
  return functions(std::vector<std::string>(named.empty() ? 0 : 1, named), format_).front();
}

std::vector<std::string> ReferenceOptions::functions(
    const std::vector<std::string>& named, const std::vector<std::string>& formats) const {
  if (!is_given()) {
    if (named.empty()) throw Error("FUNC is required, or --reference");
    return named;
  }
  std::vector<std::string> names;
  if (!text_ && result_format_ && !named.empty() && find_format(*result_format_).is_pair()) {
    for (const std::string& one : named)
      names.push_back(name_with_pair(one, find_format(*result_format_)));
    return names;
  }
  const std::string_view option = text_ ? "--reference" : "--result-format";
  if (!named.empty()) throw Error("{} stands in place of '{}'; give one", option, named.front());
  if (formats.empty()) throw Error("{} needs --format, such as --format binary32", option);
  for (const std::string& text : formats) {
    const Type format = find_format(text);
    names.push_back(name_for(text_.value_or("x"), format,
                             result_format_ ? find_format(*result_format_) : format));
  }
  return names;
}

}  // namespace fpmath
