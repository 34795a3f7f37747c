#include "fpmath/utils/subject/paths/path_map.h"

#include <algorithm>
#include <cstring>

namespace fpmath::inline subject {
namespace {

/// Each choice that is independent of the others doubles the number of paths.
constexpr std::size_t most_paths = 2048;
constexpr std::size_t most_members = 6;

}  // namespace

std::uint64_t PathMap::add(const Point& point, std::span<const std::uint8_t> marks,
                           Random& random) {
  seen_words_.resize(marks.size() / 8);
  std::uint64_t hash = 0;
  std::uint64_t unseen = 0;
  for (std::size_t i = 0; i < seen_words_.size(); ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, &marks[8 * i], sizeof word);
    // Empty words add nothing, so that a path keeps its hash when more code is copied.
    if (word == 0) continue;
    hash += Random(word ^ Random(i).next()).next();
    unseen |= word & ~seen_words_[i];
    seen_words_[i] |= word;
  }
  if (const auto number = find(hash)) {
    std::vector<Point>& members = paths_[*number].members;
    if (members.size() < most_members) {
      members.push_back(point);
    } else if (random.up_to(7) == 0) {
      members[1 + random.up_to(most_members - 2)] = point;
    }
  } else if (unseen != 0 || paths_.size() < most_paths) {
    numbers_.emplace(hash, paths_.size());
    paths_with_.resize(marks.size());
    Known path{{}, {point}};
    for (Mark mark = 0; mark < marks.size(); ++mark) {
      if (marks[mark] == 0) continue;
      if (!has_seen(mark)) seen_.push_back(mark);
      paths_with_[mark].push_back(paths_.size());
      path.marks.push_back(mark);
    }
    paths_.push_back(std::move(path));
  }
  return hash;
}

std::optional<std::size_t> PathMap::find(std::uint64_t hash) const {
  const auto found = numbers_.find(hash);
  return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<Point> PathMap::cover() const {
  std::vector<bool> covered(paths_with_.size());
  const auto gain = [&](std::size_t path) {
    return std::ranges::count_if(paths_[path].marks, [&](Mark mark) { return !covered[mark]; });
  };
  // The rarest marks leave the least choice, and their paths bring many others along.
  std::vector<Mark> marks = seen_;
  std::ranges::stable_sort(marks, {}, [&](Mark mark) { return paths_with_[mark].size(); });
  std::vector<Point> points;
  for (const Mark mark : marks) {
    if (covered[mark]) continue;
    const Known& best = paths_[*std::ranges::max_element(paths_with_[mark], {}, gain)];
    for (const Mark other : best.marks) covered[other] = true;
    points.push_back(best.members.front());
  }
  if (points.empty() && !paths_.empty()) points.push_back(paths_.front().members.front());
  return points;
}

}  // namespace fpmath::inline subject
