// The comparer's special case for sweeps of binary32, in 32-bit integers: twice the lanes, and a
// third of the instructions. It takes only results in the exact value's own binade, where a step
// is an ULP. With `base` the encoding of the value rounded toward zero, and `fraction` what that
// lost, the error is then
//
//     (result - base) * 2^24 - fraction,
//
// exactly, in units of 2^-24 ULP. The fraction is odd, so the error is on the same side of every
// multiple of 1/2 as the true one. It passes no result that might break the limit, and decides no
// breach.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fpmath/utils/oracle/proof/piece.h"
#include "fpmath/utils/verdict/stand_ins.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {

/// The stand-ins of consecutive inputs, ready for any mode.
/// Their count is a multiple of `simd_group`.
struct SplitStandIns : Piece {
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
void split_stand_ins(const double* stand_ins, double margin, SplitStandIns& piece);

class Binary32Comparer {
 public:
  Binary32Comparer(Rounding rounding, const Limit& limit);

  /// Adds the ordinary lanes to `tally`, and returns the indices of the others, which include all
  /// that may break the limit. The span lasts until the next call. If many lanes are not ordinary,
  /// it adds none and returns nothing.
  [[nodiscard]] std::optional<std::span<const std::uint16_t>> judge(const SplitStandIns& piece,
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

/// What misrounded results with one correct value add to a fingerprint, beyond what as many copies
/// of the first would. Nothing unless all are below the largest number in size.
[[nodiscard]] std::optional<std::array<std::uint32_t, 2>> fingerprint_change(Piece piece,
                                                                             const float* results);

/// Whether all `count` results are the same result as the first.
[[nodiscard]] bool all_same(const float* results, std::size_t count);

}  // namespace fpmath::inline verdict
