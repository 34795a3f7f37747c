// The verdict for a result that is no number of a format: a pair, or an integer that stands for a
// real value. Its error is its distance from the exact value, in `Type::ulp_exponent`'s ULPs.
//
// - A pair is misrounded if it is over half an ULP off, in every mode. Its zeros have no sign.
// - An integer is misrounded unless it is the exact value rounded in the mode, or the nearer end of
//   its type where that does not fit. No integer is right for an infinity or a NaN. In a
//   conversion, every integer is right in those three cases.
#pragma once

#include <cmath>
#include <memory>

#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline verdict {

/// By MPFR. `operation` outlives it.
[[nodiscard]] std::unique_ptr<Judge> distance_judge(const Operation& operation, const Limit& limit);

/// The limit's thresholds for figures in ULPs of 2^exponent; ask them `at(1, size)`.
[[nodiscard]] inline Thresholds distance_thresholds(Limit limit, int exponent, double tolerance) {
  // No figure that is compared with them reaches the cap.
  if (limit.max_abs != infinite_error)
    limit.max_abs = std::min(std::ldexp(limit.max_abs, -exponent), 2 * Thresholds::largest_figure);
  return Thresholds::of(limit, limit.max_ulp, tolerance, /*on_halves=*/tolerance == 0);
}

/// `Verdict::deviation` for these results. It is a hash, since the fast path knows no correct one.
[[nodiscard]] constexpr std::uint32_t deviation_of(Encoding result) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  const auto first = static_cast<std::uint64_t>(result);
  const auto second = static_cast<std::uint64_t>(result >> 64);
  return static_cast<std::uint32_t>((first * golden_ratio + second) * golden_ratio >> 32);
}

}  // namespace fpmath::inline verdict
