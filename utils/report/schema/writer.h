// Turns audits and conformance runs into stored results. docs/json.md describes the fields.
#pragma once

#include <span>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/conform/conform.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath {

/// `partial` says that audits which were asked for are missing or unfinished.
[[nodiscard]] Json audit_json(std::span<const Audit> audits, bool partial);

[[nodiscard]] Json conformance_json(std::span<const Conformance> reports);

/// The fields that name a function and the code that ran.
[[nodiscard]] Json subject_json(const Operation& operation, const SubjectInfo& subject);

[[nodiscard]] Json limit_json(const Limit& limit);

}  // namespace fpmath
