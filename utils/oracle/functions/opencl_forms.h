#pragma once

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {

/// `operation` as the OpenCL C specification defines it, which for most is as C does. The result
/// is `operation` itself, or else lasts as long as the process.
[[nodiscard]] const Operation& opencl_form(const Operation& operation);

}  // namespace fpmath::inline oracle
