// The result of `fpmath hard`.
#pragma once

#include <vector>

#include "fpmath/utils/hard/window.h"

namespace fpmath::inline hard {

/// A longer list is refused.
inline constexpr double most_hard_cases = 1e7;

/// A run of inputs that are each hard or exact, and some of them with MPFR's figures.
struct Family {
  Progression members;
  std::vector<HardCase> samples{};
  int exact_samples = 0;
};

struct HardList {
  /// Without families: short ones have become cases.
  HardFindings found;
  std::vector<Family> families;
  /// Whether every input with the goal's bits is a case, a member of a family, or exact.
  bool complete;
};

/// Throws `Error` if `count` is past `most_hard_cases`.
void refuse_long_list(const HardGoal& goal, std::size_t count);

/// Joins the families of `found`, and lists or samples each.
[[nodiscard]] HardList list_of(const HardGoal& goal, HardFindings found, bool examined_all);

}  // namespace fpmath::inline hard
