#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

const BrokenRule* find_rule(const Conformity& row, const BrokenRule& wanted) {
  const auto found = std::ranges::find_if(row.findings, [&](const BrokenRule& one) {
    return one.rule == wanted.rule && one.required == wanted.required;
  });
  return found != row.findings.end() ? &*found : nullptr;
}

/// Those of `all` that `others` lacks.
std::vector<std::string> lacked_by(std::vector<std::string> all,
                                   const std::vector<std::string>& others) {
  std::erase_if(all, [&](const std::string& one) { return std::ranges::count(others, one) > 0; });
  return all;
}

/// What only the old run checked. A file that does not tell is known to have more by its calls.
std::vector<std::string> dropped_checks(const Conformity& before, const Conformity& after) {
  if (!after.not_checked || (!before.not_checked && after.calls >= before.calls)) return {};
  return lacked_by(*after.not_checked, before.not_checked.value_or(std::vector<std::string>{}));
}

}  // namespace

Differences differences(const Conformity& before, const Conformity& after, const CompareOptions&) {
  // What C leaves open decides nothing, unless a run was strict. Every run records it.
  const auto rule_difference = [&](Change change, const BrokenRule& rule, const std::string& what) {
    return Difference{
        rule.required || before.strict || after.strict ? change : Change::same,
        fmt::format("{}{} {}", rule.rule, rule.required ? "" : " (left open by C)", what),
        rule.input, rule.again};
  };
  Differences found;
  const bool finished = !before.partial && !after.partial;
  if (!finished) {
    found.push_back({before.partial ? Change::inconclusive : Change::missing,
                     fmt::format("the {} run is partial", before.partial ? "old" : "new")});
  }
  const std::vector<std::string> dropped = dropped_checks(before, after);
  if (!dropped.empty()) {
    found.push_back(
        {Change::missing, fmt::format("no longer checked: {}", fmt::join(dropped, ", "))});
  }
  if (before.errno_checked && !after.errno_checked)
    found.push_back({Change::suspect, "errno is no longer checked"});
  for (const BrokenRule& now : after.findings) {
    const BrokenRule* then = find_rule(before, now);
    if (then == nullptr) {
      found.push_back(rule_difference(before.partial ? Change::inconclusive : Change::worse, now,
                                      "is now broken: " + now.detail));
    } else if (const auto modes = lacked_by(now.roundings, then->roundings);
               finished && before.calls == after.calls && !then->roundings.empty() &&
               !modes.empty()) {
      found.push_back(rule_difference(
          Change::worse, now, fmt::format("is now also broken in: {}", fmt::join(modes, ", "))));
    } else if (finished && then->count != now.count) {
      const Change trend = now.count > then->count ? Change::worse : Change::better;
      found.push_back(
          rule_difference(before.calls == after.calls ? trend : Change::inconclusive, now,
                          fmt::format("is broken in {} of {} -> {} of {} calls",
                                      with_commas(then->count), with_commas(before.calls),
                                      with_commas(now.count), with_commas(after.calls))));
    } else if (finished && before.calls == after.calls && then->input != now.input) {
      found.push_back(rule_difference(Change::suspect, now, "is broken as often, but elsewhere"));
    }
  }
  for (const BrokenRule& then : before.findings) {
    if (after.partial || !dropped.empty() || find_rule(after, then) != nullptr) continue;
    found.push_back(rule_difference(Change::better, then, "is no longer broken"));
  }
  return found;
}

}  // namespace fpmath::report
