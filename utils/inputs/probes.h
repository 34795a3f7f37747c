// The inputs at which implementations tend to go wrong, derived from the function alone.
#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

/// Special values and the numbers near them, or all combinations of those; both sides of each
/// threshold; small exact cases; and for two arguments, exact multiples and halves. Sorted, without
/// repeats.
[[nodiscard]] std::vector<Input> edge_cases(const Operation& operation);

/// The edge cases, and the surroundings of thresholds, zeros, poles, exact cases, multiples of π/2
/// and binade edges; and for a function without a series, aimed inputs. Sorted, without repeats.
[[nodiscard]] std::vector<Input> probes(const Operation& operation);

}  // namespace fpmath::inline inputs
