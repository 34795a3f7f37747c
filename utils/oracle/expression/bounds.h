#pragma once

#include <optional>

#include "fpmath/utils/oracle/types/ball.h"

namespace fpmath::inline oracle::expressions {

/// A closed interval with finite ends, whose exponents have no limit. Unlike a ball, it keeps the
/// sign of e^-x over a whole binade. Arithmetic rounds outward, at the larger precision.
class Bounds {
 public:
  /// Exactly zero.
  Bounds() = default;
  /// Holds both balls, which are finite.
  Bounds(const Ball& a, const Ball& b, slong precision);
  /// Nothing if the ball is not finite.
  [[nodiscard]] static std::optional<Bounds> of(const Ball& x, slong precision);

  /// Exact balls.
  [[nodiscard]] const Ball& low() const { return low_; }
  [[nodiscard]] const Ball& high() const { return high_; }
  [[nodiscard]] slong precision() const { return precision_; }
  [[nodiscard]] Ball ball() const;

  /// 1 or -1 if every number has that sign, and otherwise 0.
  [[nodiscard]] int sign() const;
  [[nodiscard]] bool is_point() const { return arb_equal(low_.get(), high_.get()) != 0; }
  [[nodiscard]] bool is_zero() const { return is_point() && sign() == 0; }
  /// Whether every number is above, or below, `x`, which may be infinite.
  [[nodiscard]] bool is_above(double x) const;
  [[nodiscard]] bool is_below(double x) const;
  /// Whether every number is at most a quarter of every number of `other`, in size.
  [[nodiscard]] bool is_small_beside(const Bounds& other) const;

  [[nodiscard]] Bounds magnitude() const;
  /// What this has in common with other bounds of the same value.
  [[nodiscard]] Bounds within(const Bounds& other) const;

  friend Bounds operator-(const Bounds& a);
  friend Bounds operator+(const Bounds& a, const Bounds& b);
  friend Bounds operator*(const Bounds& a, const Bounds& b);
  /// `b` has a sign.
  friend Bounds operator/(const Bounds& a, const Bounds& b);

 private:
  template <typename Operator>
  static Bounds over_corners(const Bounds& a, const Bounds& b, const Operator& apply);

  Ball low_;
  Ball high_;
  slong precision_ = 2;
};

/// The midpoint of a ball, which is all of an exact one.
[[nodiscard]] inline arf_ptr midpoint(Ball& x) { return arb_midref(x.get()); }
[[nodiscard]] inline arf_srcptr midpoint(const Ball& x) { return arb_midref(x.get()); }

[[nodiscard]] inline Ball ball_power_of_two(slong exponent) {
  return times_power_of_two(1, exponent);
}

}  // namespace fpmath::inline oracle::expressions
