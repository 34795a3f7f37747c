#pragma once

#include <cstdint>

#include "fpmath/math/fp/format.h"

namespace fpmath::inline support {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t x = state_ += step;
    mix(x);
    return x;
  }

  /// Number n, from 1 on, is `seed + n * step` after `mix`. So a vector can make several at a time.
  static constexpr std::uint64_t step = 0x9e37'79b9'7f4a'7c15;
  template <typename Words>
  [[gnu::always_inline]] static void mix(Words& x) {
    x = (x ^ x >> 30) * 0xbf58'476d'1ce4'e5b9;
    x = (x ^ x >> 27) * 0x94d0'49bb'1331'11eb;
    x ^= x >> 31;
  }

  /// From 0 to `most`, both included, and nearly uniform.
  std::uint64_t up_to(std::uint64_t most) {
    return static_cast<std::uint64_t>(next() * (UInt128{most} + 1) >> 64);
  }
  /// From 0 to a `most` of any width. It gives the numbers of `up_to` where that applies.
  UInt128 wide_up_to(UInt128 most) {
    if (most >> 64 == 0) return up_to(static_cast<std::uint64_t>(most));
    const UInt128 high = next();
    const UInt128 bits = high << 64 | next();
    return most + 1 == 0 ? bits : bits % (most + 1);
  }

 private:
  std::uint64_t state_;
};

}  // namespace fpmath::inline support
