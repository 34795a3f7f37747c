#include "fpmath/utils/report/evidence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

std::vector<std::string> fault_counts(const Accuracy& row) {
  std::vector<std::string> faults;
  const auto add = [&](std::uint64_t count, std::string_view noun, std::string_view what) {
    if (count > 0) faults.push_back(count_text(count, noun).append(what));
  };
  add(row.over_limit, "fault", "");
  if (row.lone_call && row.lone_call->over_limit) faults.emplace_back("a fault in a lone call");
  if (!row.wrong_flags && !row.flag_findings.empty())
    faults.emplace_back("a call that leaves another mode behind");
  if (const ShapeCheck* range = row.shape.find("range"))
    add(range->breaks, "result", " outside the function's range");
  if (row.limit) {
    add(row.wrong_flags.value_or(0), "call", " with wrong flags");
    add(row.wrong_errno, "call", " with a wrong errno");
  }
  return faults;
}

std::string inputs_words(const Accuracy& row, bool fails) {
  const std::string inputs = count_text(std::max(row.inputs, row.flag_inputs), "input");
  std::string judged = row.exhaustive ? "all " + inputs : inputs + " tried";
  if (!row.swept_build.empty()) judged += ", in the build for " + row.swept_build;
  if (const auto faults = fault_counts(row); !faults.empty())
    return fmt::format("{} among {}", fmt::join(faults, " and "), judged);
  if (row.is_unfinished()) return fmt::format("stopped after {}; not a proof", inputs);
  if (row.lone_call)
    return fmt::format("a result that does not repeat among {}; not a proof", judged);
  if (row.undecided > 0)
    return fmt::format("{} undecided among {}; not a proof", with_commas(row.undecided), judged);
  if (fails) return "a fault among " + judged;

  if (row.lanes > 1) judged += ", each in one lane";
  if (!row.is_limited()) {
    return fmt::format("measured on {}{}{}", judged, row.limit ? ", where no limit holds" : "",
                       row.exhaustive ? "" : "; not a proof");
  }
  if (row.is_partly_limited())
    return fmt::format("no fault among {}, but some have no limit; not a proof", judged);
  return row.exhaustive ? "proved for " + judged
                        : fmt::format("no fault among {}; not a proof", judged);
}

}  // namespace

std::string evidence_text(const Accuracy& row, bool fails) {
  // The first release stored no verdict, and too little to tell what a pass rests on.
  if (row.verdict.empty()) {
    const std::string inputs = count_text(row.inputs, "input");
    if (row.partial) return fmt::format("stopped after {}; not a proof", inputs);
    return row.exhaustive ? "all " + inputs : inputs + " tried; not a proof";
  }
  std::string words = inputs_words(row, fails);
  const HardCases hard = row.hard.value_or(HardCases{});
  const std::string cases = count_text(hard.cases, "hard case");
  if (hard.misrounds_from > 0) {
    return fmt::format("{}; misrounds from {} bits, among {} of up to {} bits", words,
                       hard.misrounds_from, cases, std::max(hard.bits, hard.misrounds_from));
  }
  // Where a result does not repeat, those of the hard cases may not either.
  if (fails || row.lone_call) return words;
  if (hard.cases > 0 && hard.complete_from > 0) {
    return fmt::format("{}; correct on all {} of {} bits or more", words,
                       count_text(hard.cases, "case"), hard.complete_from);
  }
  if (hard.cases > 0) words += "; correct on " + cases;
  if (hard.cases > 0 && hard.bits > 0) words += fmt::format(" of up to {} bits", hard.bits);
  if (const std::optional<ListedCases>& list = hard.built_in) {
    words += fmt::format("; correct on all {} of {} bits or more in {}{}",
                         count_text(list->cases, "case"), list->bits, list->bounds,
                         list->has_families ? ", dense families aside" : "");
  }
  return words;
}

}  // namespace fpmath::report
