#include "fpmath/utils/audit/sweep/running_total.h"

#include "fpmath/utils/audit/stored.h"

namespace fpmath::inline audit {
namespace {

/// Up to this many parts, those that break the limit are kept apart from those that do not.
constexpr std::size_t most_separate_parts = 256;
/// The words of a part's item that come before its tally.
constexpr std::size_t part_words = 5;

std::uint64_t low_word(Encoding x) { return static_cast<std::uint64_t>(x); }
std::uint64_t high_word(Encoding x) { return static_cast<std::uint64_t>(x >> 64); }
Encoding encoding_at(const Words& words, std::size_t place) {
  return Encoding{words.at(place + 1)} << 64 | words.at(place);
}

}  // namespace

void RunningTotal::add(const Tile& tile, std::span<const Tally> tallies) {
  latest_ = tile;
  for (std::size_t mode = 0; mode < parts_.size(); ++mode) {
    std::vector<Subtotal>& parts = parts_[mode];
    const Tally& tally = tallies[mode];
    const auto joins = [&](const Subtotal& part) {
      const bool is_alike = (part.tally.breaches.count > 0) == (tally.breaches.count > 0);
      return part.first >> shift_ == tile.first >> shift_ &&
             (is_alike || tile.first_combination > 0 || parts.size() >= most_separate_parts);
    };
    if (parts.empty() || !joins(parts.back())) parts.push_back({tile.first, 0, {}});
    parts.back().last = tile.last();
    parts.back().tally.merge(tally);
  }
}

std::vector<Words> RunningTotal::items() const {
  const Tile tile = latest_.value_or(Tile{});
  std::vector<Words> items{{low_word(tile.first), high_word(tile.first), tile.count,
                            tile.first_combination, tile.combinations}};
  for (std::size_t mode = 0; mode < parts_.size(); ++mode) {
    for (const Subtotal& part : parts_[mode]) {
      Words& item = items.emplace_back(to_words(part.tally));
      item.insert(item.begin(), {mode, low_word(part.first), high_word(part.first),
                                 low_word(part.last), high_word(part.last)});
    }
  }
  return items;
}

void RunningTotal::restore(std::span<const Words> items) {
  const Words& tile = items.front();
  latest_ = Tile{encoding_at(tile, 0), tile.at(2), tile.at(3), tile.at(4)};
  for (const Words& item : items.subspan(1)) {
    Subtotal part{encoding_at(item, 1), encoding_at(item, 3), {}};
    from_words(std::span(item).subspan(part_words), part.tally);
    parts_.at(item[0]).push_back(part);
  }
}

}  // namespace fpmath::inline audit
