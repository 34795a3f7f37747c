#include <algorithm>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/hard/scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/hard/scan_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline hard::HWY_NAMESPACE {
using namespace scanning;

/// The tiles that are walked side by side, so that their divisions overlap.
constexpr int lanes = 32;

template <typename T>
struct HWY_ALIGN Column : std::array<T, lanes> {};

// Each of the next three holds a value for every lane, with each field in an array of its own, as
// vectors need them.

struct CubicLanes {
  Column<double> value, slope_high, slope_low, square, cube;

  [[nodiscard]] HWY_INLINE Cubic get(int i) const {
    return {value[i], slope_high[i], slope_low[i], square[i], cube[i]};
  }
  HWY_INLINE void set(int i, const Cubic& one) {
    value[i] = one.value, slope_high[i] = one.slope_high, slope_low[i] = one.slope_low;
    square[i] = one.square, cube[i] = one.cube;
  }
};

struct WalkLanes {
  Column<double> first_miss, first_q, second_miss, second_q, slope_low;
  Column<std::int32_t> start, length;

  [[nodiscard]] HWY_INLINE TileWalk get(int i) const {
    return {{{first_miss[i], first_q[i]}, {second_miss[i], second_q[i]}},
            slope_low[i],
            start[i],
            length[i]};
  }
  HWY_INLINE void set(int i, const TileWalk& one) {
    first_miss[i] = one.multipliers.first.miss, first_q[i] = one.multipliers.first.q;
    second_miss[i] = one.multipliers.second.miss, second_q[i] = one.multipliers.second.q;
    slope_low[i] = one.slope_low, start[i] = one.start, length[i] = one.length;
  }
};

struct CrossingsLanes {
  Column<float> b, h, k, far_factor, lowest, highest, value, slope, bend, doubt, doubt_y, doubt_yy;

  [[nodiscard]] HWY_INLINE Crossings get(int i) const {
    return {b[i],     h[i],     k[i],    far_factor[i], lowest[i],  highest[i],
            value[i], slope[i], bend[i], doubt[i],      doubt_y[i], doubt_yy[i]};
  }
  HWY_INLINE void set(int i, const Crossings& one) {
    b[i] = one.b, h[i] = one.h, k[i] = one.k, far_factor[i] = one.far_factor;
    lowest[i] = one.lowest, highest[i] = one.highest;
    value[i] = one.value, slope[i] = one.slope, bend[i] = one.bend;
    doubt[i] = one.doubt, doubt_y[i] = one.doubt_y, doubt_yy[i] = one.doubt_yy;
  }
};

class TileScanner {
 public:
  /// `number` is added to each hit.
  TileScanner(const Scan& scan, std::uint64_t number, std::vector<std::uint64_t>& hits)
      : scan_(scan), number_(number), hits_(hits) {}

  void run() {
    const std::uint64_t count = scan_.tile_count();
    for (std::uint64_t tile = 0; tile < count && !is_flooded();) {
      if (scan_.tile_bits == 0) {
        confirm(tile++);
      } else if (scan_.runs.longest == 0) {
        const std::uint64_t middle = scan_.middle_of(tile);
        try_blocks(Cubic::about(scan_.polynomial, middle), middle, scan_.first_block(),
                   scan_.end_block(tile++));
      } else {
        walk_tiles(tile, static_cast<int>(std::min<std::uint64_t>(lanes, count - tile)));
        tile += lanes;
      }
    }
  }

 private:
  [[nodiscard]] bool is_flooded() const { return hits_.size() > Scan::most_hits; }

  void confirm(std::uint64_t input) {
    if (scan_.is_hit(input)) hits_.push_back(number_ + input);
  }

  /// Tries each input of these blocks alone.
  void try_blocks(const Cubic tile, std::uint64_t middle, std::int32_t first, std::int32_t end) {
    const double band = scan_.runs.band;
    for (std::int32_t block = first; block < end; ++block) {
      const std::int32_t start = block * block_inputs;
      int open = 0;
#pragma omp simd reduction(+ : open)
      for (int i = 0; i < block_inputs; ++i) open += tile.excludes(start + i, band) ? 0 : 1;
      for (int i = 0; open > 0 && i < block_inputs; ++i) {
        if (!tile.excludes(start + i, band)) confirm(middle + (start + i));
      }
    }
  }

