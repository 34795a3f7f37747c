#include "fpmath/tools/reference_options.h"

#include <CLI/CLI.hpp>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {

void ReferenceOptions::add_to(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--reference", [this](const std::string& text) { text_ = text; },
          "In place of FUNC: an expression of x, y and z, such as 'x/(1+exp(-x))'; needs --format")
      ->type_name("EXPR");
  command
      .add_option_function<std::string>(
          "--result-format", [this](const std::string& text) { result_format_ = text; },
          "The format of the expression's result; without --reference, audits a conversion")
      ->type_name("FORMAT");
}

void ReferenceOptions::add_with_format_to(CLI::App& command) {
  add_to(command);
  command.add_option("--format", format_, "With --reference: that of the arguments")
      ->expected(1)
      ->allow_extra_args(false)
      ->type_name("FORMAT");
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
  const std::string_view option = text_ ? "--reference" : "--result-format";
  if (!named.empty()) throw Error("{} stands in place of '{}'; give one", option, named.front());
  if (formats.empty()) throw Error("{} needs --format, such as --format binary32", option);
  std::vector<std::string> names;
  for (const std::string& text : formats) {
    const FormatId format = find_format(text);
    names.push_back(formula_name(text_.value_or("x"), format,
                                 result_format_ ? find_format(*result_format_) : format));
  }
  return names;
}

}  // namespace fpmath
