// Turns audits and conformance runs into stored results. docs/json.md describes the fields.
#pragma once

#include <span>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/conform/conform.h"
#include "fpmath/utils/report/schema/results.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {

/// A document of this one audit.
[[nodiscard]] Document stored_audit(const Audit& audit);

[[nodiscard]] Document stored_conformance(std::span<const Conformance> reports);

/// Adds the audits of `more` to those of `document`.
void append_audits(Document& document, const Document& more);

/// Lists functions that were asked for and not judged. They fail a run that `has_limit`.
void add_not_judged(Document& document, std::span<const LeftOut> functions, bool has_limit);

/// For a document of audits or of conformance, made by this process.
[[nodiscard]] Json document_json(Document document);

[[nodiscard]] Origin origin_of(const Operation& operation, const SubjectInfo& subject);
[[nodiscard]] Crash stored_crash(const Operation& operation, const SubjectInfo& subject,
                                 const SubjectFailure& failure);

[[nodiscard]] Json limit_json(const Limit& limit);

/// As the JSON's `method`.
[[nodiscard]] std::string_view method_name(Method method);

}  // namespace fpmath::report
