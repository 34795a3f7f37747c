// The two ways in which a user writes an argument: as a number, or as its bits.
#pragma once

#include <string_view>

#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline inputs {

enum class Notation {
  numbers,
  /// `--encodings`: the bits in memory, in hex, with or without 0x. An integer may be decimal.
  encodings
};

/// Whether `text` has just the hex digits of an encoding of `type`, with or without 0x.
[[nodiscard]] bool may_be_encoding(std::string_view text, Type type);

/// Throws `Error`, naming --encodings, if `text` may be an encoding and is no everyday decimal
/// number, as 16777216 is.
void require_plain_number(std::string_view text, Type type);

/// The encoding that `text` stands for; a number is rounded to nearest. Throws `Error` if it is
/// not written in `notation`, or is ambiguous.
[[nodiscard]] Encoding parse_argument(std::string_view text, Type type, Notation notation);

}  // namespace fpmath::inline inputs
