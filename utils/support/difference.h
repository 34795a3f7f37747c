#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fpmath/math/fp/bits.h"

namespace fpmath::inline support {

/// How one array of numbers differs from a reference.
struct Difference {
  std::int64_t values = 0;
  /// Those whose bits are not the reference's. All NaNs are equal.
  std::int64_t differing = 0;
  /// The largest absolute difference, and the reference's largest finite absolute value.
  double largest = 0;
  double peak = 0;

  /// Takes in one value, which lies `distance` from what `reference` is rounded from.
  void add(double value, double reference, double distance) {
    ++values;
    const bool same = FPBits(value).same_result(FPBits(reference));
    if (!same) ++differing;
    if (std::isnan(distance)) distance = same ? 0 : HUGE_VAL;
    largest = std::max(largest, std::abs(distance));
    if (std::isfinite(reference)) peak = std::max(peak, std::abs(reference));
  }

  /// `largest` over `peak`; 0 if nothing differs.
  [[nodiscard]] double relative() const { return largest == 0 ? 0 : largest / peak; }
};

}  // namespace fpmath::inline support
