// Matches the functions of an old library with those of a new one.
#pragma once

#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/diff/diff.h"

namespace fpmath::diff {

/// A function that only one of the libraries has.
struct Unmatched {
  std::string function;
  std::string library;
  /// Whether that is the old one.
  bool vanished;

  friend bool operator==(const Unmatched&, const Unmatched&) = default;
};

struct DiffPlan {
  /// It owns the subjects of the pairs.
  Plan plan;
  std::vector<Pair> pairs{};
  std::vector<Unmatched> unmatched{};
};

/// `selections` are of the same functions, in the libraries that the user named as `specs`. A
/// variant that `all` brought in is matched with the same variant. Throws `Error` as `plan_audits`
/// does, and if the libraries have no function in common.
[[nodiscard]] DiffPlan plan_diffs(Both<Selection> selections, const Both<std::string>& specs,
                                  const AuditOptions& options);

}  // namespace fpmath::diff
