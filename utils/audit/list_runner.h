#pragma once

#include <concepts>
#include <span>
#include <vector>

#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/verdict/judge.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Runs a subject on inputs in any order, in every mode, and tallies the results.
class ListRunner {
 public:
  /// `trial` outlives this.
  explicit ListRunner(const Trial& trial) : trial_(trial), columns_(trial.operation().signature) {}

  /// Adds to a tally for each mode what `verdict(index, result, effective mode)` gives.
  template <std::invocable<std::size_t, Encoding, Mode> VerdictOf>
  void add(std::span<const Input> inputs, std::span<Tally> tallies, const VerdictOf& verdict) {
    std::vector<std::size_t> places;
    std::vector<Input> kept;
    if (trial_.excluded) {
      places = trial_.excluded->others(inputs);
      for (const std::size_t place : places) kept.push_back(inputs[place]);
      if (kept.empty()) return;
      inputs = kept;
    }
    const std::size_t count = inputs.size();
    const int output = trial_.operation().result_index();
    columns_.assign(inputs);
    results_.clear();
    std::vector<Mode> modes;
    for (const Mode mode : trial_.modes) {
      trial_.subject.call(columns_.batch(), mode);
      for (std::size_t i = 0; i < count; ++i) results_.push_back(columns_.result(output, i));
      modes.push_back(trial_.effective(mode));
    }
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        const Case one{inputs[i], results_[mode * count + i]};
        const Verdict found = verdict(places.empty() ? i : places[i], one.result, modes[mode]);
        tallies[mode].add_with_example(one, found);
      }
    }
  }

  /// The same with MPFR's verdicts.
  void add(std::span<const Input> inputs, std::span<Tally> tallies, Judge& judge) {
    add(inputs, tallies, [&](std::size_t i, Encoding result, Mode mode) {
      return judge.verdict(inputs[i], result, mode);
    });
    tallies.front().exact_calls += judge.take_exact_calls();
  }

 private:
  const Trial& trial_;
  Columns columns_;
  std::vector<Encoding> results_;
};

}  // namespace fpmath::inline audit
