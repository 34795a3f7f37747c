#pragma once

#include <string>

#include "fpmath/utils/report/compare/comparison.h"

namespace fpmath::report {

/// The gravest results first, and a summary. Unless `everything` is set, it leaves out unchanged
/// results and cuts long lists of differences short.
[[nodiscard]] std::string comparison_text(const Comparison& comparison, bool everything);

/// JUnit XML with a test case for each result.
[[nodiscard]] std::string comparison_junit(const Comparison& comparison);

[[nodiscard]] std::string comparison_json(const Comparison& comparison);

}  // namespace fpmath::report
