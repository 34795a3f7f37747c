// Inputs at which the usual ways of computing a function go wrong, whatever the function does
// there.
#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

/// Where an argument, times a usual constant, overflows an integer or loses its last fraction bit;
/// and numbers with few bits, whose results are often exact. Sorted, without repeats. For a
/// conversion, or an expression of integers, they are `ties_at_every_scale`. Otherwise there are
/// none unless the operation takes one or two numbers of one format.
[[nodiscard]] std::vector<Input> traps(const Operation& operation);

}  // namespace fpmath::inline inputs
