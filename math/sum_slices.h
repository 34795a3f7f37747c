// The kernel of both order-independent sums: cutting numbers into integers at fixed bit positions.
//
// Let C = 1.5 * 2^(u + 52) and |x| <= 2^(u + 51). Then t = x + C lies in [2^(u+52), 2^(u+53)],
// where doubles are 2^u apart. So the encodings of t and C differ by x / 2^u rounded to nearest,
// and x - (t - C) is the exact remainder. That is at most 2^(u - 1), and is cut in turn at u - 52.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/host_device.h"
#include "fpmath/math/sum_terms.h"

namespace fpmath::sum_detail {

inline constexpr int slice_width = 52;
inline constexpr int max_slices = 4;
/// Above this, x + C could overflow.
inline constexpr int max_slice_unit = 970;

/// Bit positions: numbers whose set bits are all at or above 2^low and below 2^high.
struct BitRange {
  int low;
  int high;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool contains(BitRange other) const {
    return low <= other.low && other.high <= high;
  }
};

/// Adjacent slices, of which the lowest counts units of 2^low.
struct Window {
  int low = 0;
  int slices = 0;

  /// The slices are numbered from the lowest.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr int unit(int slice) const {
    return low + slice_width * slice;
  }
  /// C for a slice.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double shifter(int slice) const {
    return FPBits<double>::from_bits(FPBits(power_of_two(unit(slice) + 52)).bits() |
                                     FPBits<double>::quiet_mask)
        .value();
  }
  /// The numbers that the slices hold exactly.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr BitRange range() const {
    return {low, unit(slices) - 1};
  }

  /// The valid window of so many slices that has `range` nearest to its middle.
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr Window around(BitRange range, int slices) {
    constexpr int lowest = FormatTraits<double>::min_ulp_exponent;
    const int highest = max_slice_unit - slice_width * (slices - 1);
    const int low = range.low - (slice_width * slices - 1 - (range.high - range.low)) / 2;
    return {low < lowest ? lowest : low > highest ? highest : low, slices};
  }
};

/// A key that orders numbers by magnitude in its top 32 bits, of which 11 are the exponent.
[[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint32_t largest_key(double x) {
  return static_cast<std::uint32_t>(FPBits(x).bits() << 1 >> 32);
}
/// The key of the next number toward zero. A zero wraps round to `no_smallest_key`.
[[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint32_t smallest_key(double x) {
  return static_cast<std::uint32_t>(((FPBits(x).bits() << 1) - 1) >> 32);
}
inline constexpr std::uint32_t no_smallest_key = 0xffff'ffff;

/// Where the bits of some numbers of type F lie, from the largest and smallest of their keys. No
/// window contains the range of an infinity or NaN, and zeros add nothing to a range.
template <Summable F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr BitRange range_of(std::uint32_t smallest,
                                                             std::uint32_t largest) {
  const int bottom = static_cast<int>(smallest >> 21);
  return {(bottom == 0 ? 1 : bottom) - 1023 - FormatTraits<F>::fraction_width,
          static_cast<int>(largest >> 21) - 1022};
}

/// A block's length is a multiple of the first, and at most the second.
inline constexpr std::size_t block_step = 16;
inline constexpr std::size_t max_block = 1024;

struct SlicedBlock {
  /// If no value reaches the top of the window: the total of the values, each rounded to nearest
  /// even at the window's lowest bit, is the sum of totals[i] * 2^window.unit(i).
  std::array<std::int64_t, max_slices> totals;
  BitRange range;
  bool all_zero;
};

/// Slices a block and finds its range, in one pass. The thread must be in the default mode.
[[nodiscard]] SlicedBlock slice_block(std::span<const float> block, Window window);
[[nodiscard]] SlicedBlock slice_block(std::span<const double> block, Window window);

/// Asks for the memory that a pass through an array will reach soon after `x`.
inline void prefetch_after(const void* x) {
  constexpr std::uintptr_t distance = 4096;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the end of the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(x) + distance));
}

}  // namespace fpmath::sum_detail
