#include "fpmath/utils/report/text/markdown_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fpmath::report {

std::string MarkdownTable::text() const {
  if (lines_.empty()) return "";
  std::vector<std::string> common;
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < headings_.size(); ++i) {
    const std::string& first = lines_.front()[i];
    const bool varies =
        std::ranges::any_of(lines_, [&](const auto& line) { return line[i] != first; });
    if (!varies && first.empty()) continue;
    if (!varies && headings_[i].role == Role::context) {
      common.push_back(fmt::format("{}: {}.", headings_[i].title, first));
    } else {
      shown.push_back(i);
    }
  }

  std::string text = common.empty() ? "\n" : fmt::format("\n{}\n\n", fmt::join(common, " "));
  const auto add_line = [&](const auto& cell) {
    for (const std::size_t i : shown) text += fmt::format("| {} ", cell(i));
    text += "|\n";
  };
  add_line([&](std::size_t i) { return headings_[i].title; });
  add_line([&](std::size_t i) { return headings_[i].role == Role::figure ? "--:" : "---"; });
  for (const auto& line : lines_) add_line([&](std::size_t i) { return line[i]; });
  return text;
}

}  // namespace fpmath::report
