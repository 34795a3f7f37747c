#pragma once

#include <cstdint>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// Whether the certified oracle covers the operation: it has a series, and takes and gives one
/// floating-point number of at most 32 bits.
[[nodiscard]] bool can_certify(const Operation& operation);

/// Blocks, in order, that cover the encodings whose sign and exponent fields are `binade`.
[[nodiscard]] std::vector<Block> certify_binade(const Operation& operation, std::uint32_t binade);

}  // namespace fpmath::inline oracle
