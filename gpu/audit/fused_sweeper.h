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

/// Waits for a kernel that has been started. Call it once, before the next is started.
using AwaitSlabs = std::function<SlabResults()>;

/// Starts the kernel with the subject in this mode. Either step throws `Error` if the device fails.
using StartSlabs = std::function<AwaitSlabs(std::span<const fused::Slab>, Rounding)>;

/// Whether it is a smooth function of floats or of doubles, in modes that keep subnormals.
[[nodiscard]] bool can_fuse(const Trial& trial);

/// `sweep_tile` on a device. The subject's own calls serve the inputs that have no slab, and must
/// repeat every result that comes back from the kernel: otherwise it throws `Error`. There is no
/// tally if the user interrupts.
///
/// It goes in parts of about `part_size` inputs, each with all of the tile's first arguments. While
/// the device sweeps one, the host finishes the one before and plans the next.
[[nodiscard]] std::vector<Tally> sweep_fused(const StartSlabs& start, const Trial& trial,
                                             std::span<const Range> ranges, const Tile& tile,
                                             int threads, std::uint64_t part_size);

}  // namespace fpmath
