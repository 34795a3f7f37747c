#include "fpmath/utils/audit/search/distance_runner.h"

#include <algorithm>

#include "fpmath/utils/audit/plot/plot_watch.h"

namespace fpmath::inline audit {

void DistanceRunner::add(const Cluster& cluster, const Input& others, std::span<Tally> tallies) {
  const Operation& operation = trial_.operation();
  const Type argument = operation.argument_type();
  std::vector<std::uint64_t> encodings(cluster.size);
  write_samples(cluster, encodings.data());
  calls_.reserve(cluster.size);
  void* const column = calls_.argument(0);
  for (std::size_t i = 0; i < cluster.size; ++i) argument.store(encodings[i], column, i);
  for (int k = 1; k < operation.arity(); ++k) calls_.fill(k, 0, cluster.size, others[k]);
  samples_.clear();
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
    calls_.make(cluster.size, mode);
    samples_.push_back({{encodings[0], others[1], others[2], others[3]}, calls_.result(mode, 0)});
  }

  StandIns<double>& stand_ins = comparer_.stand_ins();
  for (std::size_t done = 0; done < cluster.size; done += stand_ins_at_once) {
    stand_ins.count = std::min(stand_ins_at_once, cluster.size - done);
    std::copy_n(&encodings[done], stand_ins.count, stand_ins.inputs.begin());
    comparer_.evaluate(cluster.polynomial);
    const std::size_t offset = done * operation.result_type().bytes();
    for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
      comparer_.add(others, static_cast<const char*>(calls_.results(mode)) + offset,
                    trial_.effective(trial_.modes[mode]), tallies[mode], sink_of_job(mode));
    }
  }
  tallies.front().exact_calls += comparer_.take_exact_calls();
}

}  // namespace fpmath::inline audit
