#pragma once

#include <optional>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// Completes `block` as an oscillator, if the bounds hold on it. Its first input is `start`, on a
/// side of zero where `form` holds, and its inputs are `spacing` apart.
[[nodiscard]] std::optional<Block> certify_oscillator(const Oscillation& form, Block block,
                                                      double start, double spacing, int precision);

}  // namespace fpmath::inline oracle
