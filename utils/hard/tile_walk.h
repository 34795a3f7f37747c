// What a GPU's thread or a vector's lane does: it goes through a tile from one run to the next.
// A run that `parabola_test.h` does not exclude is tried again at half the length, and the runs
// after it grow back. So all lanes take the same steps, though at different lengths.
#pragma once

#include <cstdint>

#include "fpmath/utils/hard/multipliers.h"
#include "fpmath/utils/hard/parabola_test.h"

namespace fpmath::inline hard::scanning {

/// Places and lengths in a tile are counted in *blocks* of this many inputs. A block is the
/// shortest run: if it is not excluded, each of its inputs is tried alone.
inline constexpr int block_bits = 4;
inline constexpr int block_inputs = 1 << block_bits;

/// What all tiles of a scan have in common.
struct Runs {
  /// In blocks, a power of two. With 0, every input is tried alone.
  std::int32_t longest;
  /// At an input that must be found, the tile's cubic and the parabola of any run are nearer than
  /// this to an integer. It has room for being rounded, and for a rounded product.
  float band;
  /// The `weight` of `Multipliers::reduce`, over H^4.
  float weight;
};

struct TileWalk {
  Multipliers multipliers;
  /// `Parabola::slope_low` of the run that the multipliers were made for.
  double slope_low;
  /// The run in hand, in blocks from the tile's middle. Its start is a multiple of its length.
  std::int32_t start;
  std::int32_t length;

  /// From the block `start` on. It calls for multipliers anew, which takes several runs' time.
  [[nodiscard]] static FPMATH_LANE TileWalk from(const Cubic& tile, const Runs& runs,
                                                 std::int32_t start, std::int32_t length) {
    const double slope_low = tile.slope_low_at(static_cast<double>(start) * block_inputs);
    TileWalk walk{Multipliers::of(centred(tile.slope_high + slope_low)), slope_low, start, length};
    // Each call adds about 6 bits to the multipliers, which end near the run's length.
    for (std::int32_t rest = length * block_inputs; rest > 0; rest >>= 6)
      walk.multipliers.reduce(walk.weight(runs));
    return walk;
  }

  /// Those of the run in hand.
  [[nodiscard]] FPMATH_LANE Crossings crossings(const Cubic& tile, const Runs& runs) {
    const double middle = static_cast<double>(2 * start + length) * (block_inputs / 2.0);
    const Parabola parabola = Parabola::of(tile, middle, half());
    multipliers.add_to_slope(parabola.slope_low - slope_low);
    slope_low = parabola.slope_low;
    multipliers.reduce(weight(runs));
    return Crossings::of(parabola.times(multipliers.first.q, runs.band),
                         parabola.times(multipliers.second.q, runs.band));
  }

  /// Goes past the run in hand if it is settled, and otherwise to its first half.
  FPMATH_LANE void step(bool is_settled, const Runs& runs) {
    const std::int32_t next = start + length;
    const bool grows = (next & length) == 0 && length < runs.longest;
    start = is_settled ? next : start;
    length = is_settled ? (grows ? 2 * length : length) : length >> 1;
  }

 private:
  [[nodiscard]] FPMATH_LANE float half() const {
    return static_cast<float>(length) * (block_inputs / 2.0F);
  }
  [[nodiscard]] FPMATH_LANE double weight(const Runs& runs) const {
    const float square = half() * half();
    return square * square * runs.weight;
  }
};

}  // namespace fpmath::inline hard::scanning
