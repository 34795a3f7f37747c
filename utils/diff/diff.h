// A diff: where two subjects give other results on the same inputs, and which is nearer the truth.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/diff/change_tally.h"

namespace fpmath::diff {

/// Two subjects of one operation, and the inputs to give them.
struct Pair {
  /// Their modes and their exclusions are the same.
  Both<const Trial*> trials;
  /// A search that has no `count` and is not `wanted` does a fixed amount of work.
  AuditRequest request;
  /// Whether all NaNs count as the same result.
  bool any_nan = false;

  [[nodiscard]] const Operation& operation() const { return trials[0]->operation(); }
  [[nodiscard]] const std::vector<Mode>& modes() const { return trials[0]->modes; }
  /// Flags belong to a call's first result, and C says nothing of them where subnormals are
  /// flushed.
  [[nodiscard]] bool compares_flags(Mode mode = {}) const {
    return request.flags.judged && operation().result_index() == 0 &&
           mode.denormals == Denormals::ieee;
  }
};

/// One range or list, in one mode.
struct DiffRow {
  std::string name;
  std::string bounds;
  Method method;
  Mode mode;
  /// The run stopped before all its inputs were compared.
  bool partial;
  ChangeTally tally;
};

struct Diff {
  Operation operation;
  Both<SubjectInfo> subjects;
  std::vector<DiffRow> rows{};
  /// Its text names the call and the subject.
  std::optional<SubjectFailure> failure{};
  Both<SideEffects> side_effects{};
  bool interrupted = false;

  // What it cost. The time in calls is summed over this process's threads.
  double seconds = 0;
  double seconds_in_calls = 0;
};

/// Only the results that differ are judged. The rows do not depend on the workers, unless a search
/// has a time budget. Throws `Error` if the exclusion leaves no input.
[[nodiscard]] Diff run_diff(const Pair& pair, const Workers& workers);

}  // namespace fpmath::diff
