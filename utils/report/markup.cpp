#include "fpmath/utils/report/markup.h"

namespace fpmath::report {
namespace {

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += is_among(c, "&<>\"'") ? "&#" + std::to_string(c) + ';' : std::string(1, c);
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_among(c, "&<>")) {
      escaped += xml_text({&c, 1});
      continue;
    }
    if (is_among(c, "\\`*_[]|~$#")) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown_code(std::string_view text) {
  std::string fence = "`";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  const std::string_view gap = fence.size() > 1 ? " " : "";
  return std::string(fence).append(gap).append(text).append(gap).append(fence);
}

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula = first != std::string_view::npos && is_among(text[first], "=+-@");
  std::string field = is_formula ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return text.find_first_of("\",; ") != std::string_view::npos ? '"' + field + '"' : field;
}

}  // namespace fpmath::report
