#pragma once

#include <optional>
#include <span>

#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

class Expression;

/// How near, in ULPs, a function must stay to a constant or a line for that to stand in for it.
inline constexpr double flat_tolerance = 0x1p-23;
/// How far, in ULPs, such a stand-in is moved toward the function.
inline constexpr double nudge_ulps = 0x1p-25;

/// `block` as a constant.
[[nodiscard]] Block constant_block(Block block, double value);
/// `block` as a constant that stands for values far beyond the overflow of `result`. If
/// `saturated`, they are past MPFR's exponents too.
[[nodiscard]] Block far_overflow_block(Block block, double sign, bool saturated,
                                       const FormatLayout& result);

/// A block whose margin is 0, where an expression is a special value, is far beyond overflow, is an
/// exact polynomial, or stays just to one side of one. The inputs are `centre + radius * position`;
/// a `centre` that is not finite is all of them. It holds in all of `modes`.
[[nodiscard]] std::optional<Block> certify_expression(const Expression& expression, Block block,
                                                      double centre, double radius,
                                                      const FormatLayout& result,
                                                      std::span<const Mode> modes);

}  // namespace fpmath::inline oracle
