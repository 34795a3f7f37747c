// The fast filter in front of MPFR for any format and any argument: a proved polynomial along a
// progression of inputs, evaluated in integers. wide_model.cpp derives its bound.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/types/dyadic.h"

namespace fpmath::inline oracle {

class Ball;
class TaylorModel;
struct Oscillation;

/// Input number t has the argument's encoding of `centre` plus t times `stride`.
struct ModelRequest {
  Input centre;
  int argument = 0;
  UInt128 stride = 1;
  /// The model is to hold for |t| < 2^reach, which is lowered to `least_reach` if need be. Both are
  /// from 1 to 62. Only the inputs in the binade of the centre may be asked for.
  int reach;
  int least_reach;
  /// As `ProgressionSeries` takes it.
  const Oscillation* turning = nullptr;
  /// Whether it is worth a costly proof where the values hug a rounding boundary, and a model where
  /// they are far outside the format's range.
  bool is_thorough = false;
};

class WideModel {
 public:
  /// Whether the result is a number of a format, and the function has a series in the argument.
  [[nodiscard]] static bool serves(const Operation& operation, int argument);

  /// There is none unless the function is smooth there, and its values keep one sign.
  [[nodiscard]] static std::optional<WideModel> fit(const Operation& operation,
                                                    const ModelRequest& request);

  [[nodiscard]] int reach() const { return reach_; }
  /// In ULPs, it bounds the distance from a value to the exact one. It is 0 if every value is sure
  /// to round as the exact one does. Each value is then within `stand_in_tolerance`.
  [[nodiscard]] double margin() const { return margin_; }
  /// About how many ULPs its values span.
  [[nodiscard]] double variation() const { return variation_; }

  /// The value at each of the inputs with these numbers, which are at most `values_at_once`.
  void evaluate(std::span<const std::int64_t> numbers, Dyadic* values) const;

 private:
  /// A signed integer of 192 bits.
  struct Term {
    Int128 high;
    std::uint64_t low;
  };

  WideModel() = default;

  /// Sets the terms from balls in units, from the constant one. Returns the error of that.
  /// Those that add up to less than `most_small` are summed in doubles.
  Ball set_terms(std::span<const Ball> terms, double most_small);
  [[nodiscard]] bool take(const TaylorModel& model, const Ball& form_error);

  /// The absolute value in units, from the highest degree. The terms grow, and so do their types.
  std::vector<double> small_terms_;
  std::vector<Int128> middle_terms_;
  std::vector<Term> large_terms_;
  int reach_ = 0;
  /// Of a unit.
  int exponent_ = 0;
  bool negative_ = false;
  double margin_ = 0;
  double variation_ = 0;
};

}  // namespace fpmath::inline oracle
