// The names behind the symbols of C++ functions.
#pragma once

#include <map>
#include <span>
#include <string>

namespace fpmath::inline subject {

/// Without its namespace and its template's arguments.
[[nodiscard]] std::string unqualified(const std::string& name);

struct CppSymbol {
  std::string symbol;
  /// Such as "my::cbrtf(float)".
  std::string declaration;
};

/// Those of `symbols` that are C++'s, by their unqualified names. The standard library's, which any
/// file may hold copies of, are left out.
[[nodiscard]] std::multimap<std::string, CppSymbol> cpp_symbols(
    std::span<const std::string> symbols);

}  // namespace fpmath::inline subject
