#pragma once

#include <cstdint>

#include "fpmath/math/fp/host_device.h"

namespace fpmath::inline oracle {

/// Consecutive encodings of at most 32 bits, all in one binade.
struct Piece {
  /// The most that one job of a sweep takes: the unit for threads, GPUs, ranks and checkpoints.
  static constexpr std::uint32_t max_size = 1 << 20;

  std::uint32_t first = 0;
  std::uint32_t count = 0;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint32_t last() const {
    return first + (count - 1);
  }
};

}  // namespace fpmath::inline oracle
