// Inputs at which x * y + z is halfway between two results, or nearly so. A sum that is rounded
// twice goes wrong only there, and no branch shows it.
#pragma once

#include <cstdint>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline audit {

/// Most have subnormal operands, or results beside underflow or overflow. There are none unless the
/// operation is `fma` or one of its narrowing forms.
[[nodiscard]] std::vector<Input> fused_ties(const Operation& operation, std::uint64_t seed);

}  // namespace fpmath::inline audit
