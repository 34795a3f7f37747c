// Whether a parabola comes near an integer on a run of inputs: the one source of the SIMD and GPU
// kernels. docs/internals/hard.md derives it, with the letters that are used here.
//
// If the parabola is near an integer at a whole input, then so is its product with any whole q,
// even after whole numbers are taken out of that product's slope. A good q leaves a flat arc, which
// crosses only a few integers. The test solves for those crossings, and asks whether the product
// with a second multiplier is near an integer at any of them. It seldom is.
//
// Every comparison that can exclude a run is false for a NaN.
#pragma once

#include "fpmath/utils/hard/cubic.h"
#include "fpmath/utils/hard/multipliers.h"

namespace fpmath::inline hard::scanning {

/// Covers several roundings of a float, each of 2^-24, and an approximation below.
inline constexpr float float_slack = 0x1p-19F;

/// Within 2^-22 of 1 / x, relative. A subnormal x may give an infinity.
[[nodiscard]] FPMATH_LANE float inverse(float x) {
#ifdef __CUDA_ARCH__
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
#else
  return 1 / x;
#endif
}

/// Within 2^-22 of 1 / sqrt(x), relative. A subnormal x may give an infinity.
[[nodiscard]] FPMATH_LANE float inverse_root(float x) {
#ifdef __CUDA_ARCH__
  float y;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
#else
  return 1 / __builtin_sqrtf(x);
#endif
}

/// value + slope * t + bend * t^2, where t goes from -1 to 1 over a run.
struct Arc {
  float value;
  float slope;
  float bend;
  /// δ: at an input that must be found, the arc is nearer than this to an integer.
  float error;

  /// S. The last term keeps every bound that is made of it far above what underflow can lose.
  [[nodiscard]] FPMATH_LANE float size() const {
    return __builtin_fabsf(slope) + __builtin_fabsf(bend) + 0x1p-40F;
  }
};

/// A tile's cubic about the middle of a run, without its last term.
struct Parabola {
  double value;
  double slope_high;
  double slope_low;
  /// The square term at the run's ends.
  float bend;
  /// H: half of the run's length, a power of two.
  float half;

  [[nodiscard]] static FPMATH_LANE Parabola of(const Cubic& tile, double middle, float half) {
    return {tile.at(middle), tile.slope_high, tile.slope_low_at(middle),
            static_cast<float>(tile.square_at(middle)) * (half * half), half};
  }

  /// The product with a whole q, less a whole p in its slope and a whole number in its value.
  /// `hint` only suggests q and p. At an input that must be found, the parabola is within `band` of
  /// an integer.
  [[nodiscard]] FPMATH_LANE Arc times(const Multipliers::Vector& hint, float band) const {
    const double q = whole(hint.q);
    const double p = whole(multiply_add(q, slope_high + slope_low, -hint.miss));
    const double slope = multiply_add(q, slope_low, multiply_add(q, slope_high, -p));
    const auto rounded_q = static_cast<float>(q);
    Arc arc{static_cast<float>(centred_product(q, value)), static_cast<float>(slope) * half,
            rounded_q * bend, 0};
    // Past 2^32, q * slope_high may be inexact, so nothing is known.
    const float q_size = __builtin_fabsf(rounded_q);
    arc.error =
        multiply_add(q_size < 0x1p32F ? q_size : __builtin_inff(), band, float_slack * arc.size());
    return arc;
  }
};

/// The places where the first arc may be at an integer, and the second arc's values there.
/// The first is turned over and mirrored so that it is b + 2ht + kt^2 with h >= 0 and k >= 0.
struct Crossings {
  /// A run whose first arc comes near more integers is not excluded.
  static constexpr float most = 8;

  float b;
  float h;
  float k;
  /// -1 / k if the arc turns within the run. Otherwise there is no second root to try, and it is 0.
  float far_factor;
  /// The integers to try are `lowest`, a whole number, and those after it up to `highest`.
  float lowest;
  float highest;
  /// The second arc, mirrored with the first.
  float value;
  float slope;
  float bend;
  /// At an input that must be found, the second arc's value at one of the two roots is within
  /// doubt + doubt_y * y + doubt_yy * y^2 of an integer, unless that is 1/2 or more.
  float doubt;
  float doubt_y;
  float doubt_yy;

  [[nodiscard]] static FPMATH_LANE Crossings of(const Arc& first, const Arc& second) {
    const float turn = __builtin_copysignf(1, first.bend);
    const float mirror = __builtin_copysignf(1, first.slope * turn);
    const float b = first.value * turn;
    const float h = __builtin_fabsf(first.slope) / 2;
    const float k = __builtin_fabsf(first.bend);
    const float to_far = -inverse(k);
    const float at_vertex = h * h * to_far;
    const float at_end = k - 2 * h;
    const float low = b + ((h < k ? at_vertex : at_end) - first.error);
    const float size = first.size();
    // Λ bounds the second arc's slope between a root and an input.
    const float steepest =
        multiply_add(3.0F, __builtin_fabsf(second.bend), __builtin_fabsf(second.slope) + 1);
    const float square_error = multiply_add(k, first.error, float_slack * size * size);
    return {b,
            h,
            k,
            h < k ? to_far : 0,
            whole(low) + (whole(low) < low ? 1.0F : 0.0F),
            b + (size + first.error),
            second.value,
            second.slope * mirror,
            second.bend,
            multiply_add(float_slack, steepest, second.error),
            steepest * first.error,
            2 * steepest * square_error};
  }

  /// True only if the run has no input that must be found. Vectors take these steps side by side.
  [[nodiscard]] FPMATH_LANE bool exclude_run() const {
    bool is_clear = are_few();
    // NOLINTNEXTLINE(bugprone-float-loop-counter): small whole numbers are exact.
    for (float integer = lowest; is_clear && integer <= highest; integer += 1)
      is_clear = misses(integer);
    return is_clear;
  }

  [[nodiscard]] FPMATH_LANE bool are_few() const { return highest - lowest < most; }

  /// True only if the first arc is near `integer` at no input that must be found.
  [[nodiscard]] FPMATH_LANE bool misses(float integer) const {
    const float e = integer - b;
    const float discriminant = __builtin_fabsf(multiply_add(k, e, h * h));
    const float y = inverse_root(discriminant);
    // h + r. Both roots are made of it, so that neither suffers cancellation.
    const float sum = multiply_add(discriminant, y, h);
    const float tolerance = multiply_add(multiply_add(doubt_yy, y, doubt_y), y, doubt);
    const bool near_misses = second_distance(e * inverse(sum)) > tolerance;
    const bool far_misses = second_distance(sum * far_factor) > tolerance;
    const bool is_sure = tolerance < 0.5F;
    return near_misses && far_misses && is_sure;
  }

 private:
  [[nodiscard]] FPMATH_LANE float second_distance(float t) const {
    return __builtin_fabsf(centred(multiply_add(multiply_add(bend, t, slope), t, value)));
  }
};

}  // namespace fpmath::inline hard::scanning
