#pragma once

#include <optional>
#include <string>

#include "fpmath/math/fp/format.h"
#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::inline inputs {

/// The value of one of glibc's names for an argument, such as `max`, `-pi/2` or `min_subnorm`.
[[nodiscard]] std::optional<Real> named_constant(const std::string& text, FormatId format);

}  // namespace fpmath::inline inputs
