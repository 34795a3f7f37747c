// Judges calls that have been made, by values in any format. Lists, sweeps and searches share it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/oracle/proof/wide_model.h"
#include "fpmath/utils/verdict/value_judge.h"

namespace fpmath::inline audit {

/// Each `add` takes the calls from number `place` on, and a tally for each mode.
class ValueRunner {
 public:
  /// `trial` outlives this.
  explicit ValueRunner(const Trial& trial);

  /// For an operation that `has_quick_values`.
  void add_exact(const Calls& calls, std::size_t place, std::size_t count,
                 std::span<Tally> tallies);
  /// `value` is a `flat_value`.
  void add_flat(const Dyadic& value, const Calls& calls, std::size_t place, std::size_t count,
                std::span<Tally> tallies);
  /// `numbers` are those of the calls' inputs in the model.
  void add_modelled(const WideModel& model, std::span<const std::int64_t> numbers,
                    const Calls& calls, std::size_t place, std::span<Tally> tallies);

  /// Checks the tallies, to which all was added, by one of the latest calls.
  void check(std::span<const Tally> tallies) const { self_check(trial_, tallies, samples_); }

 private:
  /// `fill(done, batch, mode, values)` gives the values of `batch`, which follows `done` calls.
  template <typename Fill>
  void add(const Calls& calls, std::size_t place, std::size_t count, double margin, bool are_alike,
           std::span<Tally> tallies, const Fill& fill);

  const Trial& trial_;
  std::unique_ptr<ValueJudge> judge_;
  std::array<Dyadic, values_at_once> values_;
  /// For each mode; or none, before the first call.
  std::vector<Case> samples_;
};

}  // namespace fpmath::inline audit
