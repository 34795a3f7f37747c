#include "fpmath/utils/audit/search/cluster_runner.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/audit/device_auditor.h"

namespace fpmath::inline audit {
namespace {

/// Adds a tally whose cases lack the further arguments.
void merge_cluster(const NarrowTally& narrow, const Input& others, Tally& tally) {
  Tally wide = widen(narrow);
  const auto complete = [&](Case& one) {
    if (one != Case{}) std::copy(others.begin() + 1, others.end(), one.input.begin() + 1);
  };
  complete(wide.worst.at);
  complete(wide.breaches.first);
  complete(wide.measures.absolute.at);
  complete(wide.measures.relative.at);
  for (Finding& finding : wide.outcomes) complete(finding.first);
  tally.merge(wide);
}

/// A judge lives for one box, and its arrays are worth keeping for the next.
template <Format F>
ClusterLanes<F>& lanes_of_this_thread() {
  thread_local ClusterLanes<F> lanes;
  return lanes;
}

}  // namespace

template <Format F>
ClusterRunner<F>::ClusterRunner(const Trial& trial, bool on_host)
    : trial_(trial),
      device_(on_host ? nullptr : trial.subject.device_auditor()),
      scalar_(trial.operation(), trial.limit),
      lanes_(lanes_of_this_thread<F>()) {}

template <Format F>
void ClusterRunner<F>::add(const Cluster& cluster, const Input& others, std::span<Tally> tallies) {
  batch_.count = 0;
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
    if (!add_from_device(cluster, others, trial_.modes[mode], tallies[mode]))
      add_from_host(cluster, others, trial_.modes[mode], tallies[mode]);
  }
  tallies.front().exact_calls += scalar_.take_exact_calls();
}

template <Format F>
bool ClusterRunner<F>::add_from_device(const Cluster& cluster, Input input, Mode mode,
                                       Tally& tally) {
  if (device_ == nullptr) return false;
  const auto verdicts = device_->judge_cluster(cluster, input, mode, trial_.limit);
  if (!verdicts) return false;
  merge_cluster(verdicts->tally, input, tally);
  for (const NarrowCase& one : verdicts->open) {
    input[0] = one.input;
    tally.add_with_example({input, one.result},
                           scalar_.verdict(input, one.result, trial_.effective(mode)));
  }
  return true;
}

template <Format F>
void ClusterRunner<F>::add_from_host(const Cluster& cluster, Input input, Mode mode, Tally& tally) {
  const Operation& operation = trial_.operation();
  if (batch_.count == 0) {
    lanes_.fill(cluster);
    batch_.count = cluster.size;
    batch_.arguments[0] = lanes_.inputs.data();
    const auto column = [&](std::size_t index, Type type) {
      columns_[index].resize((cluster.size + lane_padding) * type.bytes() / sizeof(UInt128) + 1);
      return columns_[index].data();
    };
    for (int k = 1; k < operation.arity(); ++k) {
      const Type type = operation.argument_type(k);
      void* const values = column(k, type);
      for (std::size_t i = 0; i < cluster.size; ++i) type.store(input[k], values, i);
      batch_.arguments[k] = values;
    }
    for (std::size_t k = 0; k < operation.signature.results().size(); ++k)
      batch_.results[k] = column(max_arguments + k, operation.signature.results()[k]);
  }
  trial_.subject.call(batch_, mode);
  mode = trial_.effective(mode);
  const auto* const results = static_cast<const F*>(batch_.results[operation.result_index()]);
  lanes_.compare(cluster, results, mode.rounding);

  // Below these errors, a correct and a misrounded result need no more thought.
  const Limit& limit = trial_.limit;
  const double max_ulp =
      limit.bounds_error() && limit.max_ulp == infinite_error ? 0 : limit.max_ulp;
  const double allowed =
      max_ulp - 2 * LocalPolynomial::tolerance - (limit.metric == Metric::steps ? 1 : 0);
  const bool sharp =
      limit.metric != Metric::steps && max_ulp >= (mode.rounding == Rounding::nearest ? 0.5 : 1);
  const std::array<double, 2> harmless{
      sharp ? infinite_error : allowed,
      limit.correctly_rounded || mode.denormals != Denormals::ieee ? 0 : allowed};

  const bool tolerates = limit.has_tolerance() && mode.denormals == Denormals::ieee;
  const double least_ulp = std::ldexp(1, cluster.polynomial.exponent);
  NarrowTally narrow;
  RunningMeasures measures;
  for (const std::uint32_t i : lanes_.tally_usual(cluster, results, harmless, narrow)) {
    const NarrowCase one{lanes_.inputs[i], FPBits<F>(results[i]).bits()};
    const double error = std::abs(lanes_.error[i]);
    const bool wrong = lanes_.deviation[i] != 0;
    Verdict verdict{.outcome = wrong ? Outcome::inaccurate : Outcome::correct,
                    .error = error,
                    .is_low = (lanes_.error[i] < 0) != cluster.polynomial.negative,
                    .ulp = least_ulp * lanes_.ulp[i],
                    .size = lanes_.size[i]};
    if (error < harmless[wrong ? 1 : 0] ||
        (tolerates && !(wrong && limit.correctly_rounded) &&
         tolerance_breach(verdict, 2 * LocalPolynomial::tolerance, limit) == Breach::no))
        [[likely]] {
      verdict.deviation = static_cast<std::uint32_t>(static_cast<int>(lanes_.deviation[i]));
      narrow.add_unmeasured(one, verdict);
      measures.add(one, verdict, narrow);
      if (wrong) narrow.of(Outcome::inaccurate).add(0, one);
      continue;
    }
    input[0] = one.input;
    const auto exact = cluster.polynomial.reference<F>({lanes_.high[i], lanes_.low[i]});
    tally.add_with_example(
        {input, one.result},
        cluster.polynomial.decides(exact)
            ? scalar_.verdict(input, one.result, mode, exact, LocalPolynomial::tolerance)
            : scalar_.verdict(input, one.result, mode));
  }
  measures.finish(narrow);
  merge_cluster(narrow, input, tally);
}

template class ClusterRunner<float>;
template class ClusterRunner<double>;

}  // namespace fpmath::inline audit
