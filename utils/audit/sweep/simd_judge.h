// Judges ordinary binary32 results with SIMD integer arithmetic, and names the other lanes.
// docs/oracle.md shows that its verdicts are those of `plain_verdict`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fpmath/utils/oracle/proof/piece.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// The most inputs that are judged at a time. Their arrays fit in the first-level cache.
inline constexpr std::size_t stand_ins_at_once = 1024;

/// The stand-ins of consecutive inputs, ready for any mode.
/// Their count is a multiple of `simd_group`.
struct StandIns : Piece {
  /// The encoding of each stand-in, rounded toward zero.
  alignas(64) std::array<std::int32_t, stand_ins_at_once> base;
  /// What that rounding lost, in units of 2^-24 ULP, rounded to odd. It is negative where the
  /// stand-in is undecided, or is not well inside the normal range.
  alignas(64) std::array<std::int32_t, stand_ins_at_once> fraction;
  /// Whether no fraction is negative.
  bool regular;
  /// The least and the greatest magnitude in `base`.
  std::int32_t least;
  std::int32_t most;
};

/// The largest error that surely meets the limit, and that the histogram's edges reach, in units of
/// 2^-24 ULP.
[[nodiscard]] std::int32_t error_cap(Rounding rounding, const Limit& limit);

/// Fills `piece`, whose `first` and `count` are set. `margin` is their block's.
void split_stand_ins(const double* stand_ins, double margin, StandIns& piece);

class SimdJudge {
 public:
  SimdJudge(Rounding rounding, const Limit& limit);

  /// Adds the ordinary lanes to `tally`, and returns the indices of the others, which include all
  /// that may break the limit. The span lasts until the next call. If many lanes are not ordinary,
  /// it adds none and returns nothing.
  [[nodiscard]] std::optional<std::span<const std::uint16_t>> judge(const StandIns& piece,
                                                                    const float* results,
                                                                    NarrowTally& tally);

  struct State {
    Rounding rounding;
    /// Lanes with a larger error, in units of 2^-24 ULP, are left out.
    std::int32_t cap;
    bool leave_misrounded;
    /// Whether the last piece was all correct, as this one then probably is.
    bool expect_correct = true;
    std::array<std::uint16_t, stand_ins_at_once> left{};
  };

 private:
  State state_;
};

/// Whether all `count` results are the same result as the first.
[[nodiscard]] bool all_same(const float* results, std::size_t count);

}  // namespace fpmath::inline audit
