#include "fpmath/utils/diff/change_tally.h"

#include <algorithm>
#include <cstring>

#include "fpmath/utils/support/packing.h"

namespace fpmath::diff {
namespace {

bool are_close(const Stretch& a, const Stretch& b, int gap_bits) {
  const Stretch gap{std::min(a.last, b.last), std::max(a.first, b.first)};
  return gap.last <= gap.first || gap_bits >= 128 || gap.width() <= UInt128{1} << gap_bits;
}

void widen(ChangedInterval& interval, const Bounds& bounds, const Change& example) {
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    interval.bounds[k].first = std::min(interval.bounds[k].first, bounds[k].first);
    interval.bounds[k].last = std::max(interval.bounds[k].last, bounds[k].last);
  }
  if (example.is_more_notable_than(interval.example)) interval.example = example;
}

/// Sorts the intervals and joins the close ones, with a gap that leaves few enough. The gap grows
/// in large steps, so that differences which are strewn over a stretch become one interval.
void join_intervals(ChangeTally& tally) {
  std::ranges::sort(tally.intervals, {}, [](const auto& one) { return one.bounds[0]; });
  for (;; tally.gap_bits += 4) {
    std::vector<ChangedInterval> joined;
    for (const ChangedInterval& one : tally.intervals) {
      if (joined.empty() || !are_close(joined.back().bounds[0], one.bounds[0], tally.gap_bits)) {
        joined.push_back(one);
        continue;
      }
      widen(joined.back(), one.bounds, one.example);
      joined.back().counts.merge(one.counts);
    }
    tally.intervals = std::move(joined);
    if (tally.intervals.size() <= ChangeTally::most_intervals) return;
  }
}

void count_in(ChangeTally& tally, const Change& change, std::uint64_t count) {
  Change& example = tally.examples[static_cast<std::size_t>(change.effect)];
  if (tally.counts[change.effect] == 0 || change.is_more_notable_than(example)) example = change;
  tally.counts[change.effect] += count;
}

}  // namespace

void ChangeTally::add(const Change& change, std::uint64_t count, const Bounds& bounds) {
  count_in(*this, change, count);
  if (!intervals.empty() && are_close(intervals.back().bounds[0], bounds[0], gap_bits)) {
    widen(intervals.back(), bounds, change);
  } else {
    if (intervals.size() > most_intervals) join_intervals(*this);
    intervals.push_back({bounds, {}, change});
  }
  intervals.back().counts[change.effect] += count;
}

void ChangeTally::merge(const ChangeTally& other) {
  inputs += other.inputs;
  if (other.intervals.empty()) return;
  for (const Effect effect : all_effects) {
    if (other.counts[effect] > 0) count_in(*this, other.example(effect), other.counts[effect]);
  }
  gap_bits = std::max(gap_bits, other.gap_bits);
  intervals.insert(intervals.end(), other.intervals.begin(), other.intervals.end());
  join_intervals(*this);
}

std::vector<std::uint64_t> to_words(const ChangeTally& tally) {
  if (tally.intervals.empty()) return {tally.inputs};
  const std::string bytes =
      packed(tally.inputs, tally.counts, tally.examples, tally.intervals, tally.gap_bits);
  std::vector<std::uint64_t> words(bytes.size() / sizeof(std::uint64_t) + 1);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void from_words(std::span<const std::uint64_t> words, ChangeTally& tally) {
  tally = {.inputs = words[0]};
  if (words.size() == 1) return;
  std::tie(tally.inputs, tally.counts, tally.examples, tally.intervals, tally.gap_bits) =
      unpacked<std::uint64_t, Counts, decltype(tally.examples), decltype(tally.intervals), int>(
          {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace fpmath::diff
