#include "fpmath/utils/support/table_file.h"

#include <csv.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <numeric>

#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view minus_sign = "−";

/// Whether a cell could head a column: it is no value, whole or spoilt, and marks no missing one.
bool is_column_name(std::string_view cell) {
  constexpr std::array<std::string_view, 12> values{"inf",  "infinity", "nan",  "snan",
                                                    "qnan", "inff",     "nanf", "na",
                                                    "n/a",  "null",     "none", "missing"};
  const std::string word = lower_case(cell);
  if (word.empty() || std::ranges::count(values, word) != 0 || word.starts_with("nan(") ||
      word.starts_with("snan(") || word.starts_with("err:") || word.starts_with("∞") ||
      word.starts_with(minus_sign)) {
    return false;
  }
  const bool encoding = word.size() >= 4 && word.find_first_not_of("0123456789abcdef") == nowhere;
  const auto first = static_cast<unsigned char>(word[0]);
  // A sign or a bracket starts a name only if no digit follows: "[J]", but not "$5" or "(5)".
  const bool sign = first >= 0x80 || first == '_' || first == '[' || first == '(' || first == '%';
  return !encoding &&
         (std::isalpha(first) != 0 || (sign && word.find_first_of(decimal_digits) > 3));
}

/// The first of tab, semicolon, comma and bar that is outside quotes, or else a space.
char separator_of(std::string_view line, const TableOptions& options) {
  std::string bare;
  bool quoted = false;
  for (const char c : without_comment(line)) {
    quoted ^= c == '"';
    if (!quoted) bare += c;
  }
  if (options.decimal == DecimalMark::comma) std::erase(bare, ',');
  // Tabs beside another separator only align the columns.
  if (bare.find(",\t") != nowhere || bare.find(";\t") != nowhere) std::erase(bare, '\t');
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (bare.find(separator) != nowhere) return separator;
  }
  // pandas leaves the cell above its index empty.
  return line.starts_with('\t') && is_column_name(bare) && bare.find(' ') == nowhere ? '\t' : ' ';
}

/// Whether `digits` are as in 1,234,567, with `mark` between the groups.
bool is_grouped(std::string_view digits, char mark) {
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool between = (digits.size() - i) % 4 == 0;
    if (between ? digits[i] != mark : decimal_digits.find(digits[i]) == nowhere) return false;
  }
  return true;
}

csv_parser* new_csv_parser() {
  auto* parser = new csv_parser;
  csv_init(parser, 0);
  return parser;
}

void delete_csv_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

struct CsvRow {
  std::vector<std::string> cells;
  bool ended = false;
};

/// Gives libcsv one more line of `row`.
void parse_csv(csv_parser* parser, char separator, std::string_view text, CsvRow& row) {
  std::string line(text);
  line += '\n';
  if (separator == ' ') std::ranges::replace(line, '\t', ' ');
  csv_set_delim(parser, separator);
  const auto add_cell = [](void* cell, std::size_t size, void* target) {
    const std::string_view content(static_cast<const char*>(cell), size);
    static_cast<CsvRow*>(target)->cells.emplace_back(trimmed(content));
  };
  const auto end_row = [](int, void* target) { static_cast<CsvRow*>(target)->ended = true; };
  if (csv_parse(parser, line.data(), line.size(), add_cell, end_row, &row) != line.size())
    throw std::bad_alloc();
  if (separator == ' ') std::erase(row.cells, "");
  while (row.ended && !row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
}

}  // namespace

bool starts_with_name(InputFile& file) {
  constexpr std::size_t looked_at = std::size_t{1} << 16;
  std::string_view text = file.peek(looked_at);
  if (text.starts_with(InputFile::byte_order_mark))
    text.remove_prefix(InputFile::byte_order_mark.size());
  for (const std::string& line : split_words(text, "\r\n")) {
    const std::vector<std::string> words = split_words(without_comment(line), " \t,;|\"");
    if (!words.empty()) return is_column_name(words[0]);
  }
  return false;
}

TableFile::TableFile(InputFile file, TableOptions options)
    : file_(std::move(file)),
      options_(std::move(options)),
      parser_(new_csv_parser(), delete_csv_parser) {
  read_start();
  if (width_ == 0) return;
  for (const std::string& column : options_.columns) chosen_.push_back(find_column(column));
  if (chosen_.empty()) {
    chosen_.resize(width_);
    std::iota(chosen_.begin(), chosen_.end(), 0);
  }
}

