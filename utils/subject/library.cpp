#include "fpmath/utils/subject/library.h"

#include <algorithm>
#include <sstream>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {

std::string symbol_from(std::string pattern, const std::string& usual) {
  if (pattern.empty()) return usual;
  for (std::size_t at = 0; (at = pattern.find("{}", at)) != std::string::npos; at += usual.size())
    pattern.replace(at, 2, usual);
  return pattern;
}

bool has_only_names_and(std::string_view punctuation, std::string_view text) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' ||
           punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

void require_identifier(const std::string& symbol) {
  if (!has_only_names_and(":", symbol_from(symbol, "")))
    throw Error("'{}' is not a function's name", symbol);
}

LibraryName::LibraryName(const std::string& spec) {
  std::istringstream words(lower_case(spec));
  std::getline(words, base, ':');
  for (std::string word; std::getline(words, word, ':');) variants.push_back(word);
}

bool LibraryName::take(std::string_view variant) { return std::erase(variants, variant) > 0; }

void LibraryName::refuse_others(const std::vector<std::string>& known) const {
  if (variants.empty()) return;
  if (known.empty()) throw Error("{} has no variant '{}'", base, variants.front());
  if (std::ranges::count(known, variants.front()) > 0) {
    throw Error("the variant '{}' of {} conflicts with another", variants.front(), base);
  }
  throw unknown_name(base + " variant", variants.front(), known);
}

}  // namespace fpmath::inline subject