  void walk_tiles(std::uint64_t first, int count) {
    const Runs& runs = scan_.runs;
    for (int i = 0; i < lanes; ++i) {
      // A lane without a tile is at its end from the start.
      const Cubic tile =
          i < count ? Cubic::about(scan_.polynomial, scan_.middle_of(first + i)) : Cubic{};
      tiles_.set(i, tile);
      walks_.set(
          i, i < count ? TileWalk::from(tile, scan_.first_block(), runs.longest) : walks_.get(0));
      ends_[i] = i < count ? scan_.end_block(first + i) : scan_.first_block();
    }
    do {
      if (!test_runs()) continue;
      for (int i = 0; i < count; ++i) {
        const std::int32_t block = walks_.start[i];
        if (open_[i] == 0 || walks_.length[i] > 1) continue;
        try_blocks(tiles_.get(i), scan_.middle_of(first + i), block, block + 1);
        walks_.set(i, TileWalk::from(tiles_.get(i), block, 1));
        open_[i] = 0;
      }
    } while (step() && !is_flooded());
  }

  /// Marks the runs that are not excluded in `open_`, and tells whether any is a single block.
  bool test_runs() {
    const Runs runs = scan_.runs;
    const auto start = [&](int i) __attribute__((always_inline)) {
      TileWalk walk = walks_.get(i);
      const Crossings crossings = walk.crossings(tiles_.get(i), runs);
      walks_.set(i, walk);
      crossings_.set(i, crossings);
      open_[i] = crossings.are_few() ? 0 : 1;
    };
    // Returns whether the lane has another integer to try.
    const auto try_integer = [&](int i, float step) __attribute__((always_inline)) {
      const Crossings crossings = crossings_.get(i);
      const float integer = crossings.lowest + step;
      open_[i] |= (integer <= crossings.highest ? 1 : 0) & (crossings.misses(integer) ? 0 : 1);
      return (integer + 1 <= crossings.highest ? 1 : 0) & ~open_[i];
    };
#pragma omp simd
    for (int i = 0; i < lanes; ++i) start(i);
    for (int step = 0, more = 1; more != 0; ++step) {
      more = 0;
#pragma omp simd reduction(| : more)
      for (int i = 0; i < lanes; ++i) more |= try_integer(i, static_cast<float>(step));
    }
    int any = 0;
#pragma omp simd reduction(| : any)
    for (int i = 0; i < lanes; ++i) {
      open_[i] &= walks_.start[i] < ends_[i] ? 1 : 0;
      any |= open_[i] & walks_.length[i];
    }
    return any != 0;
  }

  /// Tells whether any lane has more to do. One that has ended stays where it is.
  bool step() {
    const Runs runs = scan_.runs;
    const auto step_lane = [&](int i) __attribute__((always_inline)) {
      TileWalk walk = walks_.get(i);
      walk.step(open_[i] == 0, runs);
      const std::int32_t end = ends_[i];
      walks_.start[i] = walk.start < end ? walk.start : end;
      walks_.length[i] = walk.length;
      return walk.start < end ? 1 : 0;
    };
    int more = 0;
#pragma omp simd reduction(| : more)
    for (int i = 0; i < lanes; ++i) more |= step_lane(i);
    return more != 0;
  }

  CubicLanes tiles_;
  WalkLanes walks_;
  CrossingsLanes crossings_;
  Column<std::int32_t> ends_;
  Column<std::int32_t> open_;
  const Scan& scan_;
  std::uint64_t number_;
  std::vector<std::uint64_t>& hits_;
};

void scan_tiles(const Scan& scan, std::uint64_t number, std::vector<std::uint64_t>& hits) {
  TileScanner(scan, number, hits).run();
}

}  // namespace fpmath::inline hard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline hard {

HWY_EXPORT(scan_tiles);

Hits scan_on_cpu(std::span<const Scan> scans) {
  std::vector<std::uint64_t> hits;
  for (std::size_t n = 0; n < scans.size(); ++n)
    HWY_DYNAMIC_DISPATCH(scan_tiles)(scans[n], n * Scan::most_inputs, hits);
  if (hits.size() > Scan::most_hits) return std::nullopt;
  return hits;
}

}  // namespace fpmath::inline hard
#endif
