// Checks of results against each other and against the function's range. Only a NaN needs a
// reference.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

struct AuditContext;

/// How many results, or pairs of them, were looked at, how many were wrong, and the lowest input
/// of those.
struct ShapeCount {
  std::uint64_t checked = 0;
  std::uint64_t breaks = 0;
  Encoding example = ~Encoding{0};
};

struct Shape {
  /// The encodings of the bounds of the function's range, rounded outward.
  Encoding lowest = 0;
  Encoding highest = 0;
  ShapeCount range{};
  /// Pairs of an input and the next larger one, where the function's direction is proved.
  ShapeCount monotonicity{};
  /// Pairs of x and -x.
  ShapeCount symmetry{};
};

/// Throws `Error` unless the operation's shape can be checked.
void require_outline(const Operation& operation);

/// Sets `Row::shape` in the first row of each mode that is not a list's.
void check_shape(const AuditContext& context);

}  // namespace fpmath::inline audit
