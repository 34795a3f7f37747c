// The subjects of the function and audit rows.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "fpmath/utils/audit/plan.h"

namespace fpmath {

/// A subject crashed or hung in a row. The message names it, and the input.
struct SubjectCrash : std::runtime_error {
  using std::runtime_error::runtime_error;
  SubjectCrash(const Subject& subject, const SubjectFailure& failure)
      : std::runtime_error(subject.operation().call(failure.input) + " of " +
                           subject.info().library + ' ' + failure.what()) {}
};

/// The entries of a plan for one function: one for each library.
using Rivals = std::vector<const PlannedAudit*>;

[[nodiscard]] inline std::vector<Rivals> rivals_in(const Plan& plan) {
  std::vector<Rivals> groups;
  for (const PlannedAudit& planned : plan.audits) {
    const auto group = std::ranges::find_if(groups, [&](const Rivals& rivals) {
      return rivals.front()->trial.operation() == planned.trial.operation();
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&planned);
  }
  return groups;
}

}  // namespace fpmath
