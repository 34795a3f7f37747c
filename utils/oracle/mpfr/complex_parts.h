// Parts of complex functions of x + iy, for finite x and y other than zero. MPC's own take seconds
// where the parts differ much in size. These formulas cancel nowhere, or only between exact terms.
#pragma once

#include <array>
#include <span>

#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::inline oracle {
class Series;
}

namespace fpmath::inline oracle::complex_parts {

struct Part {
  enum class Kind {
    plain,
    /// The function is z + c z³ + ..., for a real c other than zero.
    odd,
    /// As `odd`. For |x| > 1, the formula leaves out the sign of x, which the value is near.
    nears_one,
    /// The value may be a rounding boundary, which no ball can tell. So MPC has to round it.
    may_be_exact,
  };

  Series (*formula)(const Series& x, const Series& y) = nullptr;
  Kind kind = Kind::plain;
  bool is_turned = false;

  /// This with the arguments exchanged. For an odd function f with f(conj z) = conj f(z), that
  /// turns the real part of f into the imaginary part of -i f(iz), and the other way round.
  [[nodiscard]] Part turned() const { return {formula, kind, !is_turned}; }
  [[nodiscard]] Series series(const Series& x, const Series& y) const;
  [[nodiscard]] bool can_round() const { return formula != nullptr && kind != Kind::may_be_exact; }
  /// Rounds as MPFR's functions do.
  int round(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) const;
};

extern const Part exp_real, exp_imaginary, log_real, log_imaginary, log10_real, log10_imaginary,
    sqrt_real, sqrt_imaginary, sinh_real, sinh_imaginary, cosh_real, cosh_imaginary, cos_imaginary,
    tanh_real, tanh_imaginary, atanh_real, atanh_imaginary, asinh_real, asinh_imaginary, acos_real,
    acos_imaginary, acosh_real, acosh_imaginary;

/// A part of (x + iy)^(c + id), from these four, none of which is zero.
[[nodiscard]] Series power(std::span<const Series> arguments, bool imaginary);
int round_power(mpfr_ptr result, const std::array<mpfr_srcptr, 4>& arguments, bool imaginary,
                mpfr_rnd_t mode);

}  // namespace fpmath::inline oracle::complex_parts
