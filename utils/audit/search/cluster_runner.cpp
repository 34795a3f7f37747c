#include "fpmath/utils/audit/search/cluster_runner.h"

#include <algorithm>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/audit/plot/plot_watch.h"

namespace fpmath::inline audit {

template <Format F>
ClusterRunner<F>::ClusterRunner(const Trial& trial, bool on_host)
    : trial_(trial),
      device_(on_host ? nullptr : trial.subject.device_auditor()),
      judge_(trial.operation(), trial.limit),
      calls_(trial) {}

template <Format F>
void ClusterRunner<F>::add(const Cluster& cluster, const Input& others, std::span<Tally> tallies) {
  samples_.resize(tallies.size());
  std::vector<std::size_t> left;
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
    if (!add_from_device(cluster, others, mode, tallies[mode])) left.push_back(mode);
  }
  if (!left.empty()) add_from_host(cluster, others, left, tallies);
  tallies.front().exact_calls += judge_.take_exact_calls();
}

template <Format F>
bool ClusterRunner<F>::add_from_device(const Cluster& cluster, Input input, std::size_t mode,
                                       Tally& tally) {
  if (device_ == nullptr) return false;
  const auto verdicts = device_->judge_cluster(cluster, input, trial_.modes[mode], trial_.limit);
  if (!verdicts) return false;
  tally.merge(widen(verdicts->tally, input));
  const Mode effective = trial_.effective(trial_.modes[mode]);
  for (const NarrowCase& one : verdicts->open) {
    input[0] = one.input;
    tally.add_with_example({input, one.result},
                           judge_.scalar().verdict(input, one.result, effective));
  }
  input[0] = verdicts->first.input;
  samples_[mode] = {input, verdicts->first.result};
  return true;
}

template <Format F>
void ClusterRunner<F>::add_from_host(const Cluster& cluster, Input input,
                                     std::span<const std::size_t> modes, std::span<Tally> tallies) {
  calls_.reserve(cluster.size);
  auto* const encodings = static_cast<typename FormatTraits<F>::Bits*>(calls_.argument(0));
  write_samples(cluster, encodings);
  for (int k = 1; k < trial_.operation().arity(); ++k) calls_.fill(k, 0, cluster.size, input[k]);
  input[0] = encodings[0];
  for (const std::size_t mode : modes) {
    calls_.make(cluster.size, mode);
    samples_[mode] = {input, calls_.result(mode, 0)};
  }

  input[0] = cluster.first_encoding;
  StandIns<F>& stand_ins = judge_.stand_ins();
  for (std::size_t done = 0; done < cluster.size; done += stand_ins_at_once) {
    stand_ins.count = std::min(stand_ins_at_once, cluster.size - done);
    std::copy_n(encodings + done, stand_ins.count, stand_ins.inputs.begin());
    stand_ins.evaluate(cluster.polynomial);
    for (const std::size_t mode : modes) {
      judge_.add(input, static_cast<const F*>(calls_.results(mode)) + done,
                 trial_.effective(trial_.modes[mode]), tallies[mode], sink_of_job(mode));
    }
  }
}

template class ClusterRunner<float>;
template class ClusterRunner<double>;

}  // namespace fpmath::inline audit
