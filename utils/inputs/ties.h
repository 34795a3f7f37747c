// The inputs at which a conversion goes wrong. They follow from its two types alone.
#pragma once

#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline inputs {

/// A first argument near `x`, whose bits below the result's last place are a tie or all zero; or
/// that, moved by one bit anywhere below. Rounding twice loses such a bit, and then meets the tie.
[[nodiscard]] Ordinal near_tie(const Operation& operation, Ordinal x, Random& random);

/// Calls whose arguments are each `near_tie`, at every scale. Some lie at the ends of their
/// binades, and so at those of the integer types. They are always the same ones.
[[nodiscard]] std::vector<Input> ties_at_every_scale(const Operation& operation);

}  // namespace fpmath::inline inputs
