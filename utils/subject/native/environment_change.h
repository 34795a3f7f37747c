#pragma once

#include <string>

#include "fpmath/math/fp/environment.h"

namespace fpmath::inline subject {

/// Such as "sets denormals to ftz-daz"; empty if the two states are the same.
[[nodiscard]] std::string describe_change(ControlState before, ControlState after);

}  // namespace fpmath::inline subject
