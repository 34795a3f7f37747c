#include "fpmath/utils/audit/list_runner.h"

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/audit/plot/plot_watch.h"

namespace fpmath::inline audit {

void run_list(const Trial& trial, std::vector<Input> inputs, Judge& mpfr, std::span<Tally> tallies,
              const std::function<void(const Input&, double)>& on_error) {
  inputs = trial.without_excluded(std::move(inputs));
  if (inputs.empty()) return;
  Calls calls(trial);
  calls.reserve(inputs.size());
  for (int k = 0; k < trial.operation().arity(); ++k) {
    const Type type = trial.operation().argument_type(k);
    for (std::size_t i = 0; i < inputs.size(); ++i) type.store(inputs[i][k], calls.argument(k), i);
  }
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) calls.make(inputs.size(), mode);
  // The modes of one input share MPFR's value.
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
      const Case one{inputs[i], calls.result(mode, i)};
      const Verdict verdict =
          mpfr.verdict(one.input, one.result, trial.effective(trial.modes[mode]));
      tallies[mode].add_with_example(one, verdict);
      if (ErrorSink* sink = sink_of_job(mode)) sink->add(one.input, verdict);
      if (on_error && !verdict.undecided) on_error(one.input, verdict.error);
    }
  }
  tallies.front().exact_calls += mpfr.take_exact_calls();
}

}  // namespace fpmath::inline audit
