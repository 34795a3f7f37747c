// Remarkable numbers of a format or of a function.
#pragma once

#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

/// Zeros, infinities, quiet and signalling NaNs, the ends of the subnormal and normal ranges, 1 and
/// its neighbours, and some odd, even and fractional numbers; each with both signs.
[[nodiscard]] std::vector<Ordinal> special_values(const NumberLine& line);

/// Powers of 2 and 10, quarters, integers, squares and cubes; each with both signs.
[[nodiscard]] std::vector<Ordinal> exact_cases(const NumberLine& line);

/// In each binade from 1 on, numbers that are nearly the closest to a multiple of π/2.
[[nodiscard]] std::vector<Ordinal> near_multiples_of_half_pi(const NumberLine& line);

/// The inputs in [-32, 32] after which a function of one argument changes sign.
[[nodiscard]] std::vector<Ordinal> sign_changes(const Operation& operation);

}  // namespace fpmath::inline inputs
