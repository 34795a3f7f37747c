// Text with one record a line: a list, CSV, or columns between blanks. docs/internals/sums.md gives
// the rules.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/support/input_file.h"

struct csv_parser;

namespace fpmath::inline support {

enum class DecimalMark : char { point = '.', comma = ',' };

/// What the user said. Where the file leaves one of these in doubt, the error names its option.
struct TableOptions {
  /// --header: whether the first row holds names.
  std::optional<bool> header{};
  /// --decimal. The other mark may then group digits in threes.
  std::optional<DecimalMark> decimal{};
  /// --column: names, or numbers from 1.
  std::vector<std::string> columns{};

  friend bool operator==(const TableOptions&, const TableOptions&) = default;
};

/// Whether the first word of the unread text, past any comments, could name a column.
[[nodiscard]] bool starts_with_name(InputFile& file);

/// The rows of a table, read in constant memory. Blank lines and comments are passed over, and
/// so is text above a header whose column is chosen by name.
/// Every failure throws an `Error` that names the file and the line.
class TableFile {
 public:
  /// Reads up to the first row of data.
  explicit TableFile(InputFile file, TableOptions options = {});

  /// For `line_error` about the current row.
  [[nodiscard]] const InputFile& file() const { return file_; }

  /// The header's names, or else those of a comment just above the data. May be empty.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The header's line, if there is one.
  [[nodiscard]] std::optional<std::uint64_t> header_line() const { return header_line_; }
  /// A space stands for any run of blanks.
  [[nodiscard]] char separator() const { return separator_; }
  /// The number of columns.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The indices of `TableOptions::columns`, or of all columns if that is empty.
  [[nodiscard]] const std::vector<std::size_t>& chosen() const { return chosen_; }
  /// Such as "1 step, 2 energy", for a message.
  [[nodiscard]] std::string column_list() const;

  /// Moves to the next row of data, and tells whether there is one.
  [[nodiscard]] bool next_row();

  /// The current row's `width()` cells, without quotes and the blanks around them.
  [[nodiscard]] std::span<const std::string> cells() const { return cells_; }

  /// A cell of the current row, spelled for a parser of C's numbers: with a decimal point and no
  /// grouping. Throws if it is empty, or if its marks are in doubt.
  [[nodiscard]] const std::string& number(std::size_t column);

 private:
  /// Moves `line_` to the next line that is neither blank nor a comment.
  bool next_line();
  /// Fills `cells_` from `line_`, and from further lines while a quote is open.
  void split_line();
  void read_start();
  /// Reads a row above the data, by its own separator.
  bool next_leading_row();
  /// Reads on to the row that has `name`, over rows that hold text, and tells whether it is there.
  bool find_header(const std::string& name);
  void take_header();
  [[nodiscard]] std::vector<std::string> comment_cells() const;
  [[nodiscard]] bool is_header() const;
  [[nodiscard]] std::size_t find_column(const std::string& name_or_number) const;
  void settle_mark(DecimalMark mark, const std::string& cell);

  InputFile file_;
  TableOptions options_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  char separator_ = ' ';
  std::optional<char> stated_separator_;
  std::string line_;
  std::string last_comment_;
  std::vector<std::string> cells_;
  /// Whether `cells_` holds a row that `next_row` has not yet returned.
  bool pending_ = false;
  bool in_data_ = false;
  std::vector<std::string> names_;
  std::optional<std::uint64_t> header_line_;
  std::size_t width_ = 0;
  std::vector<std::size_t> chosen_;
  /// The decimal mark of the numbers so far.
  std::optional<DecimalMark> mark_;
};

}  // namespace fpmath::inline support
