#pragma once

#include <cstdint>
#include <optional>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/piece.h"

namespace fpmath::inline audit {

/// Far beyond overflow, a wrong result's error in ULPs is the exact value's significand. This
/// guesses where that is largest, if the value's logarithm looks like a line, as that of exp is.
[[nodiscard]] std::optional<std::uint32_t> likely_largest_significand(const Operation& operation,
                                                                      Piece piece);

}  // namespace fpmath::inline audit
