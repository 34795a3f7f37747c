#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

namespace fpmath::inline support {

/// Appends `one`, unless `all` has it already.
template <typename T>
void add_once(std::vector<T>& all, const std::type_identity_t<T>& one) {
  if (std::ranges::count(all, one) == 0) all.push_back(one);
}

}  // namespace fpmath::inline support