bool TableFile::next_line() {
  // A spreadsheet shows a number that does not fit as ###. Beside a comment, that is a rule.
  std::uint64_t filled_cell = 0;
  for (bool after_row = in_data_; const auto line = file_.next_line(); after_row = false) {
    const std::string_view content = without_comment(*line);
    if (content.find_first_not_of(",;\"") != nowhere) {
      if (filled_cell != 0) break;
      line_ = *line;
      return true;
    }
    const std::string_view comment = trimmed(*line);
    const std::size_t text = comment.find_first_not_of('#');
    filled_cell = 0;
    if (after_row && comment.size() >= 3 && text == nowhere) filled_cell = file_.line_number();
    if (comment.starts_with('#') && text != nowhere) last_comment_ = comment.substr(text);
  }
  if (filled_cell == 0) return false;
  throw Error("{}:{}: '###' among the data is how a spreadsheet shows a number that does not fit",
              file_.name(), filled_cell);
}

void TableFile::split_line() {
  const std::string_view content = without_comment(line_);
  if (separator_ == ' ' &&
      std::ranges::none_of(content, [](unsigned char c) { return c <= '"'; })) {
    cells_.resize(1);
    cells_[0] = content;
    return;
  }
  // A # before the row's last cell is text, as in "run #3,1.5". A leading tab may end a cell.
  const std::string_view text(line_.data(), content.data() + content.size());
  const bool cut_short =
      separator_ != ' ' && std::cmp_less(std::ranges::count(text, separator_) + 1, width_);
  CsvRow row;
  parse_csv(parser_.get(), separator_, cut_short ? line_ : text, row);
  const std::uint64_t first_line = file_.line_number();
  for (std::size_t size = line_.size(); !row.ended;) {
    const auto more = file_.next_line();
    if (more) size += more->size() + 1;
    if (!more || size > InputFile::max_line_length) {
      throw Error("{}:{}: a quote is not closed", file_.name(), first_line);
    }
    parse_csv(parser_.get(), separator_, *more, row);
  }
  cells_ = std::move(row.cells);
}

bool TableFile::is_header() const {
  if (options_.header) return *options_.header;
  const auto names = std::ranges::count_if(cells_, is_column_name);
  if (names > 0 && names + std::ranges::count(cells_, "") == std::ssize(cells_)) return true;
  // pandas heads unnamed columns ",0,1".
  const bool numbered = cells_.size() > 1 && cells_[0].empty() && cells_[1] == "0";
  if (names == 0 && !numbered) return false;
  throw file_.line_error("'{}' may be a header or data; --header yes or --header no says which",
                         excerpt(trimmed(line_)));
}

bool TableFile::next_leading_row() {
  while (next_line()) {
    // Excel's way to name the separator.
    if (line_.size() == 5 && lower_case(line_).starts_with("sep=")) {
      stated_separator_ = line_.back();
      continue;
    }
    separator_ = stated_separator_.value_or(separator_of(line_, options_));
    split_line();
    if (!cells_.empty()) return true;
  }
  return false;
}

void TableFile::take_header() {
  names_ = cells_;
  header_line_ = file_.line_number();
  width_ = names_.size();
}

bool TableFile::find_header(const std::string& name) {
  const auto is_it = [&](const std::string& cell) { return lower_case(cell) == lower_case(name); };
  do {
    if (separator_ == ' ' && name == without_comment(line_)) cells_ = {name};
    if (std::ranges::any_of(cells_, is_it)) {
      take_header();
      return true;
    }
    if (std::ranges::none_of(cells_, is_column_name) || std::ranges::any_of(comment_cells(), is_it))
      return false;
    // In case the name is misspelt, the widest row of text is listed as the columns.
    if (cells_.size() > width_) take_header();
  } while (next_leading_row());
  return false;
}

std::vector<std::string> TableFile::comment_cells() const {
  CsvRow comment;
  if (last_comment_.find('"') == nowhere)
    parse_csv(parser_.get(), separator_, last_comment_, comment);
  return comment.cells;
}

