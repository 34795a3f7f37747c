#pragma once

#include <cstddef>
#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// What page/binades.js draws: a line for every `stride` binades of one sign. Its words are the
/// sign; the exponents of the smallest and the largest first argument, with "z" for a zero and "n"
/// for an infinity or a NaN; the error; "!" if it surely breaks the limit, or else "."; the
/// misrounded and all inputs; and the worst input.
[[nodiscard]] std::string packed_binades(const Accuracy& row, std::size_t stride);

}  // namespace fpmath::report
