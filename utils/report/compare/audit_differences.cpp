#include "fpmath/utils/report/compare/audit_differences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// An unfinished run's figures can only grow, so they count against a finished sweep or list.
Differences partial_differences(const Accuracy& before, const Accuracy& after) {
  if (before.partial) {
    Differences found = lower_bound_differences(
        before, after, after.has_code_of(before) ? Code::same : Code::unknown);
    found.insert(found.begin(), {Change::inconclusive,
                                 counts_text(after.partial ? "both runs are partial: inputs"
                                                           : "the old run is partial: inputs",
                                             before.inputs, after.inputs)});
    return found;
  }
  Differences found{{Change::missing,
                     counts_text("the new run is partial: inputs", before.inputs, after.inputs)}};
  if (after.method == "search") return found;
  if (exceeds(after.max_ulp, before.max_ulp)) {
    found.push_back({Change::worse, errors_text(before.max_ulp, after.max_ulp), after.worst_input,
                     after.again});
  }
  if (after.misrounded > before.misrounded)
    found.push_back(
        {Change::worse, counts_text("misrounded", before.misrounded, after.misrounded)});
  return found;
}

/// A result that a lone call does not repeat is one that the row's figures leave out.
Differences lone_call_differences(const Accuracy& before, const Accuracy& after) {
  if (!after.lone_call) return {};
  const double now = after.lone_call->ulp;
  const double then = std::max(before.max_ulp, before.lone_call ? before.lone_call->ulp : 0);
  const bool is_larger = exceeds(now, std::max(then, largest_correct_error(after)));
  const bool same_inputs = !before.partial && after.method != "search";
  const bool same_code = after.has_code_of(before);
  Change change = Change::same;
  if (is_larger && same_inputs) {
    change = Change::worse;
  } else if (is_larger && !same_code) {
    change = Change::suspect;
  } else if (!before.lone_call && (is_larger || !same_code)) {
    change = Change::inconclusive;
  }
  return {{change,
           fmt::format("a lone call gives another result, {} ULP off; the old run saw up to {}",
                       ulp_text(now), ulp_text(then)),
           after.worst_input, after.again}};
}

/// An audit undoes a change to the environment, so no figure shows what a program would suffer.
Differences warning_differences(const Accuracy& before, const Accuracy& after) {
  Differences found;
  if (!after.load_effect.empty() && after.load_effect != before.load_effect)
    found.push_back({Change::inconclusive, "loading the library now " + after.load_effect});
  // A warning's example varies between runs, and a lone call has a difference of its own.
  if (before.warning.empty() && !after.warning.empty() && !after.lone_call)
    found.push_back({Change::inconclusive, "a new warning: " + after.warning});
  return found;
}

/// Where the files tell no input that got worse, the gravest difference gets one that is wrong now.
void name_an_input(const Accuracy& after, Differences& found) {
  const auto is_regression = [](const Difference& one) {
    return one.change == Change::worse || one.change == Change::suspect;
  };
  Difference* chosen = nullptr;
  for (Difference& one : found) {
    if (!is_regression(one)) continue;
    if (!one.input.empty()) return;
    const auto rank = [](const Difference& x) { return std::pair(x.nearby.empty(), x.change); };
    if (chosen == nullptr || rank(one) < rank(*chosen)) chosen = &one;
  }
  if (chosen == nullptr) return;
  for (const Arguments& input : {chosen->nearby, misrounded_input(after), after.worst_input}) {
    if (chosen->input.empty()) chosen->input = input;
  }
  chosen->again = with_input(after.again, chosen->input);
  chosen->link = Link::example;
}

}  // namespace

std::string counts_text(std::string_view what, std::uint64_t before, std::uint64_t after) {
  return fmt::format("{} {} -> {}", what, with_commas(before), with_commas(after));
}

std::string errors_text(double before, double after) {
  return fmt::format("max error {} -> {} ULP", ulp_text(before), ulp_text(after));
}

Arguments misrounded_input(const Accuracy& row) {
  if (row.misrounded == 0) return {};
  if (row.max_ulp > largest_correct_error(row)) return row.worst_input;
  for (const auto& [kind, example] : row.examples.entries) {
    if (kind != "flushed") return example.input;
  }
  return row.worst_result != row.worst_correct ? row.worst_input : Arguments{};
}

Arguments input_over_limit(const Accuracy& row) {
  return row.intervals_over_limit.empty() ? Arguments{} : row.intervals_over_limit.front().example;
}

Differences differences(const Accuracy& before, const Accuracy& after,
                        const CompareOptions& options) {
  Differences found;
  if (before.partial || after.partial) {
    found = partial_differences(before, after);
  } else if (after.method == "search") {
    found = search_differences(before, after, options);
  } else if (before.inputs != after.inputs) {
    found = {
        {Change::missing, counts_text("not the same range: inputs", before.inputs, after.inputs)}};
  } else {
    found = figure_differences(before, after, !options.overall);
  }
  name_an_input(after, found);
  for (const auto more :
       {lone_call_differences, warning_differences, flag_differences, scope_differences})
    std::ranges::move(more(before, after), std::back_inserter(found));
  if (before.judged_as != after.judged_as) {
    found.push_back(
        {Change::same, fmt::format("judged as {} -> {}", before.judged_as, after.judged_as)});
  }
  return found;
}

}  // namespace fpmath::report
