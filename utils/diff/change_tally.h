// The sum of the differences between two subjects, in a bounded space.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "fpmath/utils/diff/change.h"
#include "fpmath/utils/inputs/line.h"

namespace fpmath::diff {

/// A stretch of each argument. Those past the last are [0, 0].
using Bounds = std::array<Stretch, max_arguments>;

/// The differences of each effect.
class Counts {
 public:
  [[nodiscard]] std::uint64_t& operator[](Effect one) { return of_[static_cast<std::size_t>(one)]; }
  [[nodiscard]] std::uint64_t operator[](Effect one) const {
    return of_[static_cast<std::size_t>(one)];
  }
  [[nodiscard]] std::uint64_t total() const { return std::reduce(of_.begin(), of_.end()); }
  void merge(const Counts& other) {
    for (const Effect effect : all_effects) (*this)[effect] += other[effect];
  }

 private:
  std::array<std::uint64_t, all_effects.size()> of_{};
};

/// Differences whose first arguments lie close together. Not every input between them differs.
struct ChangedInterval {
  /// Each end is an argument of some difference.
  Bounds bounds;
  Counts counts;
  /// The most notable.
  Change example;
};

struct ChangeTally {
  static constexpr std::size_t most_intervals = 16;

  /// Adds `count` differences that are like `change`, and have these bounds.
  void add(const Change& change, std::uint64_t count, const Bounds& bounds);
  /// Adds `other`, and leaves the intervals in order.
  void merge(const ChangeTally& other);

  /// The most notable difference with this effect, if `counts` has any.
  [[nodiscard]] const Change& example(Effect effect) const {
    return examples[static_cast<std::size_t>(effect)];
  }

  /// Those that were compared.
  std::uint64_t inputs = 0;
  Counts counts{};
  std::array<Change, all_effects.size()> examples{};
  std::vector<ChangedInterval> intervals{};
  /// First arguments that are at most 2^gap_bits apart share an interval. It grows whenever there
  /// would be too many.
  int gap_bits = 0;
};

/// For the scheduler.
[[nodiscard]] std::vector<std::uint64_t> to_words(const ChangeTally& tally);
void from_words(std::span<const std::uint64_t> words, ChangeTally& tally);

}  // namespace fpmath::diff
