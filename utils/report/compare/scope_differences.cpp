// What the old audit checked, and the new one did not.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "fpmath/utils/report/compare/audit_differences.h"

namespace fpmath::report {
namespace {

/// Whether each result that meets `now` meets `then`. A result must meet one of a limit's bounds.
bool is_as_tight(const StoredLimit& then, const StoredLimit& now) {
  const bool everywhere = now.inside.empty() && now.outside.empty();
  if (!everywhere && std::tie(now.inside, now.outside) != std::tie(then.inside, then.outside))
    return false;
  if (now.correctly_rounded || then.correctly_rounded) return now.correctly_rounded;
  const auto within = [](std::optional<double> old_bound, std::optional<double> new_bound) {
    return !new_bound || (old_bound && *new_bound <= *old_bound);
  };
  const auto in_ulps = [](const StoredLimit& limit) {
    return std::isinf(limit.max_ulp) ? std::nullopt : std::optional(limit.max_ulp);
  };
  return now.ulp == then.ulp && within(in_ulps(then), in_ulps(now)) &&
         within(then.max_abs, now.max_abs) && within(then.max_rel, now.max_rel);
}

void add_flag_scope(const Accuracy& before, const Accuracy& after, Differences& found) {
  if (!after.wrong_flags) {
    found.push_back({Change::missing, "flags and errno are no longer checked"});
  } else if (before.strict != after.strict) {
    found.push_back(
        {before.strict ? Change::missing : Change::inconclusive,
         fmt::format("only the {} run judged flags with --strict", before.strict ? "old" : "new")});
  } else if (after.errno_ignored && !before.errno_ignored) {
    found.push_back({Change::missing, "errno is no longer checked"});
  } else if (before.errno_required && !after.errno_required) {
    found.push_back({Change::suspect, "errno is no longer set, or no longer checked"});
  }
}

}  // namespace

Differences scope_differences(const Accuracy& before, const Accuracy& after) {
  Differences found;
  if (before.wrong_flags) add_flag_scope(before, after, found);
  if (!before.shape.empty() && after.shape.empty())
    found.push_back({Change::missing, "the shape is no longer checked"});
  // Rows that both have bounds are alike only if they exclude the same inputs.
  if (before.bounds != after.bounds && after.bounds.find(", except where ") != std::string::npos)
    found.push_back({Change::missing, "the new run has only " + after.bounds});
  if (before.limit && !(after.limit && is_as_tight(*before.limit, *after.limit))) {
    found.push_back({Change::inconclusive,
                     after.limit ? "the limit was loosened" : "the limit is no longer checked"});
  }
  return found;
}

}  // namespace fpmath::report
