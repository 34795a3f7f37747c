#pragma once

#include "fpmath/utils/audit/audit.h"

namespace fpmath::inline audit {

/// Calls the subject again on each row's worst input, alone and in all places of vectors and
/// arrays, and judges those results with nothing but MPFR. Where the result or the verdict is
/// another, sets `Row::lone_call` and warns. Throws `SubjectFailure`.
void repeat_worst_cases(const Trial& trial, const AuditRequest& request, Audit& audit);

}  // namespace fpmath::inline audit
