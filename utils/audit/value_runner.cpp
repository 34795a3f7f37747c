#include "fpmath/utils/audit/value_runner.h"

#include <algorithm>

#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline audit {

ValueRunner::ValueRunner(const Trial& trial)
    : trial_(trial), judge_(value_judge_for(trial.operation(), trial.limit, trial.modes.size())) {}

template <typename Fill>
void ValueRunner::add(const Calls& calls, std::size_t place, std::size_t count, double margin,
                      bool are_alike, std::span<Tally> tallies, const Fill& fill) {
  const Operation& operation = trial_.operation();
  for (std::size_t done = 0; done < count; done += values_at_once) {
    const std::span values(values_.data(), std::min(values_at_once, count - done));
    for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
      const Batch batch =
          part_of(operation.signature, calls.batch(mode), place + done, values.size());
      fill(done, batch, mode, values);
      judge_->add(
          {batch.arguments, batch.results[operation.result_index()], values, margin, are_alike},
          trial_.effective(trial_.modes[mode]), tallies[mode], sink_of_job(mode));
    }
  }
  tallies.front().exact_calls += judge_->take_exact_calls();
  samples_.clear();
  const std::size_t sample = place + count / 2;
  for (std::size_t mode = 0; mode < tallies.size(); ++mode)
    samples_.push_back({calls.input(sample), calls.result(mode, sample)});
}

void ValueRunner::add_exact(const Calls& calls, std::size_t place, std::size_t count,
                            std::span<Tally> tallies) {
  const Operation& operation = trial_.operation();
  add(calls, place, count, 0, false, tallies,
      [&](std::size_t, const Batch& batch, std::size_t mode, std::span<Dyadic> values) {
        if (mode == 0 || operation.function->reads_rounding)
          quick_values(operation, batch.arguments, trial_.modes[mode].rounding, values);
      });
}

void ValueRunner::add_flat(const Dyadic& value, const Calls& calls, std::size_t place,
                           std::size_t count, std::span<Tally> tallies) {
  values_.fill(value);
  add(calls, place, count, 0, true, tallies,
      [](std::size_t, const Batch&, std::size_t, std::span<Dyadic>) {});
}

void ValueRunner::add_modelled(const WideModel& model, std::span<const std::int64_t> numbers,
                               const Calls& calls, std::size_t place, std::span<Tally> tallies) {
  add(calls, place, numbers.size(), model.margin(), true, tallies,
      [&](std::size_t done, const Batch&, std::size_t mode, std::span<Dyadic> values) {
        if (mode == 0) model.evaluate(numbers.subspan(done, values.size()), values.data());
      });
}

}  // namespace fpmath::inline audit
