// The host's side of fused_sweep.h: it proves the slabs, and judges what the kernel leaves open.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fpmath/gpu/audit/fused_sweep.h"
#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath {

struct SlabResults {
  /// One for each slab.
  std::vector<fused::Summary> summaries;
  std::vector<fused::OpenCall> open;
};

/// Runs the kernel with the subject in this mode. Throws `Error` if the device fails.
using RunSlabs = std::function<SlabResults(std::span<const fused::Slab>, Rounding)>;

/// Whether it is a smooth function of floats or of doubles, in modes that keep subnormals.
[[nodiscard]] bool can_fuse(const Trial& trial);

/// `sweep_tile` on a device. The subject's own calls serve the inputs that have no slab, and must
/// repeat every result that comes back from the kernel: otherwise it throws `Error`. There is no
/// tally if the user interrupts.
[[nodiscard]] std::vector<Tally> sweep_fused(const RunSlabs& run, const Trial& trial,
                                             std::span<const Range> ranges, const Tile& tile,
                                             int threads);

}  // namespace fpmath
