#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/verdict/distance_comparer.h"

namespace fpmath::inline audit {

/// What a `ClusterRunner` does, for an operation that `is_judged_by_distance`. It judges on the
/// host.
class DistanceRunner {
 public:
  /// `trial` outlives this.
  DistanceRunner(const Trial& trial, bool /*on_host*/)
      : trial_(trial), comparer_(trial.operation(), trial.limit), calls_(trial) {}

  void add(const Cluster& cluster, const Input& others, std::span<Tally> tallies);
  void check(std::span<const Tally> tallies) const { self_check(trial_, tallies, samples_); }

 private:
  const Trial& trial_;
  DistanceComparer comparer_;
  Calls calls_;
  /// The last cluster's first call in each mode.
  std::vector<Case> samples_;
};

}  // namespace fpmath::inline audit
