// `oscillator_value` for one double, on the CPU or the GPU.
#pragma once

#include "fpmath/math/fp/bits.h"
#include "fpmath/utils/oracle/proof/oscillator.h"

namespace fpmath::inline oracle::scalar_oscillator {

#define FPMATH_OSCILLATOR_INLINE FPMATH_HOST_DEVICE inline

using V = double;
FPMATH_OSCILLATOR_INLINE V splat(double x) { return x; }
FPMATH_OSCILLATOR_INLINE V multiply_add(V a, V b, V c) { return __builtin_fma(a, b, c); }
FPMATH_OSCILLATOR_INLINE V magnitude(V x) { return __builtin_fabs(x); }
FPMATH_OSCILLATOR_INLINE V sign_of(V x) { return __builtin_copysign(1, x); }
FPMATH_OSCILLATOR_INLINE V zero_unless_at_least(V value, V x, V least) {
  return x >= least ? value : 0;
}
FPMATH_OSCILLATOR_INLINE V flip_sign_if_odd(V x, V whole) {
  return (FPBits<double>(whole).bits() & 1) != 0 ? -x : x;
}
FPMATH_OSCILLATOR_INLINE V split_exponent(V x, V& exponent) {
  const FPBits<double> bits(x);
  exponent = bits.biased_exponent() - 1023;
  return FPBits<double>::from_bits(bits.significand() | FPBits<double>(1.0).bits()).value();
}

#include "fpmath/utils/oracle/proof/oscillator_evaluation.inc"
#undef FPMATH_OSCILLATOR_INLINE

}  // namespace fpmath::inline oracle::scalar_oscillator
