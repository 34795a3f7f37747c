#include "fpmath/utils/oracle/types/signature.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {
namespace {

Parameter parse_parameter(std::string_view text, Type format, Type result_format) {
  const auto take = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  take(" ");
  const bool constant = take("const ");
  Parameter parameter{.complex = take("complex ")};
  if (text.ends_with('*')) {
    using enum Parameter::Passing;
    parameter.passing = constant ? const_pointer : result_pointer;
    text.remove_suffix(1);
  }
  const std::array<std::pair<std::string_view, Type>, 8> types{{
      {"T", format},
      {"R", result_format},
      {"long double", long_double_format},
      {"int", Integer::int32},
      {"long", Integer::int64},
      {"long long", Integer::long_long},
      {"unsigned", Integer::uint32},
      {"unsigned long", Integer::uint64},
  }};
  const auto* found = std::ranges::find(types, text, [](const auto& entry) { return entry.first; });
  if (found == types.end()) throw Error("'{}' is not a type of a prototype", text);
  parameter.type = found->second;
  return parameter;
}

}  // namespace

std::string Parameter::c_name() const {
  return fmt::format("{}{}{}{}", passing == Passing::const_pointer ? "const " : "", type.c_name(),
                     complex ? " _Complex" : "", passing == Passing::value ? "" : "*");
}

Signature::Signature(std::string_view prototype, Type format, Type result_format) {
  const auto add = [](std::vector<Type>& types, const Parameter& parameter) {
    types.insert(types.end(), parameter.complex ? 2 : 1, parameter.type);
  };
  std::size_t end = prototype.find('(');
  if (!prototype.starts_with("void(")) {
    returned_ = parse_parameter(prototype.substr(0, end), format, result_format);
    add(results_, *returned_);
  }
  while (prototype.at(end) != ')') {
    const std::size_t start = end + 1;
    end = prototype.find_first_of(",)", start);
    const Parameter& parameter = parameters_.emplace_back(
        parse_parameter(prototype.substr(start, end - start), format, result_format));
    add(parameter.passing == Parameter::Passing::result_pointer ? results_ : arguments_, parameter);
  }
  if (arguments_.size() > max_arguments || results_.size() > max_results) {
    throw Error("'{}' has more than {} arguments or {} results", prototype, max_arguments,
                max_results);
  }
}

bool Signature::is_plain() const {
  return returned_ && !returned_->complex && !returned_->type.is_integer() &&
         std::ranges::count(parameters_, *returned_) == std::ssize(parameters_);
}

std::string Signature::declaration(std::string_view name) const {
  std::string list;
  for (const Parameter& parameter : parameters_) {
    list += (list.empty() ? "" : ", ") + parameter.c_name();
  }
  return fmt::format("{}{}{}({})", returned_ ? returned_->c_name() : "void",
                     name.empty() ? "" : " ", name, list);
}

}  // namespace fpmath::inline oracle
