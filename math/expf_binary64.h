// The device's expf for cards with many binary64 units. docs/internals/expf.md has the method.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fpmath/math/expf_constants.h"
#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/host_device.h"

namespace fpmath {
namespace expf_detail {

/// Outside these, e^x rounds to 0 or overflows.
inline constexpr float lowest_input =
    -FPBits<float>::from_bits(last_above_half_min_subnormal).value();
inline constexpr float highest_input = FPBits<float>::from_bits(last_finite).value();

/// e^x for an x outside those bounds, or a NaN.
[[nodiscard]] FPMATH_HOST_DEVICE inline float beyond_range(float x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  float y = 0;
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(y) : "f"(x * 0x1p127F), "f"(0.0F));
  return y;
#else
  return x < 0 ? 0 : x * 0x1p127F;
#endif
}

[[nodiscard]] FPMATH_HOST_DEVICE inline double from_words(std::uint32_t high, std::uint32_t low) {
  return FPBits<double>::from_bits(std::uint64_t{high} << 32 | low).value();
}

/// The nearest number in [0, 1], or 0 for a NaN. A GPU does this as part of the operation before.
[[nodiscard]] FPMATH_HOST_DEVICE inline float saturate(float x) {
#ifdef __CUDA_ARCH__
  return __saturatef(x);
#else
  return __builtin_fminf(__builtin_fmaxf(x, 0), 1);
#endif
}

/// The quintic is scaled by this power of two, so that no input makes the last product overflow.
inline constexpr int product_exponent = -600;

struct Binary64Constants {
  double scaled_log2_e = log2_e * 0x1p896;
  double b[6] = {scaled(0), scaled(1), scaled(2), scaled(3), scaled(4), scaled(5)};

  static constexpr double scaled(int i) { return exp2_quintic[i] * power_of_two(product_exponent); }
};

#ifdef __CUDACC__
/// ptxas builds a literal double anew for each use, which suits those that it can build while a
/// wave waits for x. Loading all from here would save 5 cycles in a loop, and cost a lone call 20.
static __constant__ Binary64Constants binary64_constants{};
#endif

}  // namespace expf_detail

/// `expf_core` with no branch and no table.
///
/// Its error bound alone does not settle the few hardest inputs. They are right because all 2^32
/// inputs are tested, so any change to a constant or to the order of operations needs that test.
[[nodiscard]] FPMATH_HOST_DEVICE inline float expf_in_binary64(float x) {
  using namespace expf_detail;
#ifdef __CUDA_ARCH__
  const Binary64Constants& c = binary64_constants;
#else
  constexpr Binary64Constants c;
#endif
  // e^x = 2^k 2^r, where k is the integer nearest to x / ln 2. The encoding of the sum is
  // `at_k0` - k. As a double's high word that is 2^-11 (1.5 - (k + 126) / 2^20), which gives k
  // sooner than a conversion would. So do shifts give x / 2^896, which is finite for every x.
  constexpr std::int32_t at_lowest_binade = 0x3f480000;
  constexpr std::int32_t at_k0 = at_lowest_binade - 126;
  constexpr float shift = FPBits<float>::from_bits(at_k0).value();
  const std::uint32_t shifted =
      FPBits<float>(saturate(__builtin_fmaf(x, static_cast<float>(-0x1p-24 * log2_e), shift)))
          .bits();
  const double minus_k = __builtin_fma(from_words(shifted, 0), 0x1p31, 126 - 0x1.8p20);
  const std::uint32_t bits = FPBits<float>(x).bits();
  const double widened =
      from_words((static_cast<std::int32_t>(bits) >> 3) & 0x8fffffff, bits << 29);
  const double r = __builtin_fma(widened, c.scaled_log2_e, minus_k);

  // 2^r - 1 = u v. A wave waits for the longest chain, and each factor is three operations deep.
  constexpr auto a = exp2_quartic;
  constexpr double b4 = Binary64Constants{}.b[4];
  const double r2 = r * r;
  const double v_high =
      __builtin_fma(__builtin_fma(c.b[5], r, b4), r2, __builtin_fma(c.b[3], r, c.b[2]));
  const double u_high =
      __builtin_fma(__builtin_fma(a[4], r, a[3]), r2, __builtin_fma(a[2], r, a[1]));
  const double v = __builtin_fma(v_high, r2, __builtin_fma(c.b[1], r, c.b[0]));
  const double u = __builtin_fma(u_high, r2, r);

  // One FMA multiplies, rounds and scales. Its addend has the encoding of 2^k as its low word, and
  // the result's ULP over 2^k as its own ULP, so that the sum's low word encodes the result.
  // That ULP is 2^-23, halved where 2^r < 1, and doubled for each binade below the normal numbers.
  // At k = -150 the low word is 1, and u v is too small to change it.
  const auto below_normal = static_cast<std::int32_t>(shifted - at_lowest_binade);
  const std::int32_t ulp = std::max(below_normal, FPBits<double>(r).is_negative() ? -1 : 0);
  constexpr std::uint32_t usual_high = (1023 + 29 + product_exponent) << 20 | 1 << 19;
  const std::uint32_t high = usual_high + (static_cast<std::uint32_t>(ulp) << 20);
  const std::uint32_t low = std::max(static_cast<std::int32_t>((at_k0 + 127 - shifted) << 23),
                                     (0x7fffff >> (shifted & 31)) + 1);
  // Out of range, the low word is the result, under an exponent so large that u v is lost.
  const bool in_range = x >= lowest_input && x <= highest_input;
  const double addend = from_words(in_range ? high : 0x7fe80000,
                                   in_range ? low : FPBits<float>(beyond_range(x)).bits());
  return FPBits<float>::from_bits(FPBits<double>(__builtin_fma(u, v, addend)).bits()).value();
}

}  // namespace fpmath
