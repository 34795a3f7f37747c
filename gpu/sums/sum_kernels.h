// The kernels of the order-independent sums. Each block adds its result to a few words of global
// memory with integer atomics, so no order of the blocks changes the result.
//
// The exact kernel for doubles slices values as the CPU does (math/sum_slices.h), into a few totals
// in each thread's registers. A wave shares one window, and moves it when the values leave it.
// Values that it cannot hold go to the block's digits in shared memory. Floats need no window.
#pragma once

#include <cstddef>
#include <cstdint>

#include "fpmath/gpu/runtime.h"
#include "fpmath/gpu/wave.h"
#include "fpmath/math/fixed128_sum.h"
#include "fpmath/math/sum_slices.h"

namespace fpmath::sum_detail {
inline namespace FPMATH_GPU_NAMESPACE {

/// The type of the 64-bit atomics. Signed totals wrap around in it.
using Word = unsigned long long;

inline constexpr int block_threads = 256;
/// A thread loads 64 bytes before it uses any, which keeps the memory busy.
template <Summable F>
inline constexpr int loads = 64 / sizeof(F);
inline constexpr int max_values_per_thread = 512;

/// Digit i counts units of 2^(18 i - 1074). The last one takes the top of the highest slice.
inline constexpr int digit_width = 18;
inline constexpr int digit_count = 120;
inline constexpr int lowest_unit = FormatTraits<double>::min_ulp_exponent;
/// The kernels' results: digits, and then `SumTerms::kinds`.
inline constexpr int kinds_word = digit_count;
inline constexpr int word_count = kinds_word + 1;

/// Calls `visit` on each of this thread's groups of values. All threads of a block make the same
/// number of calls: a group is filled up with copies of `filler`.
template <Summable F, typename Visit>
__device__ void for_each_group(const F* values, std::size_t count, F filler, Visit visit) {
  constexpr std::size_t tile = block_threads * loads<F>;
  for (std::size_t first = blockIdx.x * tile; first < count; first += gridDim.x * tile) {
    F group[loads<F>];
    const F* own = values + first + threadIdx.x;
    if (count - first >= tile) {
#pragma unroll
      for (int i = 0; i < loads<F>; ++i) group[i] = own[i * block_threads];
    } else {
      const int left = static_cast<int>(count - first) - static_cast<int>(threadIdx.x);
#pragma unroll
      for (int i = 0; i < loads<F>; ++i) {
        group[i] = i * block_threads < left ? own[i * block_threads] : filler;
      }
    }
    visit(group);
  }
}

/// A filler that changes no sum: a zero of the first value's sign says nothing new about the sign
/// of a zero sum.
template <Summable F>
__device__ F neutral_zero(const F* values) {
  return FPBits<F>::zero(FPBits<F>(values[0]).is_negative()).value();
}

__device__ inline void publish_kinds(std::uint32_t kinds, Word* words) {
  kinds = block_reduce(kinds, [](std::uint32_t a, std::uint32_t b) { return a | b; });
  if (threadIdx.x == 0) atomicOr(&words[kinds_word], Word{kinds});
}

/// Calls `add(index, value)` for each digit of n * 2^exponent, where n shifted by up to 17 bits
/// fits in so many digits and a sign.
template <int Digits, typename Add>
__device__ void for_each_digit(std::int64_t n, int exponent, Add add) {
  const unsigned position = exponent - lowest_unit;
  const unsigned first = position / digit_width;
  const unsigned shift = position % digit_width;
  constexpr unsigned mask = (1U << digit_width) - 1;
  add(first, static_cast<int>(static_cast<unsigned>(n) << shift & mask));
  n >>= digit_width - shift;
#pragma unroll
  for (int i = 1; i < Digits; ++i, n >>= digit_width) {
    add(first + i, static_cast<int>(i + 1 < Digits ? n & mask : n));
  }
}

/// A block's fixed-point total, in a column for each bank of shared memory. The digits are narrow
/// because only 32-bit atomics are native there.
class SharedDigits {
 public:
  __device__ void clear() {
    for (int i = threadIdx.x; i < digit_count * columns; i += block_threads) digits_[i] = 0;
  }

  template <int Digits>
  __device__ void add(std::int64_t n, int exponent) {
    int* column = &digits_[threadIdx.x % columns];
    for_each_digit<Digits>(
        n, exponent, [&](int index, int value) { atomicAdd(column + index * columns, value); });
  }

  __device__ void add_finite(FPBits<double> x) {
    const auto significand = static_cast<std::int64_t>(x.significand());
    add<4>(x.is_negative() ? -significand : significand, x.ulp_exponent());
  }

  __device__ void publish(Word* words) const {
    if (threadIdx.x >= digit_count) return;
    std::int64_t total = 0;
    for (int i = 0; i < columns; ++i) {
      total += digits_[threadIdx.x * columns + (threadIdx.x + i) % columns];
    }
    if (total != 0) atomicAdd(&words[threadIdx.x], static_cast<Word>(total));
  }

 private:
  static constexpr int columns = 32;
  // A digit gets one addition for each value, and at most three for each group and at the end.
  static_assert(block_threads / columns * (max_values_per_thread * 3 / 2) <
                1 << (31 - digit_width));

  int digits_[digit_count * columns];
};

/// A thread's totals in its wave's window.
class ThreadSlices {
 public:
  /// These hold 103 binades.
  static constexpr int slices = 3;

  [[nodiscard]] __device__ BitRange range() const { return window_.range(); }

  /// `range()` must contain `x`.
  __device__ void add(double x) {
#pragma unroll
    for (int i = slices - 1; i >= 0; --i) {
      const double shifter = window_.shifter(i);
      const double shifted = x + shifter;
      totals_[i] += FPBits<double>(shifted).bits() - FPBits<double>(shifter).bits();
      x -= shifted - shifter;
    }
  }

  __device__ void empty_into(SharedDigits& digits) {
#pragma unroll
    for (int i = 0; i < slices; ++i) {
      if (totals_[i] != 0) digits.add<5>(static_cast<std::int64_t>(totals_[i]), window_.unit(i));
      totals_[i] = 0;
    }
  }

  /// Moves the window to contain `wanted`, and returns whether any window does.
  __device__ bool follow(BitRange wanted, SharedDigits& digits) {
    const Window next = Window::around(wanted, slices);
    if (!next.range().contains(wanted)) return false;
    empty_into(digits);
    window_.low = next.low;
    return true;
  }

 private:
  /// Until it moves, it suits numbers around 1.
  Window window_ = Window::around({-FormatTraits<double>::fraction_width, 1}, slices);
  std::uint64_t totals_[slices] = {};
};

/// The keys of math/sum_slices.h, over several values.
struct Keys {
  std::uint32_t smallest = no_smallest_key;
  std::uint32_t largest = 0;

  __device__ static Keys of(double x) { return {smallest_key(x), largest_key(x)}; }
  __device__ Keys operator()(Keys a, Keys b) const {
    return {min(a.smallest, b.smallest), max(a.largest, b.largest)};
  }
  [[nodiscard]] __device__ BitRange range() const { return range_of<double>(smallest, largest); }
  /// Whether all the values are finite, and not all are zero.
  [[nodiscard]] __device__ bool are_ordinary() const {
    return smallest != no_smallest_key && largest < largest_key(FPBits<double>::inf().value());
  }
};

__device__ inline bool any_lane(bool condition) {
#ifdef __HIP__
  return __any(condition) != 0;
#else
  return __any_sync(~0U, condition) != 0;
#endif
}

template <std::same_as<double> F>
__global__ void __launch_bounds__(block_threads)
    sliced_kernel(const F* values, std::size_t count, Word* words) {
  __shared__ SharedDigits digits;
  digits.clear();
  __syncthreads();

  ThreadSlices own;
  std::uint32_t kinds = 0;
  // After a group that no window holds, the next ones are probably as wide.
  int groups_to_wait = 0;
  for_each_group(values, count, neutral_zero(values), [&](const F(&group)[loads<F>]) {
    Keys keys;
#pragma unroll
    for (const F x : group) keys = Keys{}(keys, Keys::of(x));
    bool misfits = any_lane(!own.range().contains(keys.range()));
    if (misfits && --groups_to_wait < 0) {
      misfits = !own.follow(wave_broadcast(wave_reduce(keys, Keys{})).range(), digits);
      groups_to_wait = misfits ? 15 : 0;
    }

    if (!keys.are_ordinary()) {
#pragma unroll
      for (const F x : group) {
        kinds |= SumTerms::kind(FPBits<F>(x));
        if (x != 0 && FPBits<F>(x).is_finite()) digits.add_finite(FPBits<F>(x));
      }
      return;
    }
    kinds |= SumTerms::nonzero;
    if (misfits) {
#pragma unroll
      for (const F x : group) digits.add_finite(FPBits<F>(x));
    } else {
#pragma unroll
      for (const F x : group) own.add(x);
    }
  });
  own.empty_into(digits);
  __syncthreads();
  digits.publish(words);
  publish_kinds(kinds, words);
}

/// Each thread has a double for every 16 binades. Their floats are multiples of one unit and below
/// 2^40 of them, so the additions are exact.
template <std::same_as<float> F>
__global__ void __launch_bounds__(block_threads)
    binned_kernel(const F* values, std::size_t count, Word* words) {
  constexpr int binades = 16;
  constexpr int bins = 256 / binades;
  static_assert(max_values_per_thread <= 1 << (53 - 24 - binades));
  __shared__ double totals[bins][block_threads];
  for (auto& bin : totals) bin[threadIdx.x] = 0;
  __shared__ int digits[digit_count];
  if (threadIdx.x < digit_count) digits[threadIdx.x] = 0;

  std::uint32_t unlike_plus_zero = 0;
  std::uint32_t unlike_minus_zero = 0;
  for_each_group(values, count, neutral_zero(values), [&](const F(&group)[loads<F>]) {
#pragma unroll
    for (const F x : group) {
      const FPBits<F> bits(x);
      unlike_plus_zero |= bits.bits();
      unlike_minus_zero |= bits.bits() ^ FPBits<F>::zero(true).bits();
      totals[static_cast<unsigned>(bits.biased_exponent()) / binades][threadIdx.x] += x;
    }
  });
  std::uint32_t kinds = (unlike_plus_zero != 0 ? SumTerms::not_plus_zero : 0) |
                        (unlike_minus_zero != 0 ? SumTerms::not_minus_zero : 0);
  if (double& top = totals[bins - 1][threadIdx.x]; !FPBits<double>(top).is_finite()) {
    kinds |= SumTerms::kind(FPBits<double>(top));
    top = 0;
  }
  __syncthreads();

  for (int bin = threadIdx.x / wave_width(); bin < bins; bin += block_threads / wave_width()) {
    const int unit = FormatTraits<F>::min_ulp_exponent - 1 + bin * binades;
    std::int64_t units = 0;
    for (int i = wave_lane(); i < block_threads; i += wave_width()) {
      units += static_cast<std::int64_t>(totals[bin][i] * power_of_two(-unit));
    }
    units = wave_reduce(units, [](std::int64_t a, std::int64_t b) { return a + b; });
    if (wave_lane() != 0 || units == 0) continue;
    for_each_digit<5>(units, unit, [&](int index, int value) { atomicAdd(&digits[index], value); });
  }
  // Atomics in global memory are quick only where a wave makes them together.
  __syncthreads();
  if (threadIdx.x < digit_count && digits[threadIdx.x] != 0) {
    atomicAdd(&words[threadIdx.x], static_cast<Word>(std::int64_t{digits[threadIdx.x]}));
  }
  publish_kinds(kinds, words);
}

template <Summable F>
[[nodiscard]] constexpr auto exact_kernel() {
  if constexpr (std::same_as<F, float>) {
    return binned_kernel<F>;
  } else {
    return sliced_kernel<F>;
  }
}

/// Raises words[0] to the largest exponent, less `Fixed128Sum::min_exponent`.
template <Summable F>
__global__ void __launch_bounds__(block_threads)
    exponent_kernel(const F* values, std::size_t count, Word* words) {
  int largest = Fixed128Sum::min_exponent;
  for_each_group(values, count, F{0}, [&](const F(&group)[loads<F>]) {
#pragma unroll
    for (const F x : group) largest = max(largest, Fixed128Sum::exponent_of(FPBits<F>(x)));
  });
  largest = block_reduce(largest, [](int a, int b) { return max(a, b); });
  if (threadIdx.x == 0) atomicMax(words, static_cast<Word>(largest - Fixed128Sum::min_exponent));
}

/// Adds the total of the terms' units to words[0] + 2^32 words[1] + 2^64 words[2], of which only
/// the last has a sign.
template <Summable F>
__global__ void __launch_bounds__(block_threads)
    fixed128_kernel(const F* values, std::size_t count, int exponent, Word* words) {
  __int128_t total = 0;
  std::uint32_t kinds = 0;
  for_each_group(values, count, neutral_zero(values), [&](const F(&group)[loads<F>]) {
#pragma unroll
    for (const F x : group) {
      const Fixed128Sum::Term term = Fixed128Sum::term(FPBits<F>(x), exponent);
      total += term.units;
      kinds |= term.kind;
    }
  });
  total = block_reduce(total, [](__int128_t a, __int128_t b) { return a + b; });
  if (threadIdx.x == 0) {
    atomicAdd(&words[0], Word{static_cast<std::uint32_t>(total)});
    atomicAdd(&words[1], Word{static_cast<std::uint32_t>(total >> 32)});
    atomicAdd(&words[2], static_cast<Word>(total >> 64));
  }
  publish_kinds(kinds, words);
}

template <Summable F>
__global__ void atomic_kernel(const F* values, std::size_t count, F* sum) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    atomicAdd(sum, values[i]);
  }
}

}  // namespace FPMATH_GPU_NAMESPACE
}  // namespace fpmath::sum_detail
