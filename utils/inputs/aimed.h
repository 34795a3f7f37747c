// Random inputs that are aimed at the ways in which exact and complex operations fail.
#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

/// About `count` inputs whose arguments are related: they cancel, differ by the precision, lie on
/// the unit circle, or give a result at an end of the range. For an exact operation, some are moved
/// to where the rounded result changes, which finds ties and double rounding.
[[nodiscard]] std::vector<Input> aimed_inputs(const Operation& operation, std::size_t count,
                                              std::uint64_t seed);

/// For an exact operation of two or three numbers: inputs around `count` places where its value is
/// halfway between two results, or so nearly that a wider format would round it to halfway.
[[nodiscard]] std::vector<Input> near_ties(const Operation& operation, std::size_t count);

/// As many as MPFR or MPC judges in some tens of milliseconds.
[[nodiscard]] std::size_t aimed_count(const Operation& operation);

}  // namespace fpmath::inline inputs
