// The searches of commit 16c25fd drew other samples than today's, so their jobs never come up
// again.
#pragma once

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// The verdicts of such jobs in the checkpoint, for each mode. Empty if it has none.
[[nodiscard]] std::vector<std::vector<Subtotal>> released_work(const AuditContext& context);

}  // namespace fpmath::inline audit
