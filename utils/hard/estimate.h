#pragma once

#include <vector>

#include "fpmath/utils/hard/window.h"

namespace fpmath::inline hard {

/// What examining every input would come to, from a sample of pieces.
struct HardSearchEstimate {
  double nominal_seconds = 0;
  double scanning_seconds = 0;
  double cases = 0;

  /// On `cores`, which leave the scanning to `devices` GPUs if there are any.
  [[nodiscard]] double seconds(int cores, int devices) const;
};

/// It looks at up to `most_strata`, and takes the others to be like them.
[[nodiscard]] HardSearchEstimate estimate_hard_search(const HardGoal& goal,
                                                      const std::vector<Stretch>& strata,
                                                      std::size_t most_strata);

}  // namespace fpmath::inline hard
