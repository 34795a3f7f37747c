#pragma once

#include "fpmath/utils/oracle/types/ball.h"

namespace fpmath::inline oracle {

/// Owns one of FLINT's integers.
class BigInteger {
 public:
  BigInteger() { fmpz_init(value_); }
  /// The integer nearest to the midpoint, which must be of a moderate size.
  explicit BigInteger(const Ball& x) : BigInteger() {
    arf_get_fmpz(value_, arb_midref(x.get()), ARF_RND_NEAR);
  }
  ~BigInteger() { fmpz_clear(value_); }
  BigInteger(const BigInteger&) = delete;
  BigInteger& operator=(const BigInteger&) = delete;
  operator fmpz*() { return value_; }

 private:
  fmpz_t value_;
};

/// Exact.
[[nodiscard]] inline Ball ball_of(UInt128 n) {
  Ball high, low;
  arb_set_ui(high.get(), static_cast<ulong>(n >> 64));
  arb_set_ui(low.get(), static_cast<ulong>(n));
  return times_power_of_two(high, 64) + low;
}

/// Subtracts the integer nearest to the midpoint, and tells whether that is even.
inline bool wrap(Ball& x) {
  BigInteger nearest(x);
  arb_sub_fmpz(x.get(), x.get(), nearest, Ball::precision);
  return fmpz_is_even(nearest) != 0;
}

}  // namespace fpmath::inline oracle
