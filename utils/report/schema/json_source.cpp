#include "fpmath/utils/report/schema/json_source.h"

#include <array>
#include <span>
#include <string_view>

namespace fpmath::report {
namespace {

void require_object(InputFile& file) {
  std::string_view start = file.peek(4096);
  if (start.starts_with("\xef\xbb\xbf")) start.remove_prefix(3);
  if (start.empty()) throw Error("'{}' is empty", file.name());
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff"))
    throw Error("'{}' is in UTF-16; save it as UTF-8", file.name());
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && start[first] != '{') {
    throw Error("'{}' is not a JSON report: it starts with '{}'", file.name(),
                excerpt(start.substr(first, 20)));
  }
}

std::string whole_text(InputFile& file) {
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t got = file.read(std::as_writable_bytes(std::span(chunk)))) {
    if (text.size() + got > max_json_mebibytes << 20)
      throw Error("'{}' is larger than the limit of {} MiB", file.name(), max_json_mebibytes);
    text.append(chunk.data(), got);
  }
  return text;
}

/// The length of the NaN or Infinity at the start of `text`, or 0.
std::size_t non_finite_length(std::string_view text) {
  for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

}  // namespace

std::string json_source(InputFile& file) {
  require_object(file);
  std::string text = whole_text(file);
  std::string strict;
  std::size_t copied = 0;
  std::size_t line = 1;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      // No string spans lines. The parser names such a fault better.
      if (in_string) return text;
      ++line;
    } else if (in_string) {
      i += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      if (++depth > max_json_depth)
        throw Error("{}:{}: nested deeper than the limit of {}", file.name(), line, max_json_depth);
    } else if (c == '}' || c == ']') {
      --depth;
    } else if (c == 'N' || c == 'I' || c == '-') {
      const std::size_t length = non_finite_length(std::string_view(text).substr(i));
      if (length == 0) continue;
      strict.append(text, copied, i - copied).append("null");
      copied = i + length;
      i = copied - 1;
    }
  }
  if (depth > 0) throw Error("{}:{}: the JSON is truncated", file.name(), line);
  return strict.append(text, copied);
}

}  // namespace fpmath::report
