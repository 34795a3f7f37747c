// Judges the calls of a grid's sweep, by the cheapest values that the operation has.
#pragma once

#include <memory>
#include <span>

#include "fpmath/utils/audit/calls.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Calls whose first arguments are consecutive encodings of one binade, and whose other arguments
/// are the same.
struct Run {
  Input first;
  std::uint32_t count;
  /// The first call's number in its batch.
  std::size_t place;
  /// The inputs from the first to the end of its job's row, which may come in later runs.
  std::uint32_t ahead;

  [[nodiscard]] Input at(std::uint32_t i) const {
    return {first[0] + i, first[1], first[2], first[3]};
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

/// Whether `Function::quick` serves the operation.
[[nodiscard]] bool has_quick_form(const Operation& operation);

/// `trial` outlives it.
[[nodiscard]] std::unique_ptr<RunJudge> run_judge_for(const Trial& trial, bool mpfr_only);

}  // namespace fpmath::inline audit
