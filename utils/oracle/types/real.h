#pragma once

#include <cstdint>  // Before mpfr.h, which then declares its intmax_t functions.

#include <mpfr.h>

#include <optional>
#include <string>

#include "fpmath/math/fp/format.h"
#include "fpmath/math/fp/mode.h"

namespace fpmath::inline oracle {

/// Owns an MPFR number. It converts to MPFR's pointer types: `mpfr_add(sum, a, b, MPFR_RNDN)`.
/// MPFR's macros need a real pointer: `mpfr_nan_p(x.get())`.
class Real {
 public:
  /// A NaN with room for `precision` bits.
  explicit Real(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  /// `x` rounded to nearest: exact from 53 bits on.
  Real(mpfr_prec_t precision, double x) : Real(precision) { mpfr_set_d(value_, x, MPFR_RNDN); }
  Real(const Real& other) : Real(mpfr_get_prec(other.value_)) {
    mpfr_set(value_, other.value_, MPFR_RNDN);
  }
  Real(Real&& other) noexcept : Real(MPFR_PREC_MIN) { mpfr_swap(value_, other.value_); }
  Real& operator=(Real other) noexcept {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~Real() { mpfr_clear(value_); }

  [[nodiscard]] mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }

 private:
  mpfr_t value_;
};

[[nodiscard]] constexpr mpfr_rnd_t mpfr_mode(Rounding rounding) {
  constexpr std::array modes{MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
  return modes[static_cast<std::size_t>(rounding)];
}

/// Turns `x`, which an MPFR function rounded toward zero with the result `ternary`, into that
/// function's exact value rounded to odd: the last bit is set if any bit was lost. Rounding this
/// again, to two or more bits fewer, is the same as rounding the exact value.
void round_to_odd(Real& x, int ternary);

/// Returns the integer nearest to `x`, which is below 2^126 in size, and leaves the rest in `x`.
[[nodiscard]] Int128 take_nearest_integer(Real& x);

/// All of `text` as a decimal or hex number, inf or nan, rounded to odd at 256 bits.
[[nodiscard]] std::optional<Real> parse_real(const std::string& text);

/// `x` in decimal with `digits` significant digits.
[[nodiscard]] std::string decimal(const Real& x, int digits, mpfr_rnd_t rounding = MPFR_RNDN);

/// `x` as a hex float with a leading 1, cut off after at most `digits` more.
[[nodiscard]] std::string hex_digits(const Real& x, int digits);

}  // namespace fpmath::inline oracle
