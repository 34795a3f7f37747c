// The device's expf for cards with few binary64 units. docs/internals/expf.md has the method.
#pragma once

#include <cstdint>

#include "fpmath/math/expf_binary64.h"
#include "fpmath/math/expf_constants.h"
#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/host_device.h"

namespace fpmath {
namespace expf_detail {

/// high + low. Where that is near a midpoint, its error is below 2^-18 |low|.
struct FloatPair {
  float high;
  float low;

  /// The sum, rounded, with the error at its worst on one side (+1) or the other (-1).
  [[nodiscard]] FPMATH_HOST_DEVICE float rounded(float side) const {
    return __builtin_fmaf(low, 1 + side * 0x1p-18F, high);
  }
};

/// 2^scale e^x, for |x| <= 104. It must lie in [2^-75, 2^127].
[[nodiscard]] FPMATH_HOST_DEVICE inline FloatPair estimate_pair(float x, int scale) {
  // e^x = power e^(r + t) = power (1 + r + q), where r is exact and t is tiny.
  constexpr float shift = 0x1.8p23F;
  const float shifted = __builtin_fmaf(x, static_cast<float>(128 * log2_e), shift);
  const float k = shifted - shift;
  const std::uint32_t k_bits = FPBits<float>(shifted).bits();
  static constexpr auto table = exp2_pairs;
  const std::uint64_t entry = table[k_bits % 128];
  const float power =
      FPBits<float>::from_bits(static_cast<std::uint32_t>(entry) + (k_bits << 16) + (scale << 23))
          .value();
  const float r = __builtin_fmaf(k, -ln2_head / 128, x);
  const float t = __builtin_fmaf(k, -ln2_tail / 128, FPBits<float>::from_bits(entry >> 32).value());
  // The excess over 1/2 is half of the largest r^2 / 24.
  const float p = __builtin_fmaf(r, 1 / 6.0F, 0x1.000006p-1F);
  const float q = __builtin_fmaf(__builtin_fmaf(p, r, t), r, t);
  const float high = __builtin_fmaf(power, r, power);
  return {high, __builtin_fmaf(power, q, __builtin_fmaf(power, r, power - high))};
}

/// Up to this |x|, no term of the estimate that matters is subnormal.
inline constexpr float unscaled_limit = 50;

/// e^x for any x. It is not inlined, so that the usual path stays short.
[[nodiscard]] FPMATH_HOST_DEVICE inline __attribute__((noinline)) float unusual_case(float x) {
  const bool in_range = x >= lowest_input && x <= highest_input;
  if (!in_range) return beyond_range(x);
  if (__builtin_fabsf(x) > unscaled_limit) {
    const int scale = x < 0 ? 96 : -96;
    const FloatPair scaled = estimate_pair(x, scale);
    // Added to the smallest normal number, a subnormal one is rounded at its last bit.
    constexpr float last_normal = -FPBits<float>::from_bits(last_above_min_normal).value();
    const bool subnormal = x < last_normal;
    const float base = subnormal ? 0x1p-30F : 0;
    const float high = base + scaled.high;
    const FloatPair sum{high, scaled.low + (scaled.high - (high - base))};
    if (const float y = sum.rounded(-1); y == sum.rounded(1)) {
      return FPBits<float>::from_bits(FPBits<float>(y).bits() - ((scale + subnormal) << 23))
          .value();
    }
  }
  return expf_in_binary64(x);
}

}  // namespace expf_detail

/// `expf_core` in binary32, with a table of 1 KiB. The few inputs whose estimate is too near a
/// midpoint go to `expf_in_binary64`. The test of all 2^32 inputs proves the margin.
[[nodiscard]] FPMATH_HOST_DEVICE inline float expf_in_binary32(float x) {
  using namespace expf_detail;
  const FloatPair estimate = estimate_pair(x, 0);
  const float y = estimate.rounded(-1);
  const bool decided = y == estimate.rounded(1);
  const bool unscaled = __builtin_fabsf(x) <= unscaled_limit;
  return decided && unscaled ? y : unusual_case(x);
}

}  // namespace fpmath
