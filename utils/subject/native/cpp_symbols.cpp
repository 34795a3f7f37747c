#include "fpmath/utils/subject/native/cpp_symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline subject {
namespace {

/// Empty if it is no symbol of C++.
std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return "";
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : "";
}

std::string with_all_replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

/// `demangled`. GCC 12's runtime cannot read `_Float16`, so another built-in type stands in for it.
std::string declaration_of_symbol(const std::string& symbol) {
  const std::string other = with_all_replaced(symbol, "DF16_", "Df");
  const std::string text = other != symbol ? demangled(other) : "";
  return text.empty() ? demangled(symbol) : with_all_replaced(text, "decimal32", "_Float16");
}

/// "my::f" of "float my::f<float>(float) const": the word before the last list of parameters, once
/// all that stands in brackets is gone.
std::string declared_name(const std::string& declaration) {
  std::string outside;
  std::size_t end = 0;
  int depth = 0;
  for (const char c : declaration) {
    if (c == '(' && depth == 0) end = outside.size();
    if (c == '(' || c == '<' || c == '[') ++depth;
    if (depth == 0) outside += c;
    if (c == ')' || c == '>' || c == ']') --depth;
  }
  outside.resize(end);
  return outside.substr(outside.rfind(' ') + 1);
}

}  // namespace

std::string unqualified(const std::string& name) {
  const std::string plain = name.substr(0, name.ends_with('>') ? name.rfind('<') : name.size());
  return plain.substr(plain.rfind(':') + 1);
}

CppSymbols cpp_symbols(std::span<const std::string> symbols) {
  CppSymbols found;
  for (const std::string& symbol : symbols) {
    const std::string declaration = declaration_of_symbol(symbol);
    const std::string name = declared_name(declaration);
    if (!name.empty() && !name.starts_with("std::") && !name.starts_with("__gnu_cxx::"))
      found.emplace(unqualified(name), CppSymbol{symbol, declaration});
  }
  return found;
}

const CppSymbol* find_namesake(const CppSymbols& symbols, const std::string& wanted,
                               const Operation& operation) {
  const auto first_with = [&](const std::string& name, std::string_view type) -> const CppSymbol* {
    for (auto [one, end] = symbols.equal_range(name); one != end; ++one) {
      if (one->second.declaration.find(type) != std::string::npos) return &one->second;
    }
    return nullptr;
  };
  // A name without a suffix serves any format, and is a plain word too, as in Logger::log(int).
  std::string name = unqualified(wanted);
  if (operation.format == FormatId::binary64) return first_with(name, "double");
  if (const CppSymbol* suffixed = first_with(name, "")) return suffixed;
  const std::size_t at = name.find(operation.name());
  if (at == std::string::npos) return nullptr;
  name.replace(at, operation.name().size(), operation.function->name);
  if (operation.format == FormatId::binary16) return first_with(name, "_Float16");
  return operation.format == FormatId::binary32 ? first_with(name, "float") : nullptr;
}

Error only_in_cpp(const std::string& library, const std::string& wanted, const Operation& operation,
                  const CppSymbol& namesake) {
  return Error("{} has no symbol '{}', but the C++ function {}; to judge that, give --symbol {}={}",
               library, wanted, namesake.declaration, operation.name(), namesake.symbol);
}

}  // namespace fpmath::inline subject
