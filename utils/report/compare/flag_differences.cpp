#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "fpmath/utils/report/compare/audit_differences.h"

namespace fpmath::report {
namespace {

using WrongSignalsList = std::vector<WrongSignals>;

const WrongSignals* same_rule_in(const WrongSignalsList& findings, const WrongSignals& wanted) {
  const auto found = std::ranges::find(findings, wanted.rule, &WrongSignals::rule);
  return found != findings.end() ? &*found : nullptr;
}

long double bound_value(const std::string& text) {
  return text.find("nan") != std::string::npos ? NAN : std::strtold(text.c_str(), nullptr);
}

/// An interval that reaches the NaNs has no bound on that side.
bool may_hold(const SignalInterval& interval, long double x) {
  const long double from = bound_value(interval.from);
  const long double to = bound_value(interval.to);
  if (std::isnan(x)) return std::isnan(from) || std::isnan(to);
  return !(std::isnan(from) && std::isnan(to)) && !(x < from) && !(x > to);
}

/// The first argument of a call that breaks the rule now, outside all the old intervals.
std::optional<std::string> new_place(const WrongSignals& then, const WrongSignals& now) {
  if (then.intervals.empty() || then.intervals == now.intervals) return std::nullopt;
  for (const SignalInterval& interval : now.intervals) {
    for (const std::string& end : {interval.from, interval.to}) {
      const long double x = bound_value(end);
      if (std::ranges::none_of(then.intervals, [x](const auto& old) { return may_hold(old, x); }))
        return end;
    }
  }
  return std::nullopt;
}

Difference signal_difference(Change change, std::string text, const WrongSignals* then,
                             const WrongSignals& now) {
  const bool moved = then == nullptr || then->input != now.input;
  return {change, std::move(text), now.input, now.again, moved ? Link::recorded : Link::example};
}

Differences on_same_inputs(const WrongSignalsList& before, const WrongSignalsList& after) {
  Differences found;
  for (const WrongSignals& now : after) {
    const WrongSignals* then = same_rule_in(before, now);
    const auto add = [&](Change change, std::string text) {
      found.push_back(signal_difference(change, std::move(text), then, now));
    };
    const std::string counts = counts_text(now.rule, then != nullptr ? then->count : 0, now.count);
    if (then == nullptr || now.count > then->count) {
      add(Change::worse, counts);
    } else if (now.count == then->count) {
      if (then->intervals != now.intervals)
        add(Change::suspect, now.rule + " is broken as often, but elsewhere");
    } else if (const auto place = new_place(*then, now)) {
      add(Change::worse, fmt::format("{}, but now also where x is {}", counts, *place));
    } else {
      add(Change::better, counts);
    }
  }
  for (const WrongSignals& then : before) {
    if (same_rule_in(after, then) == nullptr)
      found.push_back({Change::better, counts_text(then.rule, then.count, 0), then.input});
  }
  return found;
}

/// Adds the differences on the fixed samples. False if the two share none with flags.
bool add_fixed_samples(const Accuracy& before, const Accuracy& after, Differences& found) {
  bool shared = false;
  for (const FixedSample& now : after.fixed_samples) {
    const FixedSample* then = same_sample_in(before, now);
    if (then == nullptr || !then->flag_findings || !now.flag_findings) continue;
    shared = true;
    for (Difference& one : on_same_inputs(*then->flag_findings, *now.flag_findings))
      found.push_back(within_sample(now, std::move(one)));
  }
  return shared;
}

/// The old run may just have missed what the new one found.
void add_other_inputs(const Accuracy& before, const Accuracy& after, bool share_samples,
                      Differences& found) {
  const bool same_code = found.empty() && after.has_code_of(before);
  for (const WrongSignals& now : after.flag_findings) {
    const WrongSignals* then = same_rule_in(before.flag_findings, now);
    const auto add = [&](Change change, std::string text) {
      found.push_back(signal_difference(change, std::move(text), then, now));
    };
    if (then == nullptr) {
      add(same_code ? Change::inconclusive : Change::suspect, counts_text(now.rule, 0, now.count));
      continue;
    }
    if (same_code) continue;
    const std::string counts = counts_text(now.rule, then->count, now.count) + " on other inputs";
    if (share_grew_clearly(then->count, before, now.count, after)) {
      add(Change::suspect, counts);
    } else if (!share_samples) {
      add(Change::inconclusive, counts);
    } else if (now.intervals.size() > then->intervals.size()) {
      add(Change::inconclusive, counts + ", in more intervals");
    }
  }
}

}  // namespace

Differences flag_differences(const Accuracy& before, const Accuracy& after) {
  if (!before.wrong_flags || !after.wrong_flags || before.strict != after.strict) return {};
  Differences found;
  const bool finished = !before.partial && !after.partial;
  const bool share_samples = finished && add_fixed_samples(before, after, found);
  if (finished && before.inputs == after.inputs && before.seed == after.seed &&
      before.bounds == after.bounds && before.rejudged.size() == after.rejudged.size()) {
    Differences totals = on_same_inputs(before.flag_findings, after.flag_findings);
    found.insert(found.begin(), totals.begin(), totals.end());
  } else {
    add_other_inputs(before, after, share_samples, found);
  }
  return found;
}

}  // namespace fpmath::report
