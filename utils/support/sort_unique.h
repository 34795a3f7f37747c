#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace fpmath::inline support {

/// Sorts by `key`, and keeps one of each run of equal elements.
template <typename T, typename Key = std::identity>
void sort_unique(std::vector<T>& all, Key key = {}) {
  std::ranges::sort(all, {}, key);
  all.erase(std::unique(all.begin(), all.end()), all.end());
}

}  // namespace fpmath::inline support
