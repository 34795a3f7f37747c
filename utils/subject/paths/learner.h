// Finds the paths of a watched copy, and the inputs of each that are worth judging.
#pragma once

#include <functional>
#include <span>

#include "fpmath/utils/subject/paths/paths.h"
#include "fpmath/utils/subject/paths/watched_copy.h"

namespace fpmath::inline subject {

struct WatchedFunction {
  WatchedCopy& copy;
  std::span<const Type> arguments;
  /// Calls the copy's entry.
  std::function<void(const Input&)> call;
  /// If set, whether an input must not be called.
  std::function<bool(const Input&)> is_excluded{};
};

/// It leaves out the lines.
[[nodiscard]] Paths learn_paths(const WatchedFunction& function, const PathRequest& request);

}  // namespace fpmath::inline subject
