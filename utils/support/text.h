// Numbers and words as reports print them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/math/fp/bits.h"

namespace fpmath::inline support {

/// A hex float that reads back exactly, such as -0x1.ce651ep-8; or inf, nan or snan.
[[nodiscard]] std::string hex(double x);

template <Format F>
[[nodiscard]] std::string hex(F x) {
  return hex(FPBits<F>(x).to_double());
}

/// 170648 as "170,648".
[[nodiscard]] std::string with_commas(std::uint64_t count);

[[nodiscard]] std::string lower_case(std::string_view text);

/// `text` without the spaces and tabs around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The words between runs of `separators`.
[[nodiscard]] std::vector<std::string> split_words(std::string_view text,
                                                   std::string_view separators = " \t");

/// `word` as a POSIX shell reads it back: quoted only if it needs to be.
[[nodiscard]] std::string shell_quoted(std::string_view word);

}  // namespace fpmath::inline support
