#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline audit {

/// Runs a subject on clusters, and judges the results by their polynomials: on the subject's device
/// if it can, and otherwise in vectors, with `ScalarJudge` for what is unusual.
template <Format F>
class ClusterRunner {
 public:
  /// The first argument and the result are in the format F. `trial` outlives this.
  ClusterRunner(const Trial& trial, bool on_host);

  /// Adds to a tally for each mode. The other arguments are as in `others`.
  void add(const Cluster& cluster, const Input& others, std::span<Tally> tallies);

 private:
  bool add_from_device(const Cluster& cluster, Input input, Mode mode, Tally& tally);
  void add_from_host(const Cluster& cluster, Input input, Mode mode, Tally& tally);

  const Trial& trial_;
  const DeviceAuditor* device_;
  ScalarJudge<F> scalar_;
  ClusterLanes<F>& lanes_;
  /// The arguments after the first, and then the results.
  std::array<std::vector<UInt128>, max_arguments + max_results> columns_;
  Batch batch_{};
};

extern template class ClusterRunner<float>;
extern template class ClusterRunner<double>;

}  // namespace fpmath::inline audit
