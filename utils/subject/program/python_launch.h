#pragma once

#include <string>
#include <vector>

#include "fpmath/utils/subject/worker/worker.h"

namespace fpmath::inline subject {

/// Runs python/fpmath/_worker.py, of which this program holds a copy, with `arguments`. An empty
/// `interpreter` stands for that of FPMATH_PYTHON, or else python3.
[[nodiscard]] Worker::Launch python_launch(const std::string& interpreter,
                                           const std::vector<std::string>& arguments);

}  // namespace fpmath::inline subject
