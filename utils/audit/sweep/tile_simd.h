// Sums up, with SIMD arithmetic, the results of a tile that are correct beyond doubt.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "fpmath/math/fp/mode.h"

namespace fpmath::inline audit {

/// Results of at most 24 bits and their stand-ins, both as doubles.
struct TileStrip {
  static constexpr std::uint32_t capacity = 1024;

  alignas(64) std::array<double, capacity> stand_ins;
  alignas(64) std::array<double, capacity> results;
  std::uint32_t count;
  /// The largest errors so far. The summary need not have a peak that is below them.
  double known_error;
  double known_absolute;
  double known_relative;
};

/// The results' format, and what is asked of them.
struct StripRules {
  Rounding rounding;
  int precision;
  double min_normal;
  double max_normal;
  /// Values from this size on overflow in every mode: to these, if positive and if negative.
  double huge;
  std::array<double, 2> overflowed;
  /// No correct result that is this many ULPs off breaks the limit.
  double safe_error;
  /// Whether any NaN is right where a NaN is.
  bool any_nan;
};

/// What the verdicts of some correct results add up to.
struct StripSummary {
  /// The first of the largest. `size` is negative if there is none.
  struct Peak {
    double size;
    std::uint32_t index;
  };

  /// Those that are more than half an ULP off.
  std::uint32_t past_half;
  Peak error;
  /// These four are as in `Measures`.
  Peak absolute;
  Peak relative;
  std::int64_t error_sum;
  std::int64_t signed_sum;
  /// The indices of the results that the summary leaves out.
  std::uint32_t left_count;
  std::array<std::uint16_t, TileStrip::capacity> left;
};

/// It may overwrite the stand-ins past the strip's count.
void summarise_strip(TileStrip& strip, const StripRules& rules, StripSummary& summary);

}  // namespace fpmath::inline audit
