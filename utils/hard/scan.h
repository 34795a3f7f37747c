// Finds the whole numbers at which a polynomial is near an integer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/hard/tile_walk.h"

namespace fpmath::inline hard {

/// The question, and how to go about it. The inputs are cut into tiles, in each of which a cubic in
/// doubles stands for the polynomial, and `tile_walk.h` cuts tiles into runs.
struct Scan {
  static constexpr std::uint64_t most_inputs = std::uint64_t{1} << 46;
  /// For one call of a `Scanner`.
  static constexpr std::size_t most_hits = 1 << 15;
  static constexpr std::size_t most_at_once = 64;

  WrappedPolynomial polynomial;
  /// The inputs are 0 to `count` - 1.
  std::uint64_t count;
  /// In units of 2^-64.
  std::uint64_t band;
  /// 0 where tiles are of no use, and each input is evaluated exactly. Otherwise a tile has at
  /// least two blocks, and 16 of the longest runs.
  int tile_bits;
  scanning::Runs runs;

  /// What is looked for, exactly: every input where the polynomial is within the band, and those
  /// that are less than 2^-64 outside it on one side.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_hit(std::uint64_t i) const {
    return i < count && polynomial.at(i).limbs[Fraction::limb_count - 1] + band <= 2 * band;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t tile_count() const {
    return ((count - 1) >> tile_bits) + 1;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t middle_of(std::uint64_t tile) const {
    return (2 * tile + 1) << (tile_bits - 1);
  }
  /// Counted from a tile's middle: its first block, and the one after its last input.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::int32_t first_block() const {
    return -(1 << (tile_bits - 1 - scanning::block_bits));
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::int32_t end_block(std::uint64_t tile) const {
    const std::uint64_t inputs =
        std::min(std::uint64_t{1} << tile_bits, count - (tile << tile_bits));
    return first_block() + static_cast<std::int32_t>((inputs - 1) >> scanning::block_bits) + 1;
  }
  /// About how long one core of a recent CPU takes.
  [[nodiscard]] double nominal_seconds() const;
};

/// `count` is from 1 to `Scan::most_inputs`. With a `band` from 1/4 on, every input is a hit.
[[nodiscard]] Scan plan_scan(const WrappedPolynomial& polynomial, std::uint64_t count, double band);

/// The hits in any order, or nothing if there are more than `Scan::most_hits`. Input i of scan
/// number n is given as n * `Scan::most_inputs` + i.
using Hits = std::optional<std::vector<std::uint64_t>>;

/// Takes from 1 to `Scan::most_at_once` scans. Several threads may call it at once.
using Scanner = std::function<Hits(std::span<const Scan>)>;

/// On one core, with its widest vectors.
[[nodiscard]] Hits scan_on_cpu(std::span<const Scan> scans);

}  // namespace fpmath::inline hard
