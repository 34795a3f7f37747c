// The quick forms in SIMD, for sweeps of at most 32 bits.
#pragma once

#include <span>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/functions/quick.h"

namespace fpmath::inline oracle {

/// Whether `quick_doubles` serves the operation.
[[nodiscard]] bool has_quick_doubles(const Operation& operation);

/// For each of `x` as the first argument and `y` as the second, it writes the exact value, or a
/// stand-in for it (see `Block`) that is sure to round as it does, or `no_stand_in`. Beyond
/// overflow, a stand-in may be any other such number.
void quick_doubles(Quick form, const QuickSetting& setting, std::span<const double> x, double y,
                   double* values);

}  // namespace fpmath::inline oracle
