// The findings of `check` for the terminal, for a pull request and for a CI service. Failures come
// first.
#pragma once

#include "fpmath/utils/check/findings.h"

namespace fpmath::check {

[[nodiscard]] std::string findings_text(const Findings& findings);

/// What was tried, and how much that shows.
[[nodiscard]] std::string evidence_text(const Findings& findings);

/// It leaves out what would not fit into a comment of 60,000 bytes, and says so.
[[nodiscard]] std::string findings_markdown(const Findings& findings);

/// With a case for each function.
[[nodiscard]] std::string findings_junit(const Findings& findings);

}  // namespace fpmath::check
