#pragma once

#include <span>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle::quick {

/// Writes what `form` gives for `call` with each of `x` as its first argument. The stand-ins for
/// pairs of 16-bit numbers are computed side by side.
void for_each_first(Quick form, QuickCall call, std::span<const double> x, double* values);

}  // namespace fpmath::inline oracle::quick
