// How two audits of the same inputs differ.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fpmath/utils/report/compare/audit_differences.h"
#include "fpmath/utils/report/compare/fingerprint.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::report {
namespace {

/// Two oracles give means that are well within this of each other.
constexpr double mean_tolerance = 1e-4;

Change error_trend(double before, double after) {
  if (exceeds(after, before)) return Change::worse;
  return exceeds(before, after) ? Change::better : Change::same;
}

Change count_trend(std::uint64_t before, std::uint64_t after) {
  if (before == after) return Change::same;
  return after > before ? Change::worse : Change::better;
}

/// A correct result is never a regression, nor a wrong one a gain, though in a directed mode the
/// wrong one may be the nearer, and a flushed one counts as exact.
template <typename Record>
Change maximum_trend(const Record& before, const Record& after) {
  const Change trend = error_trend(before.max_ulp, after.max_ulp);
  return (trend == Change::worse ? after : before).misrounded == 0 ? Change::same : trend;
}

/// A fingerprint is absent where it is zero, and where an earlier release kept none.
bool fingerprints_differ(const Binade& a, const Binade& b) {
  const auto is_known = [](const Binade& one) { return one.fingerprint || one.misrounded == 0; };
  return is_known(a) && is_known(b) && a.sums() != b.sums();
}

class AuditPair {
 public:
  AuditPair(const Accuracy& before, const Accuracy& after) : before_(before), after_(after) {}

  Differences compare(bool parts_decide) && {
    compare_totals();
    const std::size_t totals = found_.size();
    compare_histograms();
    compare_binades();
    for (std::size_t i = totals; !parts_decide && i < found_.size(); ++i)
      found_[i].change = Change::same;
    // An infinite maximum says nothing of the other errors, so their mean stands in for it.
    if (!found_.empty() && (parts_decide || std::isinf(after_.max_ulp))) compare_means();
    return std::move(found_);
  }

 private:
  void add(Change change, std::string text, const Arguments& input = {},
           Link link = Link::recorded) {
    found_.push_back({change, std::move(text), input, with_input(after_.again, input), link});
  }

  /// Names the input of the larger maximum.
  void add_maximum(Change change) {
    add(change, errors_text(before_.max_ulp, after_.max_ulp),
        (after_.max_ulp < before_.max_ulp ? before_ : after_).worst_input);
  }

  void add_count(std::string_view what, std::uint64_t before, std::uint64_t after,
                 const Arguments& input = {}) {
    if (before != after) add(count_trend(before, after), counts_text(what, before, after), input);
  }

  void compare_totals() {
    const Change trend = maximum_trend(before_, after_);
    if (trend != Change::same) add_maximum(trend);
    // Where nothing was wrong before, any wrong input shows the change.
    add_count("misrounded", before_.misrounded, after_.misrounded,
              before_.misrounded == 0 ? misrounded_input(after_) : Arguments{});
    for (const auto& [kind, now] : after_.kinds.entries) {
      const std::uint64_t* then = before_.kinds.find(kind);
      // A NaN that becomes a mere inaccuracy is no regression.
      if (then == nullptr || kind == "inaccurate") continue;
      // Each example is the lowest input of its kind, so it shows the change only if it moved.
      const bool moved = before_.example_of(kind) != after_.example_of(kind);
      add_count(kind, *then, now,
                moved ? (now > *then ? after_ : before_).example_of(kind) : Arguments{});
    }
    add_count("undecided", before_.undecided, after_.undecided, after_.undecided_input);
    for (const auto& [kind, now] : after_.shape.entries) {
      const ShapeCheck* then = before_.shape.find(kind);
      if (then != nullptr) add_count("breaks of " + kind, then->breaks, now.breaks, now.example);
    }
    if (before_.limit == after_.limit) {
      add_count("over the limit", before_.over_limit, after_.over_limit,
                before_.over_limit == 0 ? input_over_limit(after_) : Arguments{});
    }
    if (before_.flushed != after_.flushed)
      add(Change::same, counts_text("flushed", before_.flushed, after_.flushed));
  }

  /// Reports the highest edge with more errors above it, and the highest with fewer.
  void compare_histograms() {
    if (before_.histogram.empty() || after_.histogram.empty()) return;
    std::uint64_t then = 0;
    std::uint64_t now = 0;
    std::vector<Change> seen{Change::same};
    // The edge at 0.5 is left out: in a directed mode, correct results lie on both sides of it.
    for (int bin = bin_count - 1; bin > 1; --bin) {
      then += before_.histogram[bin];
      now += after_.histogram[bin];
      if (std::ranges::count(seen, count_trend(then, now)) > 0) continue;
      seen.push_back(count_trend(then, now));
      add_count(bin > edge_count ? "infinite errors"
                                 : fmt::format("errors above {} ULP", bin_edge(bin - 1)),
                then, now);
    }
  }

