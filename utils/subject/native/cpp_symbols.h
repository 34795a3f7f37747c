// The names behind the symbols of C++ functions.
#pragma once

#include <map>
#include <span>
#include <string>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {

/// Without its namespace and its template's arguments.
[[nodiscard]] std::string unqualified(const std::string& name);

struct CppSymbol {
  std::string symbol;
  /// Such as "my::cbrtf(float)".
  std::string declaration;
};

/// By their unqualified names.
using CppSymbols = std::multimap<std::string, CppSymbol>;

/// Those of `symbols` that are C++'s. The standard library's, which any file may hold copies of,
/// are left out.
[[nodiscard]] CppSymbols cpp_symbols(std::span<const std::string> symbols);

/// The one that seems to implement the operation, whose symbol in C would be `wanted`; or null.
[[nodiscard]] const CppSymbol* find_namesake(const CppSymbols& symbols, const std::string& wanted,
                                             const Operation& operation);

/// Says that `library` has such a function in place of `wanted`, and how to judge it.
[[nodiscard]] Error only_in_cpp(const std::string& library, const std::string& wanted,
                                const Operation& operation, const CppSymbol& namesake);

}  // namespace fpmath::inline subject
