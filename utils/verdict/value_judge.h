// Judges results of any format, or integers, by values that are `Dyadic`. It serves whatever the
// SIMD comparer does not.
#pragma once

#include <memory>
#include <span>

#include "fpmath/utils/oracle/functions/quick_values.h"
#include "fpmath/utils/verdict/error_sink.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {

/// At most `values_at_once` calls, with a value for each that is within about half of
/// `stand_in_tolerance` of the exact one, or is unknown. Unless it is within `margin` ULPs of a
/// rounding boundary, it rounds as the exact one does. Beyond overflow, it may be any other such
/// number.
struct ValuedCalls {
  ArgumentColumns arguments;
  const void* results;
  std::span<const Dyadic> values;
  double margin;
  /// Whether all calls but the first have arguments of the same `Classes`, and no subnormal one
  /// unless the last has.
  bool are_alike;
};

class ValueJudge {
 public:
  ValueJudge() = default;
  virtual ~ValueJudge() = default;
  ValueJudge(const ValueJudge&) = delete;
  ValueJudge& operator=(const ValueJudge&) = delete;

  /// `mode` is the effective one. `sink`, if set, gets the errors too.
  virtual void add(const ValuedCalls& calls, Mode mode, Tally& tally, ErrorSink* sink) = 0;
  /// The MPFR evaluations since the last call.
  [[nodiscard]] virtual std::uint64_t take_exact_calls() = 0;
};

/// The result has at least 16 bits, and is not judged by distance. `operation` outlives the judge,
/// which is to be given the same calls in so many `modes`.
[[nodiscard]] std::unique_ptr<ValueJudge> value_judge_for(const Operation& operation,
                                                          const Limit& limit, std::size_t modes);

}  // namespace fpmath::inline verdict
