// Covers a tile with the slabs of fused_sweep.h, as far as polynomials can be proved.
#pragma once

#include <span>
#include <vector>

#include "fpmath/gpu/audit/fused_sweep.h"
#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath {

struct SlabPlan {
  /// They still need `set_rules`.
  std::vector<fused::Slab> slabs;
  /// For each slab, the number of its combination of the later arguments.
  std::vector<std::uint64_t> combinations;
  /// The rest of the tile, in jobs for `sweep_tile`.
  std::vector<Tile> for_host;

  /// `row` has one combination.
  void leave_to_host(const Tile& row);
};

[[nodiscard]] SlabPlan plan_slabs(const Trial& trial, std::span<const Range> ranges,
                                  const Tile& tile, int threads);

/// Sets the fields that the mode and the limit decide.
void set_rules(const Trial& trial, Rounding rounding, fused::Slab& slab);

}  // namespace fpmath
