#include "fpmath/utils/audit/list_runner.h"

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/audit/value_runner.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {

void run_list(const Trial& trial, std::vector<Input> inputs, Oracle oracle,
              std::span<Tally> tallies, const std::function<void(const Input&, double)>& on_error) {
  inputs = trial.without_excluded(std::move(inputs));
  if (inputs.empty()) return;
  Calls calls(trial);
  calls.reserve(inputs.size());
  for (int k = 0; k < trial.operation().arity(); ++k)
    calls.generate(k, inputs.size(), [&](std::size_t i) { return inputs[i][k]; });
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) calls.make(inputs.size(), mode);
  if (oracle == Oracle::certified && has_quick_values(trial.operation()) && !on_error) {
    ValueRunner runner(trial);
    runner.add_exact(calls, 0, inputs.size(), tallies);
    return runner.check(tallies);
  }
  const std::unique_ptr<Judge> mpfr = judge_for(trial.operation(), trial.limit);
  // The modes of one input share MPFR's value.
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
      const Case one{inputs[i], calls.result(mode, i)};
      const Verdict verdict =
          mpfr->verdict(one.input, one.result, trial.effective(trial.modes[mode]));
      tallies[mode].add_with_example(one, verdict);
      if (ErrorSink* sink = sink_of_job(mode)) sink->add(one.input, verdict);
      if (on_error && !verdict.undecided) on_error(one.input, verdict.error);
    }
  }
  tallies.front().exact_calls += mpfr->take_exact_calls();
}

}  // namespace fpmath::inline audit
