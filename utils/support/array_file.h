// Arrays in binary files: NumPy's .npy, versions 1 to 3, and bare values.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/support/input_file.h"

namespace fpmath::inline support {

struct ArrayLayout {
  /// NumPy's letter for the items: f, c, i, u, b or V.
  char kind = 'f';
  /// In bytes.
  std::size_t item_size = 0;
  std::endian byte_order = std::endian::little;
  /// None if the items just go on to the end of the file.
  std::optional<std::vector<std::uint64_t>> shape{};
  /// Whether the first index runs fastest, and not the last.
  bool fortran_order = false;

  /// Such as "float32".
  [[nodiscard]] std::string type_name() const;
};

/// Whether the unread bytes start as a .npy file does.
[[nodiscard]] bool is_npy(InputFile& file);

/// Reads up to the data. Throws `Error` unless they are an array of plain numbers.
[[nodiscard]] ArrayLayout read_npy_header(InputFile& file);

/// An array's items in the file's order, read in constant memory. A file that ends inside an item,
/// or has more or fewer than its shape declares, throws an `Error`.
class ArrayFile {
 public:
  /// `file` stands at the first item.
  ArrayFile(InputFile file, ArrayLayout layout);

  [[nodiscard]] const ArrayLayout& layout() const { return layout_; }
  /// The items read or skipped so far.
  [[nodiscard]] std::uint64_t position() const { return position_; }

  /// Fills `bytes` with whole items in this machine's byte order. Returns their number, which is
  /// smaller only at the end of the file.
  [[nodiscard]] std::size_t read(std::span<std::byte> bytes);

  /// Passes over `count` items of a regular file, or all that are left.
  void skip(std::size_t count);

 private:
  /// Accounts for having passed `bytes` when `wanted` items were asked for.
  std::size_t advance(std::size_t wanted, std::size_t bytes);

  InputFile file_;
  ArrayLayout layout_;
  std::optional<std::uint64_t> declared_count_;
  std::uint64_t position_ = 0;
};

}  // namespace fpmath::inline support
