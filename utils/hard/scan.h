// Finds the whole numbers at which a polynomial is near an integer.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "fpmath/utils/hard/line_test.h"

namespace fpmath::inline hard {

/// The question, and how to go about it. The inputs are cut into tiles, in each of which a cubic in
/// doubles stands for the polynomial; tiles are cut into runs, for `line_test`; and a run that is
/// not excluded is cut into eight.
struct Scan {
  static constexpr std::uint64_t most_inputs = std::uint64_t{1} << 46;
  static constexpr std::size_t most_hits = 1 << 15;
  static constexpr int split_bits = 3;
  static constexpr int most_levels = 9;

  WrappedPolynomial polynomial;
  /// The inputs are 0 to `count` - 1.
  std::uint64_t count;
  /// In units of 2^-64.
  std::uint64_t band;
  /// 0 where tiles are of no use, and each input is evaluated exactly.
  int tile_bits;
  /// From the longest runs to single inputs.
  std::array<line_test::Level, most_levels> levels;

  /// What is looked for, exactly: every input where the polynomial is within the band, and those
  /// that are less than 2^-64 outside it on one side.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_hit(std::uint64_t i) const {
    return i < count && polynomial.at(i).limbs[Fraction::limb_count - 1] + band <= 2 * band;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t tile_count() const {
    return ((count - 1) >> tile_bits) + 1;
  }
  /// About how long one core of a recent CPU takes.
  [[nodiscard]] double nominal_seconds() const;
};

/// `count` is from 1 to `Scan::most_inputs`. With a `band` from 1/4 on, every input is a hit.
[[nodiscard]] Scan plan_scan(const WrappedPolynomial& polynomial, std::uint64_t count, double band);

/// The hits in any order, or nothing if there are more than `Scan::most_hits`.
using Hits = std::optional<std::vector<std::uint64_t>>;

/// Several threads may call it at once.
using Scanner = std::function<Hits(const Scan&)>;

/// On one core, with its widest vectors.
[[nodiscard]] Hits scan_on_cpu(const Scan& scan);

}  // namespace fpmath::inline hard
