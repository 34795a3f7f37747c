#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/verdict/stand_in_judge.h"

namespace fpmath::inline audit {

/// Runs a subject on clusters, and judges the results by their polynomials: on the subject's device
/// if it can, and otherwise here.
template <Format F>
class ClusterRunner {
 public:
  /// The first argument and the result are in the format F. `trial` outlives this.
  ClusterRunner(const Trial& trial, bool on_host);

  /// Adds to a tally for each mode. The other arguments are as in `others`.
  void add(const Cluster& cluster, const Input& others, std::span<Tally> tallies);
  /// Checks the tallies, to which all was added, by the last cluster's first call.
  void check(std::span<const Tally> tallies) const { self_check(trial_, tallies, samples_); }

 private:
  bool add_from_device(const Cluster& cluster, Input input, std::size_t mode, Tally& tally);
  void add_from_host(const Cluster& cluster, Input input, std::span<const std::size_t> modes,
                     std::span<Tally> tallies);

  const Trial& trial_;
  const DeviceAuditor* device_;
  StandInJudge<F> judge_;
  Calls calls_;
  /// For each mode; or none, before the first cluster.
  std::vector<Case> samples_;
};

extern template class ClusterRunner<float>;
extern template class ClusterRunner<double>;

}  // namespace fpmath::inline audit
