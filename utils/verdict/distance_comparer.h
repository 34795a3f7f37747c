// The fast path for the results that distance_judge.h defines. It finds each result's distance from
// a cheap proved value, sums up those whose verdict is beyond doubt, and gives MPFR the others.
#pragma once

#include <array>
#include <memory>

#include "fpmath/utils/verdict/error_sink.h"
#include "fpmath/utils/verdict/judge.h"
#include "fpmath/utils/verdict/stand_ins.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {

/// A mode here is the effective one.
class DistanceComparer {
 public:
  /// `operation` outlives this. It `is_judged_by_distance`, or converts an integer to binary64.
  DistanceComparer(const Operation& operation, const Limit& limit);

  /// Set their `inputs` and `count` first.
  [[nodiscard]] StandIns<double>& stand_ins() { return stand_ins_; }
  /// Takes the values at those inputs from a `fine_polynomial`.
  void evaluate(const LocalPolynomial& polynomial);
  /// Takes the stand-ins' `high` for the exact values of a conversion.
  void take_as_exact() { margin_ = 0, exponent_ = 0; }

  /// Tallies an array with a result for each input. `others` has the other arguments. `sink`, if
  /// set, gets their errors too.
  void add(const Input& others, const void* results, Mode mode, Tally& tally, ErrorSink* sink);
  [[nodiscard]] std::uint64_t take_exact_calls() { return mpfr_->take_exact_calls(); }

 private:
  template <typename T>
  using Lanes = std::array<T, stand_ins_at_once>;
  enum class Standing : std::uint8_t { right, misrounded, unsure };

  void unpack(const void* results);
  void measure_by_polynomial(Rounding rounding);
  void measure_by_exact_values(Rounding rounding);
  [[nodiscard]] bool may_be_flushed(Input input, Mode mode) const;

  const Operation& operation_;
  Type type_;
  Limit limit_;
  std::unique_ptr<Judge> mpfr_;
  StandIns<double> stand_ins_;
  /// As in the polynomial. The margin is 0 for exact values, and only for them.
  double base_ = 0;
  double margin_ = 0;
  int exponent_ = 0;
  /// Each result is exactly the sum of these two.
  Lanes<double> first_;
  Lanes<double> second_;
  /// In ULPs: the result minus the value, and `Verdict::size`.
  Lanes<double> differences_;
  Lanes<double> sizes_;
  Lanes<Standing> standings_;
};

}  // namespace fpmath::inline verdict
