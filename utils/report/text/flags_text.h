#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// The row's wrong flags and errno: counts, and for each rule an example and intervals.
/// Empty if they were not judged.
[[nodiscard]] std::string flags_text(const Accuracy& row);

}  // namespace fpmath::report