void TableFile::read_start() {
  if (!next_leading_row()) return;
  const auto name = std::ranges::find_if(options_.columns, is_column_name);
  if (name != options_.columns.end() && options_.header != false) {
    if (!find_header(*name) && header_line_) return;
  } else if (is_header()) {
    take_header();
  }

  if (header_line_) {
    const std::string whole(without_comment(line_));
    const std::uint64_t line = *header_line_;
    if (!next_line()) {
      if (options_.header || !options_.columns.empty()) return;
      throw Error("{}:{}: '{}' is not a number", file_.name(), line, excerpt(whole));
    }
    if (separator_ == ' ' && !stated_separator_) {
      // Tabs may stand among the blanks that align columns.
      if (const char own = separator_of(line_, options_); own != '\t') separator_ = own;
    }
    split_line();
    if (separator_ == ' ' && cells_.size() == 1 && width_ > 1 && options_.columns.empty()) {
      names_ = {whole};
      width_ = 1;
    }
  } else {
    width_ = cells_.size();
    // NumPy's savetxt writes its header as a comment.
    if (comment_cells().size() == width_) names_ = comment_cells();
  }
  pending_ = true;
  in_data_ = true;
}

std::string TableFile::column_list() const {
  constexpr std::size_t most_listed = 12;
  if (names_.empty()) return fmt::format("1 to {}", width_);
  std::vector<std::string> entries;
  entries.reserve(most_listed);
  for (std::size_t i = 0; i < std::min(width_, most_listed); ++i) {
    entries.push_back(fmt::format("{} '{}'", i + 1, excerpt(names_[i])));
  }
  return fmt::format("{}{}", fmt::join(entries, ", "), width_ > most_listed ? ", ..." : "");
}

std::size_t TableFile::find_column(const std::string& name_or_number) const {
  std::vector<std::size_t> found;
  for (const bool any_case : {false, true}) {
    if (!found.empty()) break;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (any_case ? lower_case(names_[i]) == lower_case(name_or_number)
                   : names_[i] == name_or_number)
        found.push_back(i);
    }
  }
  std::size_t number = 0;
  const char* end = name_or_number.data() + name_or_number.size();
  if (std::from_chars(name_or_number.data(), end, number).ptr == end && number >= 1 &&
      number <= width_) {
    return number - 1;
  }
  if (found.size() == 1) return found[0];
  throw Error("{}: {} column is called '{}'; the columns are {}", file_.name(),
              found.empty() ? "no" : "more than one", excerpt(name_or_number), column_list());
}

bool TableFile::next_row() {
  // Joining two tables repeats the header.
  while (!std::exchange(pending_, false)) {
    if (!next_line()) return false;
    split_line();
    if (!cells_.empty() && (!header_line_ || cells_ != names_)) break;
  }
  if (cells_.size() > width_ || (cells_.size() < width_ && separator_ == ' ')) {
    throw file_.line_error("'{}' has {} cell{}, and the first row has {}{}",
                           excerpt(trimmed(line_)), cells_.size(), cells_.size() == 1 ? "" : "s",
                           width_,
                           separator_ == ',' ? "; for decimal commas, give --decimal comma" : "");
  }
  cells_.resize(width_);
  return true;
}

void TableFile::settle_mark(DecimalMark mark, const std::string& cell) {
  if (mark_.value_or(mark) != mark) {
    throw file_.line_error(
        "'{}' has another decimal mark than the numbers before it; --decimal point or --decimal "
        "comma says which is meant",
        excerpt(cell));
  }
  mark_ = mark;
}

const std::string& TableFile::number(std::size_t column) {
  std::string& cell = cells_[column];
  if (cell.empty()) throw file_.line_error("column {} is empty", column + 1);
  if (cell.starts_with(minus_sign)) cell.replace(0, minus_sign.size(), 1, '-');
  const bool comma = cell.find(',') != nowhere;
  const bool point = cell.find('.') != nowhere;
  if (options_.decimal) {
    const char mark = static_cast<char>(*options_.decimal);
    const char other = mark == '.' ? ',' : '.';
    if (!(mark == '.' ? comma : point)) {
      // Nothing to regroup.
    } else if (const std::size_t end = cell.find(mark);
               is_grouped(cell.substr(0, end), other) && cell.find(other, end) == nowhere) {
      std::erase(cell, other);
    } else {
      throw file_.line_error("'{}' is not a number with a decimal {}", excerpt(cell),
                             mark == '.' ? "point" : "comma");
    }
  } else if (comma && (point || separator_ == ' ' ||
                       (!mark_ && separator_ != ';' && is_grouped(cell, ',')))) {
    throw file_.line_error("'{}' needs --decimal point or --decimal comma", excerpt(cell));
  } else if (comma || point) {
    settle_mark(comma ? DecimalMark::comma : DecimalMark::point, cell);
  }
  if (comma && std::ranges::count(cell, ',') == 1) cell[cell.find(',')] = '.';
  return cell;
}

}  // namespace fpmath::inline support
