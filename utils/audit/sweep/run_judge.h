// Judges the calls of a grid's sweep, by the cheapest values that the operation has.
#pragma once

#include <memory>
#include <span>

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Calls in which one argument takes consecutive encodings of one binade, and the others stay.
struct Run {
  Input first;
  std::uint32_t count;
  /// The first call's number in its batch.
  std::size_t place;
  /// The inputs from the first to the end of its job's row, which may come in later runs.
  std::uint32_t ahead;
  int argument = 0;

  [[nodiscard]] Input at(std::uint32_t i) const {
    Input input = first;
    input[argument] += i;
    return input;
  }
};

class RunJudge {
 public:
  RunJudge() = default;
  virtual ~RunJudge() = default;
  RunJudge(const RunJudge&) = delete;
  RunJudge& operator=(const RunJudge&) = delete;

  /// Adds to a tally for each mode.
  virtual void add(const Run& run, const Calls& calls, std::span<Tally> tallies) = 0;
};

/// Runs of fewer first arguments than this are slow.
[[nodiscard]] std::uint32_t least_run(const Operation& operation);

/// `trial` outlives it.
[[nodiscard]] std::unique_ptr<RunJudge> run_judge_for(const Trial& trial, bool mpfr_only);

}  // namespace fpmath::inline audit
