#pragma once

#include <vector>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/expression/condition.h"

namespace fpmath::inline audit {

/// The ranges of one argument without the values where `excluded` holds, and without those ranges
/// that nothing is left of. Throws `Error` if that goes for the first, or if the condition changes
/// too often.
[[nodiscard]] std::vector<Range> without(std::vector<Range> ranges, const Condition& excluded,
                                         const NumberLine& line);

}  // namespace fpmath::inline audit
