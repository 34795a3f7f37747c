#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline support {

/// A file that is read once from start to end in constant memory, as lines or as bytes. The path
/// "-" is standard input. Every failure throws an `Error` that names the file.
class InputFile {
 public:
  /// In bytes, without the line's end.
  static constexpr std::size_t max_line_length = std::size_t{1} << 20;
  static constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

  /// Refuses a file that is an output of this process.
  explicit InputFile(const std::string& path);

  /// The path, or "standard input".
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The next line without its LF, CRLF or CR, and without a UTF-8 byte-order mark. It is valid
  /// until the next read. A line that is too long, or holds a NUL as UTF-16 does, is an error.
  [[nodiscard]] std::optional<std::string_view> next_line();

  /// The number of the line last returned, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }

  /// An error about the line last returned: "NAME:LINE: message".
  template <typename... Args>
  [[nodiscard]] Error line_error(fmt::format_string<Args...> format, Args&&... args) const {
    return Error("{}:{}: {}", name_, line_number_,
                 fmt::format(format, std::forward<Args>(args)...));
  }

  /// The next `count` bytes, or all that are left. They stay unread.
  [[nodiscard]] std::string_view peek(std::size_t count);

  /// Fills `bytes` and returns their number, which is smaller only at the end of the file.
  [[nodiscard]] std::size_t read(std::span<std::byte> bytes);

  /// Whether opening the path again gives the same bytes: not so for a pipe or standard input.
  [[nodiscard]] bool is_regular() const { return size_.has_value(); }

  /// Passes over `count` bytes of a regular file, or all that are left, and returns their number.
  [[nodiscard]] std::size_t skip(std::size_t count);

 private:
  [[nodiscard]] std::size_t read_past_buffer(void* bytes, std::size_t count);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::uint64_t> size_;
  /// The unread bytes start at `start_`.
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t line_number_ = 0;
};

/// `line` without a comment, which starts at '#', and without the spaces and tabs around it. What
/// stands for a value is never a comment: #N/A, #DIV/0!, 1.#INF, and a # in quotes.
[[nodiscard]] std::string_view without_comment(std::string_view line);

/// The start of `text` for a one-line message, with bytes other than printable ASCII as \xNN.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace fpmath::inline support
