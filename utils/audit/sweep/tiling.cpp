#include "fpmath/utils/audit/sweep/tiling.h"

#include <algorithm>

namespace fpmath::inline audit {

Tiling::Tiling(const Subject& subject, std::span<const Range> ranges, std::uint64_t size)
    : size_(size),
      combinations_(static_cast<std::uint64_t>(size_of(ranges.subspan(1)))),
      mixed_(std::min<std::uint64_t>(combinations_mixed(subject), combinations_)) {
  const NumberLine line(subject.operation().argument_type());
  // Integers have no binades, but their runs are as long as those of a format with 31 bits.
  const Encoding in_binade =
      (line.type().is_integer() ? Encoding{1} << 31 : line.info().min_normal()) - 1;
  for (const Stretch& stretch : ranges[0].stretches) {
    for (const Stretch side : {Stretch{stretch.first, std::min<Ordinal>(stretch.last, -1)},
                               Stretch{std::max<Ordinal>(stretch.first, 0), stretch.last}}) {
      if (side.first > side.last) continue;
      Encoding first = std::min(line.encoding(side.first), line.encoding(side.last));
      for (Encoding left = side.width() + 1; left > 0;) {
        const Encoding count = std::min(left, (first | in_binade) - first + 1);
        runs_.push_back({first, first + (count - 1)});
        first += count;
        left -= count;
      }
    }
  }
  std::ranges::sort(runs_, {}, &Encodings::first);
}

std::vector<Tiling::Encodings>::const_iterator Tiling::run_from(Encoding x) const {
  return std::ranges::lower_bound(runs_, x, {}, &Encodings::last);
}

Tile Tiling::at(Encoding first, std::uint64_t first_combination, std::uint64_t size) const {
  const auto count = static_cast<std::uint64_t>(
      std::min<Encoding>(run_from(first)->last - first + 1, size / mixed_));
  return {first, count, first_combination,
          std::min(size / count, combinations_ - first_combination)};
}

std::optional<Tile> Tiling::after(const Tile& tile) const {
  const std::uint64_t combination = tile.first_combination + tile.combinations;
  if (combination < combinations_) return at(tile.first, combination, size_);
  if (tile.last() == runs_.back().last) return std::nullopt;
  const Encoding next = tile.last() + 1;
  return at(std::max(next, run_from(next)->first), 0, size_);
}

}  // namespace fpmath::inline audit
