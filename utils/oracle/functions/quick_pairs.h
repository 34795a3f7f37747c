#pragma once

#include <span>

#include "fpmath/utils/oracle/functions/quick.h"

namespace fpmath::inline oracle {

/// `quick_doubles` for the forms from `hypot` to `atan2pi`, in a format of this precision.
void quick_pairs(Quick form, int precision, std::span<const double> x, double y, double* values);

}  // namespace fpmath::inline oracle
