#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/audit/sweep/sweep.h"
#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath::inline audit {

/// Makes a subject's inputs, and judges its results, on the device that computes them.
/// `Subject::device_auditor` gives it.
class DeviceAuditor {
 public:
  virtual ~DeviceAuditor() = default;

  /// `queue_size` is the number of undecided inputs that come back at a time.
  [[nodiscard]] virtual std::unique_ptr<Sweeper> sweeper(const Trial& trial,
                                                         const EnclosureTable& table, int threads,
                                                         std::size_t queue_size = 1
                                                                                  << 22) const = 0;

  /// Whether it serves a search too.
  [[nodiscard]] virtual bool judges_clusters() const { return false; }
  /// The arguments after the first are as in `others`. Nothing if the host is to judge the cluster.
  [[nodiscard]] virtual std::optional<ClusterVerdicts> judge_cluster(const Cluster& /*cluster*/,
                                                                     const Input& /*others*/,
                                                                     Mode /*mode*/,
                                                                     const Limit& /*limit*/) const {
    return std::nullopt;
  }

  /// Whether it serves the tiles of a grid too.
  [[nodiscard]] virtual bool judges_tiles(const Trial& /*trial*/) const { return false; }
  /// As the host's `sweep_tile`, for at most 2^24 inputs. Nothing if the host is to judge the tile.
  [[nodiscard]] virtual std::optional<std::vector<Tally>> judge_tile(
      const Trial& /*trial*/, std::span<const Range> /*ranges*/, const Tile& /*tile*/) const {
    return std::nullopt;
  }

  /// Whether it serves `--sweep` too, with the subject and the judge in one kernel.
  [[nodiscard]] virtual bool sweeps_tiles(const Trial& /*trial*/) const { return false; }
  /// As the host's `sweep_tile`, with the help of `threads`. One call at a time may run. It gives
  /// no tally if the user interrupts.
  [[nodiscard]] virtual std::vector<Tally> sweep_tile(const Trial& /*trial*/,
                                                      std::span<const Range> /*ranges*/,
                                                      const Tile& /*tile*/, int /*threads*/) const {
    return {};
  }
  /// If the device runs another build of the subject than `Subject::call` does: what it is for.
  [[nodiscard]] virtual std::string own_build() const { return {}; }
};

}  // namespace fpmath::inline audit
