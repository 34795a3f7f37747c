#pragma once

#include <optional>
#include <string_view>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline inputs {

/// `parse_real`, which takes C's suffixes f and L too.
[[nodiscard]] std::optional<Real> parse_literal(const std::string& text);

/// The encoding of `text` rounded into the format. It takes what `strtod` takes, `snan`, and C's
/// suffixes f and L. A NaN may have a payload, as in "snan(0x1)". For an integer type, it must be
/// one of its values.
[[nodiscard]] std::optional<Encoding> parse_number(std::string_view text, Type type,
                                                   Rounding rounding = Rounding::nearest);

}  // namespace fpmath::inline inputs
