// Finds the path through a function's code on which its calls take longest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fpmath/benchmarks/arguments.h"

namespace fpmath {

struct SlowestPath {
  /// Why the code could not be watched. If it is set, nothing else is.
  std::string obstacle{};
  /// Some that take the path.
  std::vector<Input> inputs{};
  /// Of the workload's sample.
  double share = 0;
  /// The number of paths that were timed.
  std::size_t paths = 0;
};

/// Why the subject's code cannot be watched; empty if it can. It makes no call.
[[nodiscard]] std::string obstacle_to_watching(const Subject& subject);

/// Among the paths of `sample`, which was drawn from `workload`, and those that are learned within
/// its ranges. `time` gives the seconds of a batch, and may throw.
[[nodiscard]] SlowestPath slowest_path(const Subject& subject, const Workload& workload, Mode mode,
                                       const Batch& sample,
                                       const std::function<double(const Batch&)>& time);

}  // namespace fpmath
