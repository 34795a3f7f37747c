#include "fpmath/utils/hard/estimate.h"

#include <algorithm>

#include "fpmath/utils/support/random.h"

namespace fpmath::inline hard {

double HardSearchEstimate::seconds(int cores, int devices) const {
  // How many cores a GPU stands for.
  constexpr double device_cores = 1000;
  if (devices == 0) return nominal_seconds / cores;
  return (nominal_seconds - scanning_seconds) / cores + scanning_seconds / (devices * device_cores);
}

HardSearchEstimate estimate_hard_search(const HardGoal& goal, const std::vector<Stretch>& strata,
                                        std::size_t most_strata) {
  const std::size_t skip = strata.size() / most_strata + 1;
  const std::size_t looks = std::max<std::size_t>(1, 32 / std::max<std::size_t>(1, strata.size()));
  Random random(1);
  HardSearchEstimate sum;
  for (std::size_t i = 0; i < strata.size(); i += skip) {
    const double weight = (static_cast<double>(strata[i].width()) + 1) * static_cast<double>(skip) /
                          static_cast<double>(looks);
    for (std::size_t look = 0; look < looks; ++look) {
      // From the first half, so that the piece is not cut short by the end.
      const Ordinal start = strata[i].at(random.wide_up_to(strata[i].width() / 2));
      const Outlook each = outlook(goal, {strata[i], start, 1});
      sum.nominal_seconds += weight * each.nominal_seconds;
      sum.scanning_seconds += weight * each.scanning_seconds;
      sum.cases += weight * each.cases;
    }
  }
  return sum;
}

}  // namespace fpmath::inline hard
