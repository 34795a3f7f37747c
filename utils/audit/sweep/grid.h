// Sweeps whatever is small enough, where the oracle has no blocks: pairs of 16-bit numbers, exact
// operations, and narrow ranges of wide formats.
#pragma once

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// The most inputs that are swept. Past the second, asking for a search gives one.
inline constexpr double most_to_sweep = 0x1p32;
inline constexpr double most_to_sweep_anyway = 0x1p21;

/// Judges every combination of the ranges' values, of which there are at most `most_to_sweep`.
void audit_grid(const AuditContext& context);

}  // namespace fpmath::inline audit
