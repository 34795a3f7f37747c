// Turns what the user asked for into audits, and finds every mistake before the first one runs.
#pragma once

#include <memory>
#include <span>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline audit {

struct AuditOptions {
  /// The text of `--range`: none, one for all real arguments, or one for each argument.
  std::vector<std::string> ranges{};
  std::vector<Rounding> roundings{Rounding::nearest};
  std::vector<Denormals> denormals{Denormals::ieee};
  /// It is used if there is no profile.
  Limit limit{};
  std::string profile{};
  /// The condition of the inputs to leave out.
  std::optional<std::string> excluded{};
  std::vector<std::string> case_files{};
  /// Of the ranges and the lists.
  Notation notation = Notation::numbers;
  TableOptions table{};
  /// Whether the hard cases are also tried with other signs, and exchanged.
  bool mirrored = false;
  /// Its ranges and list are filled in for each function.
  AuditRequest request{};

  [[nodiscard]] bool has_limit() const { return limit.is_set() || !profile.empty(); }
};

struct PlannedAudit {
  /// Modes with different limits have an audit each, and share it.
  std::shared_ptr<const Subject> subject;
  Trial trial;
  AuditRequest request;
};

struct Plan {
  std::vector<PlannedAudit> audits;
  /// The functions of `all` that cannot be audited as was asked.
  std::vector<LeftOut> left_out;
  /// What else the user should know, which bears on no verdict.
  std::vector<std::string> notes;
};

/// Throws `Error` for a range, file, profile or mode that does not fit.
[[nodiscard]] Plan plan_audits(Selection selection, const AuditOptions& options);

}  // namespace fpmath::inline audit
