// What `fpmath audit` prints.
#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

enum class Detail {
  /// The table, and whatever is worse than an inaccuracy.
  brief,
  /// With the histogram and the worst binades.
  normal,
  /// With every binade.
  binades,
};

/// For a document of one audit, as `stored_audit` gives it.
[[nodiscard]] std::string audit_text(const Document& audit, Detail detail);

/// One line for each audit and mode.
[[nodiscard]] std::string summary_text(const Document& document);

/// The cases that the audits found, as a CORE-MATH .wc file. They are of one function.
[[nodiscard]] std::string found_cases_text(const Document& document);

}  // namespace fpmath::report
