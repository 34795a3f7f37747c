// The two ways of choosing a diff's inputs, and what they work with.
#pragma once

#include <functional>
#include <memory>

#include "fpmath/utils/diff/pair_runner.h"
#include "fpmath/utils/support/progress.h"

namespace fpmath::diff {

class DiffContext {
 public:
  /// `of` outlives this. The workers have no checkpoint.
  DiffContext(const Pair& of, const Workers& workers);

  using Job = std::function<void(std::size_t index, PairRunner& runner, Tallies& own)>;
  /// Shares out `count` jobs, and adds what they find to `tallies`, in their order.
  void add_jobs(std::size_t count, const Job& job, Tallies& tallies, bool shown = false);
  void add_list(std::span<const Input> inputs, Tallies& tallies);

  const Pair& pair;
  Scheduler scheduler;
  Progress progress;

 private:
  WeighingRules rules_;
  /// For each thread.
  std::vector<std::unique_ptr<PairRunner>> runners_;
};

/// Every combination of the ranges' values. There is a range for each argument.
[[nodiscard]] Tallies compare_by_sweep(DiffContext& context, std::vector<Range> ranges);

/// The inputs at which implementations tend to go wrong, random ones, and then those around the
/// differences that were found.
[[nodiscard]] Tallies compare_by_search(DiffContext& context, std::span<const Range> ranges);

}  // namespace fpmath::diff
