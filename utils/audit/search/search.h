#pragma once

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// Looks for the worst inputs of ranges that are too large to sweep.
/// The same seed and count give the same rows. docs/internals/search.md describes the method.
void audit_by_search(const AuditContext& context);

}  // namespace fpmath::inline audit
