// Stores, as text, the errors that are beyond a double's range.
#pragma once

#include <string>

#include "fpmath/utils/audit/row.h"
#include "fpmath/utils/audit/wide_error.h"

namespace fpmath::report {

/// The error in ULPs of `worst` if it is finite and too large for a double, and otherwise nothing.
[[nodiscard]] std::string wide_ulps(const Operation& operation, const Worst& worst,
                                    Rounding rounding);

/// If the row's `largest` absolute or relative error has overflowed or underflowed, gives it as
/// text. The tally could not rank such errors, so `largest` becomes the largest among itself and
/// the worst inputs of the row's binades.
[[nodiscard]] std::string widen_measure(const Operation& operation, const Row& row,
                                        Real WideError::* measure, Worst& largest);

}  // namespace fpmath::report
