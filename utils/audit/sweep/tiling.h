// Cuts a grid into tiles. They come one from another, since there may be too many to list.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath::inline audit {

/// The tiles go by the first argument's encodings, and then by the combinations of the others.
class Tiling {
 public:
  /// A tile has at most `size` inputs, and keeps to one binade of the first argument.
  Tiling(const Subject& subject, std::span<const Range> ranges, std::uint64_t size);

  [[nodiscard]] Tile front() const { return at(runs_.front().first, 0, size_); }
  [[nodiscard]] std::optional<Tile> after(const Tile& tile) const;
  /// At most `size` inputs from this one on. `first` is in the first argument's range.
  [[nodiscard]] Tile at(Encoding first, std::uint64_t first_combination, std::uint64_t size) const;

 private:
  /// Encodings of the first argument, within one binade.
  struct Encodings {
    Encoding first;
    Encoding last;
  };

  /// The one that holds `x`, or else the next.
  [[nodiscard]] std::vector<Encodings>::const_iterator run_from(Encoding x) const;

  std::vector<Encodings> runs_;
  std::uint64_t size_;
  std::uint64_t combinations_;
  /// A tile has at least this many combinations.
  std::uint64_t mixed_;
};

}  // namespace fpmath::inline audit
