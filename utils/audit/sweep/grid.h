// Sweeps where the oracle has no table of blocks: several arguments, exact operations, and wide
// formats.
#pragma once

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// The most inputs that are swept unasked. Past the second, asking for a search gives one.
inline constexpr double most_to_sweep = 0x1p32;
inline constexpr double most_to_sweep_anyway = 0x1p21;

/// The device that is to sweep the request's ranges, or null.
[[nodiscard]] const DeviceAuditor* device_for_tiles(const Trial& trial,
                                                    const AuditRequest& request);

/// Throws `Error` if `--sweep` is past its limits, or if a GPU's own build would go untested.
void check_sweep(const Trial& trial, const AuditRequest& request);

/// Judges every combination of the ranges' values.
void audit_grid(const AuditContext& context);

}  // namespace fpmath::inline audit