  /// The mean is that of the finite errors, so a mended NaN may raise it, as may a result that is
  /// no longer flushed. In a directed mode, so may each mended result, by up to 1 ULP.
  void compare_means() {
    if (!before_.mean_ulp || !after_.mean_ulp || before_.histogram.empty() ||
        after_.histogram.empty() || after_.histogram.back() != before_.histogram.back() ||
        after_.flushed != before_.flushed || after_.misrounded == 0) {
      return;
    }
    const auto finite = static_cast<double>(after_.inputs - after_.histogram.back());
    const double mended =
        after_.rounding == "nearest" ? 0 : static_cast<double>(before_.misrounded) / finite;
    const double then = *before_.mean_ulp;
    if (*after_.mean_ulp > then + mended + mean_tolerance * std::max(then, 1.0)) {
      add(Change::worse,
          fmt::format("mean error {} -> {} ULP", ulp_text(then), ulp_text(*after_.mean_ulp)));
    }
  }

  /// The fewest inputs whose results must have changed to move the histogram so.
  [[nodiscard]] std::uint64_t fewest_changes() const {
    std::uint64_t moved = 0;
    for (std::size_t i = 0; i < std::min(before_.histogram.size(), after_.histogram.size()); ++i)
      moved += after_.histogram[i] - std::min(before_.histogram[i], after_.histogram[i]);
    return moved;
  }

  void compare_binades() {
    std::map<std::string_view, const Binade*> olds;
    for (const Binade& binade : before_.binades) olds[binade.from] = &binade;
    std::vector<std::pair<const Binade*, const Binade*>> changed;
    for (const Binade& now : after_.binades) {
      const auto old = olds.find(now.from);
      if (old == olds.end() || old->second->inputs != now.inputs) continue;
      const Binade& then = *old->second;
      if (then.misrounded != now.misrounded || fingerprints_differ(then, now) ||
          maximum_trend(then, now) != Change::same) {
        changed.emplace_back(&then, &now);
      }
    }
    const bool may_be_single = fewest_changes() <= changed.size() && after_.method != "search" &&
                               after_.worst_input.size() == 1;
    // With one binade changed, what the totals show happened in it.
    const bool explained = changed.size() == 1 && std::ranges::any_of(found_, [](const auto& one) {
                             return one.change != Change::same;
                           });
    std::ranges::stable_sort(changed, std::greater{},
                             [](const auto& pair) { return pair.second->max_ulp; });
    for (const auto& [then, now] : changed) add_binade(*then, *now, may_be_single, explained);
  }

  void add_binade(const Binade& then, const Binade& now, bool may_be_single, bool explained) {
    const Change by_count = count_trend(then.misrounded, now.misrounded);
    const Change by_error = maximum_trend(then, now);
    Change change = std::min(by_error, by_count);
    std::vector<std::string> parts;
    if (by_error != Change::same) parts.push_back(errors_text(then.max_ulp, now.max_ulp));
    if (by_count != Change::same)
      parts.push_back(counts_text("misrounded", then.misrounded, now.misrounded));
    if (parts.empty()) {
      parts.emplace_back("results changed, with the same count and maximum");
      change = explained ? Change::same : Change::suspect;
    }
    const auto traced = may_be_single ? changed_input(after_.format, then, now) : std::nullopt;
    // Past the histogram's last edge, no figure but the maximum sees an error grow.
    if (change > Change::inconclusive && now.max_ulp > bin_edge(edge_count - 1) &&
        (now.misrounded > 1 || now.worst_input != then.worst_input)) {
      parts.push_back(fmt::format("but an error of {} ULP may hide others", ulp_text(now.max_ulp)));
      change = traced || by_error == Change::better ? Change::inconclusive : Change::suspect;
    }
    const std::string text =
        fmt::format("in [{}, {}]: {}", now.from, now.to, fmt::join(parts, ", "));
    if (by_error == change && change != Change::same) {
      add(change, text, (change == Change::worse ? now : then).worst_input);
    } else if (traced) {
      add(change, text, {*traced}, Link::traced);
    } else if (now.max_ulp <= largest_correct_error(after_)) {
      add(change, text);
    } else if (then.misrounded == 0) {
      add(change, text, now.worst_input);
    } else {
      add(change, text);
      found_.back().nearby = now.worst_input;
    }
  }

  const Accuracy& before_;
  const Accuracy& after_;
  Differences found_;
};

}  // namespace

Differences figure_differences(const Accuracy& before, const Accuracy& after, bool parts_decide) {
  return AuditPair(before, after).compare(parts_decide);
}

}  // namespace fpmath::report
