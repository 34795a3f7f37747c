#include "fpmath/utils/oracle/functions/operation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/unsupported.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {
namespace {

/// A floating type of C, as the names of functions spell it.
struct CType {
  FormatId format;
  std::string_view suffix;
};

CType c_type_of(FormatId format) { return {format, layout_of(format).suffix}; }

std::string c_name_of(const Function& function, CType type) {
  for (const auto& [id, name] : function.irregular_names) {
    if (id == type.format) return std::string(name);
  }
  return std::string(function.name)
      .insert(function.name.size() - function.ending.size(), type.suffix);
}

/// C names the result `f32` beside an argument `f128`, and LLVM libc names it `f` there too.
void add_narrowing(const Function& function, CType argument, std::vector<Operation>& operations) {
  using enum FormatId;
  for (const auto& [result, prefix] : {CType{binary32, "f"},
                                       {binary64, "d"},
                                       {binary16, "f16"},
                                       {bfloat16, "bf16"},
                                       {binary32, "f32"},
                                       {binary64, "f64"}}) {
    const bool numbered = prefix == "f32" || prefix == "f64";
    if (layout_of(result).width >= layout_of(argument.format).width ||
        (numbered && argument.suffix != "f128")) {
      continue;
    }
    operations.emplace_back(&function, argument.format, result,
                            std::string(prefix) + c_name_of(function, argument));
  }
}

std::vector<Operation> list_operations() {
  using enum FormatId;
  std::vector<Operation> operations;
  for (const CType type :
       {c_type_of(binary32), c_type_of(binary64), c_type_of(binary16), c_type_of(bfloat16),
        CType{long_double_format, "l"}, c_type_of(binary128)}) {
    for (const Function& function : all_functions()) {
      if (function.narrows()) {
        add_narrowing(function, type, operations);
      } else if (function.result_index == 0) {
        operations.emplace_back(&function, type.format, type.format, c_name_of(function, type));
      }
    }
  }
  return operations;
}

}  // namespace

Operation::Operation(const Function* of, FormatId in)
    : Operation(of, in, in, c_name_of(*of, c_type_of(in))) {}

Operation::Operation(const Function* of, Type in, Type result_format, std::string c_name)
    : function(of),
      type(in),
      format(in.format()),
      signature(of->prototype, in, result_format),
      name_(std::move(c_name)) {}

std::string Operation::label() const {
  return function->output.empty() ? name_ : fmt::format("{} ({})", name_, function->output);
}

int Operation::result_index() const { return function->result_index; }

bool Operation::is_judged_by_distance() const {
  return result_type().is_pair() || function->match == Match::rounded;
}

std::vector<Operation> Operation::outputs() const {
  std::vector<Operation> all(signature.results().size(), *this);
  for (int i = 0; i < std::ssize(all); ++i) all[i].function += i - result_index();
  return all;
}

Operation Operation::older_form() const {
  Operation older = *this;
  if (!function->older_prototype.empty())
    older.signature = {function->older_prototype, format, format};
  return older;
}

Ruling Operation::ruling(const Input& input) const {
  std::array<Classes, max_arguments> classes{};
  for (int i = 0; i < arity(); ++i) classes[i] = argument_type(i).class_of(input[i]);
  const auto fits = [&](const SpecialCase& special) {
    return std::ranges::equal(special.arguments, classes, [](Classes wanted, Classes given) {
      return wanted == 0 || (wanted & given) != 0;
    });
  };
  const auto found = std::ranges::find_if(function->special_cases, fits);
  Ruling ruling = found != function->special_cases.end() ? found->ruling : Ruling{};
  if (std::ranges::count(classes, signaling_nans) > 0 && function->rules != CRules::quiet &&
      !function->ignores_signaling) {
    ruling.nan_too = true;
  }
  const auto is_special = [](Classes given) { return (given & (zeros | infinities | nans)) != 0; };
  if (!ruling.unlisted && std::ranges::any_of(classes, is_special)) ruling.prescribed = true;
  return ruling;
}

std::vector<std::string> Operation::arguments(const Input& input) const {
  std::vector<std::string> texts(arity());
  for (std::size_t i = 0; i < texts.size(); ++i)
    texts[i] = argument_type(i).argument_text(input[i]);
  return texts;
}

std::string Operation::call(const Input& input) const {
  return fmt::format("{}{}({})", name_, spells_formula(name_) ? " at " : "",
                     fmt::join(arguments(input), ", "));
}

std::span<const Operation> all_operations() {
  static const std::vector<Operation> operations = list_operations();
  return operations;
}

Operation find_operation(std::string_view c_name) {
  std::vector<std::string> names;
  for (const Operation& operation : all_operations()) {
    if (operation.name() == c_name) return operation;
    names.push_back(operation.name());
  }
  if (const std::string_view reason = why_unsupported(c_name); !reason.empty()) {
    throw Error("{} is unsupported: {}", c_name, reason);
  }
  // No library of C has the formats of up to 8 bits, so `all_operations()` lacks them.
  for (const FormatId format : all_formats) {
    if (layout_of(format).width > 8) continue;
    for (const Function& function : all_functions()) {
      const bool has_form = (function.series || is_in_doubles(function.quick)) &&
                            !function.narrows() && !function.nan_result &&
                            function.result_index == 0;
      if (has_form && c_name_of(function, c_type_of(format)) == c_name) return {&function, format};
    }
  }
  if (const auto formula = find_formula(c_name)) return *formula;
  throw unknown_name("function", c_name, names);
}

}  // namespace fpmath::inline oracle
