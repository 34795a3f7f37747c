// Parts of complex functions of x + iy, for finite x and y other than zero. MPC's own take seconds
// where the parts differ much in size. These formulas cancel nowhere, or only between exact terms.
#pragma once

#include <array>
#include <type_traits>

#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::inline oracle::complex_parts {

/// Rounds as MPFR's functions do.
using Part = int (*)(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode);

using PartFunction = std::remove_pointer_t<Part>;
PartFunction exp_real, exp_imaginary, sinh_real, sinh_imaginary, cosh_real, cosh_imaginary,
    cos_imaginary, tanh_real, tanh_imaginary, atanh_real, atanh_imaginary, asinh_real,
    asinh_imaginary, acos_real, acos_imaginary, acosh_real, acosh_imaginary;

/// A part of (x + iy)^(c + id), where none of the four is zero.
int power(mpfr_ptr result, const std::array<mpfr_srcptr, 4>& arguments, bool imaginary,
          mpfr_rnd_t mode);

/// `Hyperbolic` with the arguments exchanged. For an odd function f with f(conj z) = conj f(z),
/// that turns the real part of f into the imaginary part of -i f(iz), and the other way round.
template <Part Hyperbolic>
int turned(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return Hyperbolic(result, y, x, mode);
}

}  // namespace fpmath::inline oracle::complex_parts
