// Inputs of functions of several arguments, chosen by the size of their result. Most pairs of
// numbers give `pow` a zero or an infinity; the others lie in thin regions that chance never meets.
#pragma once

#include <optional>
#include <span>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline inputs {

/// A finite value of `range`, if it has one. Where the range allows, its exponent is at most
/// `most_exponent` in size, with small ones about as likely as large ones on a logarithmic scale.
[[nodiscard]] Ordinal at_any_scale(const NumberLine& line, const Range& range, int most_exponent,
                                   Random& random);

struct ResultRegion {
  Input input;
  /// Values of the first argument around that of `input`, with results of about the same kind.
  Stretch around;
};

/// Chooses the later arguments at any scale, and a size for the result, and bisects for a first
/// argument that gives it. Nothing if the result's size hardly depends on that argument.
[[nodiscard]] std::optional<ResultRegion> choose_by_result(const Operation& operation,
                                                           std::span<const Range> ranges,
                                                           Random& random);

}  // namespace fpmath::inline inputs
