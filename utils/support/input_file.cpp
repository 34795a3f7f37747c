#include "fpmath/utils/support/input_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>

#include "fpmath/utils/support/file_claim.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {
namespace {

int leave_open(std::FILE*) { return 0; }

Error cannot_read(const std::string& name) {
  return Error("cannot read '{}': {}", name, std::strerror(errno));
}

/// Whether `text`, which follows a #, is a spreadsheet's error in some language: #N/A, #DIV/0!,
/// #NAME?, #WERT!, #NV.
bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 12> known{"n/a",   "div/0!", "value!", "ref!",
                                                   "name?", "num!",   "null!",  "na",
                                                   "nv",    "nb",     "yok",    "getting_data"};
  constexpr std::size_t longest = 40;
  std::string_view word = text.substr(0, longest);
  word = word.substr(0, word.find_first_of(" \t,;|\""));
  if (std::ranges::count(known, lower_case(word)) != 0) return true;
  const bool capitals =
      std::ranges::none_of(word, [](unsigned char c) { return std::islower(c) != 0; });
  const std::size_t mark = word.find_first_of("!?/");
  return capitals && mark != 0 && mark != std::string_view::npos && !word.starts_with('#');
}

/// Whether a # between `before` and `after` starts a comment.
bool starts_comment(std::string_view before, std::string_view after) {
  // A cell, as in "1,####"; Microsoft's infinity and NaN, as in "1.#INF" and "-1,#IND".
  const bool spaced = after.empty() || after[0] == ' ';
  if (!before.empty() && !spaced &&
      std::string_view(".,;|").find(before.back()) != std::string_view::npos)
    return false;
  return !is_spreadsheet_error(after);
}

}  // namespace

InputFile::InputFile(const std::string& path) : name_("standard input"), file_(stdin, leave_open) {
  require_unclaimed(path);
  if (path == "-") return;
  name_ = path;
  file_ = {std::fopen(path.c_str(), "rb"), std::fclose};
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) throw cannot_read(name_);
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

std::size_t InputFile::read_past_buffer(void* bytes, std::size_t count) {
  const std::size_t got = std::fread(bytes, 1, count, file_.get());
  if (std::ferror(file_.get()) != 0) throw cannot_read(name_);
  return got;
}

std::string_view InputFile::peek(std::size_t count) {
  if (buffer_.size() - start_ < count && std::feof(file_.get()) == 0) {
    constexpr std::size_t read_ahead = std::size_t{1} << 16;
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t kept = buffer_.size();
    buffer_.resize(count + read_ahead);
    buffer_.resize(kept + read_past_buffer(&buffer_[kept], buffer_.size() - kept));
  }
  return std::string_view(buffer_).substr(start_, count);
}

std::optional<std::string_view> InputFile::next_line() {
  // Also on later lines, where joining files leaves one.
  if (peek(byte_order_mark.size()) == byte_order_mark) start_ += byte_order_mark.size();
  if (peek(1).empty()) return std::nullopt;
  ++line_number_;

  const auto ends_line = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
  for (std::size_t wanted = 256;; wanted *= 2) {
    const std::string_view text = peek(wanted);
    const std::size_t length = std::ranges::find_if(text, ends_line) - text.begin();
    if (length > max_line_length) {
      throw line_error("the line is longer than the limit of {} bytes", max_line_length);
    }
    const std::string_view end = text.substr(length, 2);
    if (end.size() < 2 && text.size() == wanted) continue;
    if (end.starts_with('\0')) {
      throw line_error("a NUL byte: this is binary or UTF-16, and text must be ASCII or UTF-8");
    }
    start_ += length + (end == "\r\n" ? 2 : std::min<std::size_t>(end.size(), 1));
    return text.substr(0, length);
  }
}

std::size_t InputFile::read(std::span<std::byte> bytes) {
  const std::size_t kept =
      buffer_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), start_);
  start_ += kept;
  return kept + read_past_buffer(bytes.data() + kept, bytes.size() - kept);
}

std::size_t InputFile::skip(std::size_t count) {
  const std::size_t kept = std::min(count, buffer_.size() - start_);
  start_ += kept;
  const std::uint64_t position = ftello(file_.get());
  const std::uint64_t left = std::max(size_.value_or(0), position) - position;
  const std::size_t step = std::min<std::uint64_t>(count - kept, left);
  if (fseeko(file_.get(), static_cast<off_t>(step), SEEK_CUR) != 0) throw cannot_read(name_);
  return kept + step;
}

std::string_view without_comment(std::string_view line) {
  if (line.find('#') == std::string_view::npos) return trimmed(line);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    quoted ^= line[i] == '"';
    if (line[i] != '#' || quoted || (i > 0 && line[i - 1] == '#')) continue;
    if (starts_comment(line.substr(0, i), line.substr(i + 1))) return trimmed(line.substr(0, i));
  }
  return trimmed(line);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 60;
  std::string shown;
  for (const unsigned char c : text.substr(0, most)) {
    shown +=
        c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  }
  return text.size() > most ? shown + "..." : shown;
}

}  // namespace fpmath::inline support
