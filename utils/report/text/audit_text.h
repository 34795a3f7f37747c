#pragma once

#include <span>
#include <string>

#include "fpmath/utils/audit/audit.h"

namespace fpmath {

enum class Detail {
  /// The table, and whatever is worse than an inaccuracy.
  brief,
  /// With the histogram and the worst binades.
  normal,
  /// With every binade.
  binades,
};

[[nodiscard]] std::string audit_text(const Audit& audit, Detail detail);

/// One line for each audit and mode.
[[nodiscard]] std::string summary_text(std::span<const Audit> audits);

/// The cases that the audits found, as a CORE-MATH .wc file. They are of one operation.
[[nodiscard]] std::string found_cases_text(std::span<const Audit> audits);

}  // namespace fpmath
