#pragma once

#include <string>

#include "fpmath/utils/audit/audit.h"

namespace fpmath {

/// The row's wrong flags and errno: counts, and for each rule an example and intervals.
/// Empty if they were not judged.
[[nodiscard]] std::string flags_text(const Audit& audit, const Row& row);

}  // namespace fpmath
