#pragma once

#include <optional>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/types/dyadic.h"

namespace fpmath::inline oracle {

/// One value that stands for the function at all inputs from `first` to `last`, if the function is
/// monotone there and both ends round alike, on one side of one boundary. That is so where it is a
/// NaN, overflows, underflows or hugs a constant. Beyond overflow, the value tells nothing of the
/// others' size.
///
/// The two inputs differ only in `argument`, and lie in one binade of it. The result is a number of
/// a format.
[[nodiscard]] std::optional<Dyadic> flat_value(const Operation& operation, const Input& first,
                                               const Input& last, int argument);

}  // namespace fpmath::inline oracle
