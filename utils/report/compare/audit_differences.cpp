// How two rows of audits differ: in what was checked, and in what was found.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// Whether each result that meets `now` meets `then`. A result must meet one of a limit's bounds.
bool is_as_tight(const StoredLimit& then, const StoredLimit& now) {
  // The fields of a limit with several lines give only the first, which may set no bound.
  if (!then.text.empty() || (!now.text.empty() && std::isinf(now.max_ulp))) return then == now;
  if (!is_uniform(now) && std::tie(now.inside, now.outside) != std::tie(then.inside, then.outside))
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

/// What only the old run checked.
void add_dropped_checks(const Accuracy& before, const Accuracy& after, Differences& found) {
  const auto add_if = [&](bool dropped, const std::string& text) {
    if (dropped) found.push_back({Change::missing, text});
  };
  if (before.wrong_flags && after.wrong_flags) {
    add_if(before.strict && !after.strict, "only the old run judged flags with --strict");
    add_if((after.errno_ignored && !before.errno_ignored) ||
               (before.errno_required && !after.errno_required),
           "errno is no longer checked");
  }
  add_if(before.wrong_flags && !after.wrong_flags, "flags and errno are no longer checked");
  add_if(!before.shape.empty() && after.shape.empty(), "the shape is no longer checked");
  add_if(before.bounds.empty() ? !after.excluded.empty()
                               : !after.bounds.empty() && before.bounds != after.bounds,
         "the new run has only " + after.bounds);
  if (before.limit && !(after.limit && is_as_tight(*before.limit, *after.limit))) {
    // The errors themselves are still compared.
    found.push_back({Change::inconclusive,
                     after.limit ? "the limit was loosened" : "the limit is no longer checked"});
  }
}

/// A warning's example varies between runs, so its kind tells whether it is new.
void add_new_warning(const Accuracy& before, const Accuracy& after, Differences& found) {
  if (after.warning.empty()) return;
  const auto is_accounted_for = [&](const std::string& kind) {
    // `add_lone_call` compares the row's own lone call.
    return std::ranges::count(before.warning_kinds, kind) > 0 ||
           (kind == "lone_call" && after.lone_call);
  };
  if (!after.warning_kinds.empty() && std::ranges::all_of(after.warning_kinds, is_accounted_for))
    return;
  if (before.warning.empty() || (!before.warning_kinds.empty() && !after.warning_kinds.empty())) {
    found.push_back({Change::suspect, "a new warning: " + after.warning});
  } else if (before.warning != after.warning && !after.has_code_of(before)) {
    found.push_back(
        {Change::suspect,
         "a warning that may be new, as a report has no kinds of warnings: " + after.warning});
  }
}

/// A worst case that gave another result when it was called again.
void add_lone_call(const Accuracy& before, const Accuracy& after, Differences& found) {
  if (!after.lone_call) return;
  const double now = after.lone_call->ulp;
  const double then = std::max(before.max_ulp, before.lone_call ? before.lone_call->ulp : 0);
  const bool is_larger = exceeds(now, std::max(then, largest_correct_error(after)));
  if (before.lone_call && !is_larger) return;
  found.push_back(
      {is_larger ? Change::worse : Change::suspect,
       fmt::format("a lone call gives another result, {} ULP off; the old run saw up to {}",
                   ulp_text(now), ulp_text(then)),
       after.worst_input});
}

Differences result_differences(const Accuracy& before, const Accuracy& after, bool overall) {
  const auto of_inputs = [&](Change change, const std::string& cause) {
    return Differences{{change, counts_text(cause + ": inputs", before.inputs, after.inputs)}};
  };
  if (after.partial) return of_inputs(Change::missing, "the new run is partial");
  if (before.partial) {
    return of_inputs(is_flawless(after) ? Change::inconclusive : Change::suspect,
                     "the old run is partial");
  }
  if (after.method == "search") return search_differences(before, after, overall);
  if (before.inputs != after.inputs) return of_inputs(Change::missing, "not the same range");
  return row_differences(before, after, overall);
}

/// Where the files tell no input that got worse, a regression gets one that is wrong now.
void name_an_input(const Accuracy& after, Differences& found) {
  const auto is_regression = [](const Difference& one) {
    return one.change == Change::worse || one.change == Change::suspect;
  };
  const auto first = std::ranges::find_if(found, is_regression);
  if (first == found.end() || std::ranges::any_of(found, [&](const Difference& one) {
        return is_regression(one) && !one.input.empty();
      })) {
    return;
  }
  first->input = fault_counts(after, after, after).front().example;
  first->link = Link::example;
}

}  // namespace

std::string counts_text(std::string_view what, std::uint64_t before, std::uint64_t after) {
  return fmt::format("{} {} -> {}", what, with_commas(before), with_commas(after));
}

std::string errors_text(double before, double after) {
  return fmt::format("max error {} -> {} ULP", ulp_text(before), ulp_text(after));
}

Differences row_differences(const Accuracy& before, const Accuracy& after, bool overall) {
  Differences found = figure_differences(after, before, after, overall);
  for (const auto& [kind, now] : after.shape.entries) {
    const ShapeCheck* then = before.shape.find(kind);
    if (then == nullptr || then->breaks == now.breaks) continue;
    found.push_back({count_trend(then->breaks, now.breaks),
                     counts_text("breaks of " + kind, then->breaks, now.breaks), now.example});
  }
  if (before.wrong_flags && after.wrong_flags) {
    std::ranges::move(flag_differences(before.flag_findings, after.flag_findings, overall),
                      std::back_inserter(found));
  }
  return found;
}

Differences differences(const Accuracy& before, const Accuracy& after,
                        const CompareOptions& options) {
  Differences found = result_differences(before, after, options.overall);
  name_an_input(after, found);
  add_new_warning(before, after, found);
  add_lone_call(before, after, found);
  add_dropped_checks(before, after, found);
  if (before.judged_as != after.judged_as) {
    found.push_back(
        {Change::same, fmt::format("judged as {} -> {}", before.judged_as, after.judged_as)});
  }
  for (Difference& one : found) one.again = with_input(after.again, one.input);
  return found;
}

}  // namespace fpmath::report
