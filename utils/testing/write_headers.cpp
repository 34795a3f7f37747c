// write_headers FOLDER: writes the matchers' headers that follow from the function table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath {
namespace {

/// An unchanged file is left alone, so that nothing is compiled again.
void update(const std::filesystem::path& path, const std::string& text) {
  std::ifstream old(path);
  if (std::string(std::istreambuf_iterator<char>(old), {}) == text) return;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path);
  file << text << std::flush;
}

std::string operations_header() {
  std::string all;
  for (const Function& function : all_functions()) {
    if (function.result_index != 0) continue;
    std::string name = function.name;
    name[0] = static_cast<char>(std::toupper(name[0]));
    const std::string entry = fmt::format(" X({})", name);
    if (all.find(entry) == std::string::npos) all += entry;
  }
  return fmt::format(
      "// Each function of the oracle, with a capital letter. The build writes this file.\n"
      "#pragma once\n#define FPMATH_OPERATIONS(X){}\n",
      all);
}

/// Such as "const float128*".
std::string libc_type(const Parameter& parameter) {
  const Type type = parameter.type;
  std::string name(type.c_name());
  if (type == FormatId::binary16) name = "float16";
  if (type == FormatId::bfloat16) name = "bfloat16";
  if (type == FormatId::binary128) name = "float128";
  if (parameter.complex)
    name.insert(0, name.ends_with("16") || name.ends_with("128") ? "c" : "_Complex ");
  using enum Parameter::Passing;
  return (parameter.passing == const_pointer ? "const " : "") + name +
         (parameter.passing == value ? "" : "*");
}

std::string function_header(const Operation& operation) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::vector<std::string> results;
  const auto add = [](std::vector<std::string>& addresses, const Parameter& parameter,
                      const std::string& name) {
    const std::string address = parameter.passing == Parameter::Passing::value ? "&" + name : name;
    addresses.push_back(address);
    if (parameter.complex) {
      addresses.push_back(
          fmt::format("reinterpret_cast<char*>({}) + {}", address, parameter.type.bytes()));
    }
  };
  const auto& returned = operation.signature.returned();
  if (returned) add(results, *returned, "result");
  for (const Parameter& parameter : operation.signature.parameters()) {
    const std::string name = fmt::format("x{}", parameters.size());
    parameters.push_back(libc_type(parameter) + " " + name);
    add(parameter.passing == Parameter::Passing::result_pointer ? results : arguments, parameter,
        name);
  }
  const std::string type = returned ? libc_type(*returned) : "void";
  return fmt::format(R"(#pragma once
#include "fpmath/utils/testing/llvm_libc.h"

namespace LIBC_NAMESPACE {{

inline {0} ({1})({2}) {{
  static const fpmath::testing::ChosenFunction function("{1}");
{5}  function({{{3}}}, {{{4}}});
{6}}}

}}  // namespace LIBC_NAMESPACE
)",
                     type, operation.name(), fmt::join(parameters, ", "),
                     fmt::join(arguments, ", "), fmt::join(results, ", "),
                     returned ? "  " + type + " result{};\n" : "",
                     returned ? "  return result;\n" : "");
}

void write_headers(const std::filesystem::path& folder) {
  update(folder / "testing_operations.h", operations_header());
  for (const Operation& operation : all_operations()) {
    const bool complex = operation.signature.parameters().front().complex;
    update(folder / "llvm-libc-compat/src" / (complex ? "complex" : "math") /
               (operation.name() + ".h"),
           function_header(operation));
  }
}

}  // namespace
}  // namespace fpmath

int main(int argc, char** argv) {
  try {
    if (argc == 2) fpmath::write_headers(argv[1]);
    return argc == 2 ? 0 : 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "write_headers: %s\n", error.what());
    return 1;
  }
}
