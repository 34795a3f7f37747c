// Judges the tiles of a grid on the device that computes them: an exact operation by its quick
// form, and a smooth function of two floats by the oracle's blocks.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "fpmath/gpu/audit/device_columns.h"
#include "fpmath/gpu/audit/device_sweeper.h"
#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath {

[[nodiscard]] bool can_judge_tiles(const Trial& trial);

/// A device, as tiles use it.
struct TileDevice {
  /// Starts the subject on arrays in the device's memory.
  std::function<void(Mode, void* x, void* y, void* results, std::uint32_t count)> start;
  std::unique_ptr<DeviceColumns> columns;
  /// Without `start`, and with room for `DeviceColumns::most_calls` results.
  SweepDevice for_blocks;
  /// Is held while any of this is in use.
  std::mutex& mutex;
};

/// The platform's device, without `start`.
[[nodiscard]] TileDevice tile_device(GpuPlatform platform, std::mutex& mutex);

/// `DeviceAuditor::judge_tile`.
[[nodiscard]] std::optional<std::vector<Tally>> judge_tile_on(const TileDevice& device,
                                                              const Trial& trial,
                                                              std::span<const Range> ranges,
                                                              const Tile& tile);

}  // namespace fpmath
