#include "fpmath/utils/inputs/unknown_form.h"

#include <algorithm>
#include <string>
#include <vector>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

struct LeadingLine {
  std::size_t number;
  std::string text;
};

/// The first few that are neither blank nor comments.
std::vector<LeadingLine> leading_lines(std::string_view text) {
  constexpr std::size_t wanted = 4;
  if (text.starts_with(InputFile::byte_order_mark))
    text.remove_prefix(InputFile::byte_order_mark.size());
  std::vector<LeadingLine> lines;
  for (std::size_t number = 1; !text.empty() && lines.size() < wanted; ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view content = without_comment(line);
    if (!content.empty()) lines.push_back({number, std::string(content)});
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

std::vector<std::string> words_in(const LeadingLine& line) {
  return split_words(line.text, " \t,;|\"");
}

bool is_number_or_encoding(const std::string& word) {
  return parse_real(word) ||
         (word.size() >= 4 && word.find_first_not_of("0123456789abcdefABCDEF") == word.npos);
}

/// Whether it is mostly numbers, or has one among as many cells as `first` has.
bool may_be_row(const LeadingLine& line, const LeadingLine& first) {
  const std::vector<std::string> words = words_in(line);
  const std::ptrdiff_t numbers = std::ranges::count_if(words, is_number_or_encoding);
  if (words.size() == 1 || 2 * numbers > std::ssize(words)) return numbers > 0;
  const std::size_t mark = first.text.find_first_of(",;|\t");
  const auto cells = [&](const LeadingLine& one) {
    return mark == std::string::npos ? std::ssize(words_in(one))
                                     : std::ranges::count(one.text, first.text[mark]);
  };
  return numbers > 0 && cells(line) == cells(first);
}

}  // namespace

std::optional<Error> unknown_form(InputFile& file, const TableOptions& options) {
  constexpr std::size_t looked_at = std::size_t{1} << 16;
  const std::string_view text = file.peek(looked_at);
  if (!options.columns.empty() || text.find('\0') != std::string_view::npos) return {};
  const std::vector<LeadingLine> lines = leading_lines(text);
  if (lines.size() < 2 || std::ranges::all_of(words_in(lines[0]), is_number_or_encoding)) return {};
  // The first line may be a header. One bad line among the others is a slip, and no other form.
  const auto is_foreign = [&](const LeadingLine& line) { return !may_be_row(line, lines[0]); };
  if (std::count_if(lines.begin() + 1, lines.end(), is_foreign) < 2) return {};
  const LeadingLine& shown = *std::find_if(lines.begin() + 1, lines.end(), is_foreign);
  return Error("{}:{}: the file's form is unknown: '{}' is no row of a list or a table",
               file.name(), shown.number, excerpt(shown.text));
}

}  // namespace fpmath::inline inputs
