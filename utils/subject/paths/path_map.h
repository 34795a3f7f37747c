// The paths that the calls of a watched copy have taken so far, each with a few of its inputs.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>
#include <vector>

#include "fpmath/utils/oracle/types/signature.h"
#include "fpmath/utils/subject/paths/watched_copy.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline subject {

/// An input as ordinals.
using Point = std::array<Ordinal, max_arguments>;

class PathMap {
 public:
  struct Known {
    std::vector<Mark> marks;
    /// The first is the first that was seen. The others change as more are.
    std::vector<Point> members;
  };

  /// Adds the call of `point`, which set `marks`, and gives a hash that stands for its path.
  std::uint64_t add(const Point& point, std::span<const std::uint8_t> marks, Random& random);

  /// The number of the path with this hash. There is none for a path that came after thousands of
  /// others, and had no new mark.
  [[nodiscard]] std::optional<std::size_t> find(std::uint64_t hash) const;
  /// In the order in which they were first seen.
  [[nodiscard]] const std::vector<Known>& paths() const { return paths_; }
  /// The marks that some call has set, in the same order.
  [[nodiscard]] const std::vector<Mark>& seen() const { return seen_; }
  [[nodiscard]] bool has_seen(Mark mark) const {
    return mark < paths_with_.size() && !paths_with_[mark].empty();
  }
  /// A mark that was seen has at least one.
  [[nodiscard]] const std::vector<std::size_t>& paths_with(Mark mark) const {
    return paths_with_[mark];
  }

  /// The first members of a few paths that together have every mark that was seen.
  [[nodiscard]] std::vector<Point> cover() const;

 private:
  std::vector<Known> paths_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::vector<Mark> seen_;
  std::vector<std::vector<std::size_t>> paths_with_;
  /// The marks that were seen, as a call gives them.
  std::vector<std::uint64_t> seen_words_;
};

}  // namespace fpmath::inline subject
