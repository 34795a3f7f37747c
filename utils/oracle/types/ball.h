#pragma once

#include "fpmath/utils/oracle/types/real.h"  // Before Arb, which then declares its MPFR functions.

#include <arb.h>

namespace fpmath::inline oracle {

/// Owns an Arb ball: a midpoint and a radius that together enclose a real number. Arithmetic on
/// balls encloses the exact result.
class Ball {
 public:
  /// Bits in the midpoint of a result. It is enough to see x^3 beside x = 2^-149.
  static constexpr slong precision = 448;

  Ball() { arb_init(value_); }
  Ball(double x) : Ball() { arb_set_d(value_, x); }
  explicit Ball(const Real& x) : Ball() { arf_set_mpfr(arb_midref(value_), x); }
  Ball(const Ball& other) : Ball() { arb_set(value_, other.value_); }
  Ball(Ball&& other) noexcept : Ball() { arb_swap(value_, other.value_); }
  Ball& operator=(Ball other) noexcept {
    arb_swap(value_, other.value_);
    return *this;
  }
  ~Ball() { arb_clear(value_); }

  [[nodiscard]] arb_ptr get() { return value_; }
  [[nodiscard]] arb_srcptr get() const { return value_; }

  [[nodiscard]] bool is_finite() const { return arb_is_finite(value_) != 0; }
  /// The double nearest to the midpoint.
  [[nodiscard]] double nearest() const { return arf_get_d(arb_midref(value_), ARF_RND_NEAR); }
  /// A double that no absolute value in the ball exceeds; infinity for a ball without bounds.
  [[nodiscard]] double upper() const {
    if (!is_finite()) return __builtin_huge_val();
    Ball bound;
    arb_get_abs_ubound_arf(arb_midref(bound.value_), value_, 53);
    return arf_get_d(arb_midref(bound.value_), ARF_RND_UP);
  }
  /// A double that every absolute value in the ball reaches.
  [[nodiscard]] double lower() const {
    if (!is_finite()) return 0;
    Ball bound;
    arb_get_abs_lbound_arf(arb_midref(bound.value_), value_, 53);
    return arf_get_d(arb_midref(bound.value_), ARF_RND_DOWN);
  }

  /// Grows the radius by the absolute value of `error`.
  void widen(const Ball& error) { arb_add_error(value_, error.value_); }

  friend Ball operator+(const Ball& a, const Ball& b) { return apply(arb_add, a, b); }
  friend Ball operator-(const Ball& a, const Ball& b) { return apply(arb_sub, a, b); }
  friend Ball operator*(const Ball& a, const Ball& b) { return apply(arb_mul, a, b); }
  friend Ball operator/(const Ball& a, const Ball& b) { return apply(arb_div, a, b); }

 private:
  static Ball apply(void (*operation)(arb_ptr, arb_srcptr, arb_srcptr, slong), const Ball& a,
                    const Ball& b) {
    Ball result;
    operation(result.value_, a.value_, b.value_, precision);
    return result;
  }

  arb_t value_;
};

/// Exact.
[[nodiscard]] inline Ball times_power_of_two(Ball x, slong exponent) {
  arb_mul_2exp_si(x.get(), x.get(), exponent);
  return x;
}

}  // namespace fpmath::inline oracle
