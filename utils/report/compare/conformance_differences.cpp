// How two conformance runs differ. A broken rule is known by the inputs that break it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/subject/again.h"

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
  std::vector<std::string> dropped;
  if (after.not_checked && (before.not_checked || after.calls < before.calls))
    dropped = lacked_by(*after.not_checked, before.not_checked.value_or(dropped));
  if (before.errno_checked && !after.errno_checked) dropped.emplace_back("errno");
  return dropped;
}

/// For a rule that both runs break. There is none if they break it at the same inputs.
std::optional<Difference> rule_difference(const BrokenRule& then, const BrokenRule& now) {
  // An earlier release stored no digest, and tried most functions only at the edge cases.
  if (then.digest.empty() || now.digest.empty()
          ? (then.count == now.count || then.count == now.edge_count) && then.input == now.input &&
                lacked_by(now.roundings, then.roundings.empty() ? now.roundings : then.roundings)
                    .empty()
          : then.digest == now.digest) {
    return std::nullopt;
  }
  const std::string counts = counts_text("is broken in calls:", then.count, now.count);
  if (then.cases.empty() || now.cases.empty()) {
    return Difference{now.count > then.count ? Change::worse : Change::suspect,
                      counts + ", which may be other ones", now.input, now.again, Link::example};
  }
  std::map<Arguments, std::vector<std::string>> olds;
  for (const FailingCase& one : then.cases) olds[one.input] = one.roundings;
  for (const FailingCase& one : now.cases) {
    const std::vector<std::string> modes = lacked_by(one.roundings, olds[one.input]);
    if (modes.empty()) continue;
    // The example's command serves only for its own mode, which is the first.
    const bool fits =
        !now.roundings.empty() && std::ranges::count(modes, now.roundings.front()) > 0;
    return Difference{Change::worse, fmt::format("{}, newly in {}", counts, fmt::join(modes, ", ")),
                      one.input, fits ? with_input(now.again, one.input) : ""};
  }
  return Difference{Change::better, counts + ", all of which broke it before"};
}

}  // namespace

Differences differences(const Conformity& before, const Conformity& after, const CompareOptions&) {
  if (after.partial) return {{Change::missing, "the new run is partial"}};
  Differences found;
  if (before.partial) found.push_back({Change::inconclusive, "the old run is partial"});
  const std::vector<std::string> dropped = dropped_checks(before, after);
  if (!dropped.empty()) {
    found.push_back(
        {Change::missing, fmt::format("no longer checked: {}", fmt::join(dropped, ", "))});
  }
  const auto add = [&](const BrokenRule& rule, Difference one) {
    // What C leaves open decides nothing, unless a run was strict. Every run records it.
    if (!rule.required && !before.strict && !after.strict) one.change = Change::same;
    one.text =
        fmt::format("{}{} {}", rule.rule, rule.required ? "" : " (left open by C)", one.text);
    found.push_back(std::move(one));
  };
  for (const BrokenRule& now : after.findings) {
    if (const BrokenRule* then = find_rule(before, now); then == nullptr) {
      add(now, {Change::worse, "is now broken: " + now.detail, now.input, now.again});
    } else if (const auto one = rule_difference(*then, now)) {
      add(now, *one);
    }
  }
  for (const BrokenRule& then : before.findings) {
    if (dropped.empty() && find_rule(after, then) == nullptr)
      add(then, {Change::better, "is no longer broken", then.input, then.again});
  }
  return found;
}

}  // namespace fpmath::report
