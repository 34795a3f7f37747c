#pragma once

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// Judges every input of the ranges. `can_certify` holds for the operation.
void audit_exhaustively(const AuditContext& context);

}  // namespace fpmath::inline audit
