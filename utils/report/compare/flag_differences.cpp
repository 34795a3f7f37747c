// How the wrong flags and errno of the same inputs differ.
#include <fmt/format.h>

#include "fpmath/utils/report/compare/differences.h"

namespace fpmath::report {
namespace {

/// The first interval of `now` whose inputs are not those of an interval of `then`, or null.
const SignalInterval* new_interval(const WrongSignals& then, const WrongSignals& now) {
  for (const SignalInterval& one : now.intervals) {
    const auto is_the_same = [&](const SignalInterval& old) {
      // The reports of earlier releases have no digests.
      return old.from == one.from && old.to == one.to && old.count == one.count &&
             (old.digest.empty() || one.digest.empty() || old.digest == one.digest);
    };
    if (std::ranges::none_of(then.intervals, is_the_same)) return &one;
  }
  return nullptr;
}

}  // namespace

Differences flag_differences(const std::vector<WrongSignals>& before,
                             const std::vector<WrongSignals>& after, bool overall) {
  Differences found;
  for (const WrongSignals& now : after) {
    const auto then = std::ranges::find(before, now.rule, &WrongSignals::rule);
    if (then == before.end()) {
      found.push_back({Change::worse, counts_text(now.rule, 0, now.count), now.input});
      continue;
    }
    Difference one{count_trend(then->count, now.count),
                   counts_text(now.rule, then->count, now.count), now.input, "", Link::example};
    if (const SignalInterval* moved = new_interval(*then, now)) {
      one.text += fmt::format(", and not at the same inputs in [{}, {}]", moved->from, moved->to);
      if (!overall) one.change = std::min(one.change, Change::suspect);
      if (one.input.size() == 1) one.input = {moved->from};
    } else if (one.change == Change::same) {
      continue;
    }
    found.push_back(std::move(one));
  }
  for (const WrongSignals& then : before) {
    if (std::ranges::count(after, then.rule, &WrongSignals::rule) == 0)
      found.push_back({Change::better, counts_text(then.rule, then.count, 0), then.input});
  }
  return found;
}

}  // namespace fpmath::report
