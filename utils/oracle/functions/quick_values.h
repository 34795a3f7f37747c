// The exact values of many calls, by an operation's quick form, in any format.
#pragma once

#include <array>
#include <span>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/functions/quick.h"
#include "fpmath/utils/oracle/types/dyadic.h"

namespace fpmath::inline oracle {

/// An array for each argument.
using ArgumentColumns = std::array<const void*, max_arguments>;

[[nodiscard]] QuickSetting quick_setting(const Operation& operation, Rounding rounding);

/// Whether `quick_values` serves the operation.
[[nodiscard]] bool has_quick_values(const Operation& operation);

/// Sets at most `values_at_once` values. A few may be unknown. Beyond overflow or far below the
/// subnormal numbers, one may be another such number.
void quick_values(const Operation& operation, const ArgumentColumns& arguments, Rounding rounding,
                  std::span<Dyadic> values);

}  // namespace fpmath::inline oracle
