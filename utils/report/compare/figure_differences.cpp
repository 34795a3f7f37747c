// How the errors of the same inputs differ.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/report/compare/fingerprint.h"
#include "fpmath/utils/subject/wording.h"

namespace fpmath::report {
namespace {

/// A correct result is never a regression, nor a wrong one a gain, though in a directed mode the
/// wrong one may be the nearer, and a flushed one counts as exact.
template <typename Record>
Change maximum_trend(const Record& before, const Record& after) {
  if (after.misrounded > 0 && exceeds(after.max_ulp, before.max_ulp)) return Change::worse;
  return before.misrounded > 0 && exceeds(before.max_ulp, after.max_ulp) ? Change::better
                                                                         : Change::same;
}

/// Empty if the figures name none.
Arguments misrounded_input(const Accuracy& row, const Figures& figures) {
  if (figures.misrounded == 0) return {};
  if (figures.max_ulp > largest_correct_error(row)) return figures.worst_input;
  for (const auto& [kind, example] : figures.examples.entries) {
    if (kind != "flushed") return example.input;
  }
  return figures.worst_result != figures.worst_correct ? figures.worst_input : Arguments{};
}

/// Whether the finite errors add up to more than before. A mended result may add up to 1 ULP if it
/// was a NaN or flushed, which the mean leaves out, or if it is rounded in a directed mode.
bool errors_grew(const Accuracy& row, const Figures& before, const Figures& after) {
  if (!before.mean_ulp || !after.mean_ulp || before.histogram.empty() || after.histogram.empty() ||
      after.misrounded == 0) {
    return false;
  }
  const auto total = [](const Figures& of, double mean) {
    return mean * static_cast<double>(of.inputs - of.histogram.back());
  };
  const auto fall = [](std::uint64_t from, std::uint64_t to) { return from - std::min(from, to); };
  const std::uint64_t mended =
      fall(before.flushed, after.flushed) +
      (row.rounding == "nearest" ? fall(before.histogram.back(), after.histogram.back())
                                 : before.misrounded);
  // Two oracles give means that are well within this of each other.
  const double tolerance = 1e-4 * std::max(*before.mean_ulp, 1.0);
  return total(after, *after.mean_ulp) >
         total(before, *before.mean_ulp + tolerance) + static_cast<double>(mended);
}

Differences total_differences(const Accuracy& row, const Figures& before, const Figures& after) {
  Differences found;
  if (const Change trend = maximum_trend(before, after); trend != Change::same) {
    found.push_back({trend, errors_text(before.max_ulp, after.max_ulp),
                     (trend == Change::worse ? after : before).worst_input});
  }
  for (const auto& [what, then, now, example] : fault_counts(row, before, after)) {
    // Only where there was no such fault does any example show the change.
    if (then != now)
      found.push_back({count_trend(then, now), counts_text(what, then, now),
                       then == 0 ? example : Arguments{}});
  }
  if (errors_grew(row, before, after)) {
    found.push_back({Change::worse,
                     fmt::format("mean error {} -> {} ULP", ulp_text(before.mean_ulp.value_or(0)),
                                 ulp_text(after.mean_ulp.value_or(0)))});
  }
  if (before.flushed != after.flushed)
    found.push_back({Change::same, counts_text("flushed", before.flushed, after.flushed)});
  return found;
}

/// Whether anything stored shows that the wrong results are not the same.
bool has_changed(const Binade& then, const Binade& now) {
  return then.misrounded != now.misrounded || maximum_trend(then, now) != Change::same ||
         (then.fingerprint && now.fingerprint && then.fingerprint != now.fingerprint);
}

using BinadePair = std::pair<Binade, Binade>;

/// The largest error first. A file without binades has its totals as one, with no bounds.
std::vector<BinadePair> changed_binades(const Figures& before, const Figures& after) {
  std::vector<BinadePair> pairs;
  const auto lacks_binades = [](const Figures& of) {
    return of.binades.empty() && of.misrounded > 0;
  };
  if (lacks_binades(before) || lacks_binades(after)) {
    const auto whole = [](const Figures& of) {
      return Binade{{"", "", of.max_ulp, of.worst_input}, of.inputs, of.misrounded, {}};
    };
    pairs.emplace_back(whole(before), whole(after));
  } else {
    std::map<std::string_view, const Binade*> olds;
    for (const Binade& then : before.binades) olds[then.from] = &then;
    for (const Binade& now : after.binades) {
      // A fixed sample stores no binade without a wrong result.
      const auto old = olds.find(now.from);
      pairs.emplace_back(old != olds.end() ? *old->second : Binade{now, now.inputs, 0, {}}, now);
    }
  }
  std::erase_if(pairs,
                [](const BinadePair& pair) { return !has_changed(pair.first, pair.second); });
  std::ranges::stable_sort(pairs, std::greater{},
                           [](const auto& pair) { return pair.second.max_ulp; });
  return pairs;
}

/// The fewest inputs whose results must have changed to move the histogram so.
std::uint64_t fewest_changes(const Figures& before, const Figures& after) {
  std::uint64_t moved = 0;
  for (std::size_t i = 0; i < std::min(before.histogram.size(), after.histogram.size()); ++i)
    moved += after.histogram[i] - std::min(before.histogram[i], after.histogram[i]);
  return moved;
}

/// Lower figures may hide an input that got worse. So a changed binade passes only if it has no
/// wrong result left, or just the worst one that it had.
Difference binade_difference(const Accuracy& row, const Binade& then, const Binade& now,
                             bool may_be_single) {
  const Change by_count = count_trend(then.misrounded, now.misrounded);
  const Change by_error = maximum_trend(then, now);
  const bool worst_is_wrong = now.max_ulp > largest_correct_error(row);
  const bool is_known = now.misrounded == 0 || (now.misrounded == 1 && worst_is_wrong &&
                                                now.worst_input == then.worst_input);
  Difference found{std::min({by_count, by_error, is_known ? Change::same : Change::suspect}), ""};
  std::vector<std::string> parts;
  if (by_error != Change::same) parts.push_back(errors_text(then.max_ulp, now.max_ulp));
  if (by_count != Change::same)
    parts.push_back(counts_text("misrounded", then.misrounded, now.misrounded));
  if (parts.empty()) {
    parts.emplace_back("results changed, with the same count and maximum");
  } else if (found.change == Change::suspect) {
    parts.emplace_back("but those left may be new or larger errors");
  }
  found.text = fmt::format("in {}: {}",
                           now.from.empty() ? row.range : fmt::format("[{}, {}]", now.from, now.to),
                           fmt::join(parts, ", "));
  if (by_error == Change::worse || (then.misrounded == 0 && worst_is_wrong)) {
    found.input = now.worst_input;
  } else if (const auto traced =
                 may_be_single ? changed_input(row.format, then, now) : std::nullopt) {
    found.input = {*traced};
    found.link = Link::traced;
  } else if (worst_is_wrong && !is_known) {
    found.input = now.worst_input;
    found.link = Link::example;
  }
  return found;
}

}  // namespace

std::vector<FaultCount> fault_counts(const Accuracy& row, const Figures& before,
                                     const Figures& after) {
  std::vector<FaultCount> counts{
      {"misrounded", before.misrounded, after.misrounded, misrounded_input(row, after)},
      {"undecided", before.undecided, after.undecided, after.undecided_input}};
  for (const auto& [kind, now] : after.kinds.entries) {
    // A NaN that becomes a mere inaccuracy is no regression.
    if (const std::uint64_t* then = before.kinds.find(kind);
        then != nullptr && kind != "inaccurate")
      counts.push_back({kind, *then, now, after.example_of(kind)});
  }
  if (before.limit == after.limit) {
    const auto& intervals = after.intervals_over_limit;
    counts.push_back({"over the limit", before.over_limit, after.over_limit,
                      intervals.empty() ? Arguments{} : intervals.front().example});
  }
  return counts;
}

Differences figure_differences(const Accuracy& row, const Figures& before, const Figures& after,
                               bool overall) {
  Differences found = total_differences(row, before, after);
  const std::vector<BinadePair> changed = changed_binades(before, after);
  const bool may_be_single =
      fewest_changes(before, after) <= changed.size() && after.worst_input.size() == 1;
  for (const auto& [then, now] : changed) {
    found.push_back(binade_difference(row, then, now, may_be_single));
    if (overall) found.back().change = Change::same;
  }
  return found;
}

}  // namespace fpmath::report
