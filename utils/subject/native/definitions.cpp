#include "fpmath/utils/subject/native/definitions.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// The length of the name, literal or other character that `text` starts with.
std::size_t token_length(std::string_view text) {
  const auto is_in_number = [](char c) { return is_in_name(c) || c == '\''; };
  if (text[0] >= '0' && text[0] <= '9')
    return std::ranges::find_if_not(text, is_in_number) - text.begin();
  if (is_in_name(text[0])) return std::ranges::find_if_not(text, is_in_name) - text.begin();
  if (text[0] != '"' && text[0] != '\'') return 1;
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return 1;
}

std::vector<std::string> own_tokens(std::string_view preprocessed) {
  std::vector<std::string> tokens;
  bool in_system_header = false;
  for (const std::string& line : split_words(preprocessed, "\n")) {
    // A line marker is: # LINE "FILE" FLAG...
    if (line.starts_with("# "))
      in_system_header = line.find('3', line.rfind('"')) != std::string::npos;
    if (in_system_header || line.starts_with('#')) continue;
    for (std::string_view rest = trimmed(line); !rest.empty();) {
      tokens.emplace_back(rest.substr(0, token_length(rest)));
      rest = trimmed(rest.substr(tokens.back().size()));
    }
  }
  return tokens;
}

}  // namespace

std::set<std::string> defined_names(std::string_view preprocessed) {
  const std::vector<std::string> tokens = own_tokens(preprocessed);
  std::set<std::string> names;
  // The name before each open parenthesis, which may itself be in parentheses.
  std::vector<std::string> open;
  for (std::size_t i = 2; i + 2 < tokens.size(); ++i) {
    if (tokens[i] == "(") open.push_back(tokens[i - (tokens[i - 1] == ")" ? 2 : 1)]);
    if (tokens[i] != ")" || open.empty()) continue;
    const std::string& next = tokens[i + 1];
    // No call is followed by a body, a word or a trailing type; a prototype's attributes are words.
    const bool defines = next == "{" || (next == "-" && tokens[i + 2] == ">") ||
                         (is_in_name(next[0]) && next != "__attribute__");
    if (defines && is_in_name(open.back()[0])) names.insert(open.back());
    open.pop_back();
  }
  return names;
}

}  // namespace fpmath::inline subject
