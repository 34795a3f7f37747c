#include "fpmath/gpu/subject/kernel_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "fpmath/utils/subject/native/reproducer.h"

namespace fpmath {

std::string call_statements(const Signature& signature, std::string_view symbol,
                            const TypeSpelling& spell, std::span<const std::string> arguments) {
  std::string text;
  std::vector<std::string> passed;
  std::size_t argument = 0;
  int result = signature.returned() ? 1 : 0;
  for (const Parameter& parameter : signature.parameters()) {
    if (parameter.passing == Parameter::Passing::value) {
      passed.push_back(arguments[argument++]);
    } else if (parameter.passing == Parameter::Passing::const_pointer) {
      text += fmt::format("  const {} copy{} = {};\n", spell(parameter.type), argument,
                          arguments[argument]);
      passed.push_back(fmt::format("&copy{}", argument++));
    } else {
      text += fmt::format("  {} result{};\n", spell(parameter.type), result);
      passed.push_back(fmt::format("&result{}", result++));
    }
  }
  const auto& returned = signature.returned();
  return fmt::format("{}  {}{}({});\n", text,
                     returned ? fmt::format("const {} result0 = ", spell(returned->type)) : "",
                     symbol, fmt::join(passed, ", "));
}

std::string lone_call_statements(const Signature& signature, std::string_view symbol,
                                 const TypeSpelling& spell, const Input& input) {
  std::string text;
  std::vector<std::string> arguments;
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    const Type type = signature.arguments()[k];
    const char variable = std::string_view("xyz").at(k);
    // CUDA's 16-bit types are classes, which cannot be copied from a volatile.
    const bool narrow = type.width() == 16;
    text += fmt::format("  volatile {} {} = {};\n", narrow ? "float" : spell(type), variable,
                        c_literal(type, input.at(k)));
    arguments.push_back(narrow ? fmt::format("({}){}", spell(type), variable)
                               : std::string{variable});
  }
  return text + call_statements(signature, symbol, spell, arguments);
}

}  // namespace fpmath
