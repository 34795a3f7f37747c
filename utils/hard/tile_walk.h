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
};

struct TileWalk {
  Multipliers multipliers;
  /// `Parabola::slope_low` of the run that the multipliers were made for.
  double slope_low;
  /// The run in hand, in blocks from the tile's middle. Its start is a multiple of its length.
  std::int32_t start;
  std::int32_t length;

  /// A walk from the block `start` on. Finding its multipliers costs as much as several runs.
  [[nodiscard]] static FPMATH_LANE TileWalk from(const Cubic& tile, std::int32_t start,
                                                 std::int32_t length) {
    const Parabola parabola = parabola_of(tile, start, length);
    TileWalk walk{Multipliers::of(centred(parabola.slope_high + parabola.slope_low)),
                  parabola.slope_low, start, length};
    // Each call adds about 6 bits to the multipliers, which end near the run's length.
    for (std::int32_t rest = length * block_inputs; rest > 0; rest >>= 6)
      walk.multipliers.reduce(weight_for(parabola));
    return walk;
  }

  /// The crossings of the run in hand. The multipliers are moved on to that run.
  [[nodiscard]] FPMATH_LANE Crossings crossings(const Cubic& tile, const Runs& runs) {
    const Parabola parabola = parabola_of(tile, start, length);
    multipliers.add_to_slope(parabola.slope_low - slope_low);
    slope_low = parabola.slope_low;
    multipliers.reduce(weight_for(parabola));
    return Crossings::of(parabola.times(multipliers.first, runs.band),
                         parabola.times(multipliers.second, runs.band));
  }

  /// Goes past the run in hand if it is settled, and otherwise to its first half.
  FPMATH_LANE void step(bool is_settled, const Runs& runs) {
    const std::int32_t next = start + length;
    const bool grows = (next & length) == 0 && length < runs.longest;
    start = is_settled ? next : start;
    length = is_settled ? (grows ? 2 * length : length) : length >> 1;
  }

 private:
  [[nodiscard]] static FPMATH_LANE Parabola parabola_of(const Cubic& tile, std::int32_t start,
                                                        std::int32_t length) {
    constexpr float half_block = block_inputs / 2.0F;
    return Parabola::of(tile, static_cast<double>(2 * start + length) * half_block,
                        static_cast<float>(length) * half_block);
  }

  /// An arc's slope is miss * H and its bend is q times the parabola's, and the first adds about
  /// twice as much to the arc's height. Where there is hardly any bend, a floor keeps q near H.
  [[nodiscard]] static FPMATH_LANE double weight_for(const Parabola& parabola) {
    const float bending = 0.55F * __builtin_fabsf(parabola.bend) * parabola.half;
    const float root =
        parabola.half * parabola.half * inverse(bending > 0x1p-4F ? bending : 0x1p-4F);
    return root * root;
  }
};

}  // namespace fpmath::inline hard::scanning
