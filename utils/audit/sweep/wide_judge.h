// Judges binary32 results with SIMD arithmetic in binary64. It is slower than `SimdJudge`, and
// takes what that cannot: large errors, breaches, subnormal values and exact ones.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

struct WideRules {
  Rounding rounding;
  Limit limit;
  /// That of the stand-ins' block.
  double margin;
};

/// Adds to `tally` what `plain_verdict` gives for the results that are correct or just inaccurate.
/// It writes the indices of the other lanes to `left`, and returns their number. The piece's count
/// is a multiple of `simd_group`, and `stand_ins_at_once` at most.
[[nodiscard]] std::size_t judge_wide(Piece piece, const double* stand_ins, const float* results,
                                     const WideRules& rules, NarrowTally& tally,
                                     std::uint16_t* left);

/// What misrounded results with one correct value add to a fingerprint, beyond what as many copies
/// of the first would. Nothing unless all are below the largest number in size.
[[nodiscard]] std::optional<std::array<std::uint32_t, 2>> fingerprint_change(Piece piece,
                                                                             const float* results);

}  // namespace fpmath::inline audit
