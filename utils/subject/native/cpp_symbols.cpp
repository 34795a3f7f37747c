#include "fpmath/utils/subject/native/cpp_symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace fpmath::inline subject {
namespace {

/// Empty if it is no symbol of C++.
std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return "";
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : "";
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

std::multimap<std::string, CppSymbol> cpp_symbols(std::span<const std::string> symbols) {
  std::multimap<std::string, CppSymbol> found;
  for (const std::string& symbol : symbols) {
    const std::string declaration = demangled(symbol);
    const std::string name = declared_name(declaration);
    if (!name.empty() && !name.starts_with("std::") && !name.starts_with("__gnu_cxx::"))
      found.emplace(unqualified(name), CppSymbol{symbol, declaration});
  }
  return found;
}

}  // namespace fpmath::inline subject
