#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "fpmath/math/fp/format.h"
#include "fpmath/math/sum_terms.h"
#include "fpmath/utils/support/array_file.h"
#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline sums {

enum class NumberFormat { text, raw, npy };

struct NumberFileOptions {
  /// "-" is standard input.
  std::string path;
  /// By default .npy is known by its content and raw binary by its name, and the rest is text.
  std::optional<NumberFormat> format;
  /// binary32 or binary64, to which the values are rounded. By default it is binary32 for an array
  /// of those, and otherwise binary64.
  std::optional<FormatId> type;
  /// A table of several columns needs one of them, or "all". A matrix in a .npy file may have one.
  TableOptions table{};
};

/// The numbers of a file, read in constant memory. Whatever is neither a number, a blank line, a
/// header nor a comment throws an `Error`, as does a file that ends too early.
class NumberFile {
 public:
  explicit NumberFile(const NumberFileOptions& options);

  [[nodiscard]] FormatId type() const { return type_; }
  [[nodiscard]] bool is_regular() const { return regular_; }
  /// What was passed over without the user's saying so, or nothing.
  [[nodiscard]] const std::string& note() const { return note_; }

  /// Fills `values`, whose type must be `type()`, and returns their number, which is smaller only
  /// at the end of the file.
  template <Summable F>
  [[nodiscard]] std::size_t read(std::span<F> values);

  /// Passes over `count` numbers of a regular file, or all that are left, without parsing them.
  void skip(std::size_t count);

 private:
  void open_table(InputFile file, TableOptions options);
  void open_array(InputFile file, const ArrayLayout& layout, const TableOptions& options);
  /// Null at the end of the table.
  [[nodiscard]] const std::string* next_cell(TableFile& table);
  template <Summable F>
  [[nodiscard]] std::size_t read_converted(ArrayFile& array, std::span<F> values);

  std::string name_;
  bool regular_ = false;
  FormatId type_ = FormatId::binary64;
  std::string note_;

  std::variant<std::monostate, TableFile, ArrayFile> source_;
  /// How many of the chosen cells of the table's current row are unread.
  std::size_t cells_left_ = 0;
  /// The array's chosen items are those whose index, divided by `run`, is `index` modulo `count`.
  struct {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    std::uint64_t run = 1;
  } column_;
};

}  // namespace fpmath::inline sums
