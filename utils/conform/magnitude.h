#pragma once

#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline conform {

/// Where a floating-point number lies in a format that is known only at run time.
class Magnitude {
 public:
  Magnitude(Type type, Encoding encoding) {
    const FormatLayout layout = layout_of(type.format());
    steps = layout.magnitude(encoding);
    negative = encoding >= layout.sign_mask();
    normal = layout.min_normal();
    largest = layout.infinity() - 1;
    infinite = layout.has_infinity && steps == layout.infinity();
  }

  [[nodiscard]] bool is_finite() const { return steps <= largest; }
  [[nodiscard]] bool is_nan() const { return !is_finite() && !infinite; }
  [[nodiscard]] bool is_normal() const { return steps >= normal && is_finite(); }
  /// Zero or subnormal.
  [[nodiscard]] bool is_small() const { return steps < normal; }

  /// From zero to this, to the smallest normal number, and to the largest.
  Encoding steps;
  Encoding normal;
  Encoding largest;
  bool negative;
  bool infinite;
};

}  // namespace fpmath::inline conform
