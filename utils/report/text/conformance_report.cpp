#include "fpmath/utils/report/text/conformance_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

std::string finding_text(const Conformity& row, const BrokenRule& finding) {
  const std::string head = fmt::format("  {} {}", finding.required ? "FAIL" : "open", finding.rule);
  if (finding.roundings.empty()) return fmt::format("{}: {}\n", head, finding.detail);
  return fmt::format("{} ({} in {})\n    {}, {}: {}\n    again: {}\n", head,
                     with_commas(finding.count), fmt::join(finding.roundings, ", "),
                     call_text(row.function, finding.input, finding.result),
                     stored_mode_text(finding.roundings.front()), finding.detail, finding.again);
}

std::string conformance_heading(const Conformity& row) {
  const char* const failure = row.conforms ? "fails --strict" : "does not conform";
  const std::vector<std::string> unchecked = assess(row).not_checked;
  std::string scope = with_commas(row.calls) + " calls";
  if (!unchecked.empty()) scope += fmt::format("; {} not checked", fmt::join(unchecked, ", "));
  if (!row.leniency.empty() && !row.strict) scope += "; " + row.leniency;
  return fmt::format("{}, {}: {} ({})\n", row.label(), row.library_and_version(),
                     row.passes ? "conforms" : failure, scope);
}

/// It counts C functions, each of which passes if all its results do.
std::string conformance_total(const Document& document) {
  std::map<std::pair<std::string, std::string>, bool> passes;
  std::uint64_t calls = 0;
  for (const Conformity& row : document.conformance) {
    const auto [entry, is_new] = passes.try_emplace({row.function, row.library}, true);
    if (is_new) calls += row.calls;
    if (!row.passes) entry->second = false;
  }
  for (const NotJudged& one : document.not_judged) passes[{one.function, one.library}] = false;
  return fmt::format(
      "\n{} of {} {}\n"
      "This rests on {} calls at special values and thresholds; it is not a proof.\n"
      "Accuracy, and the flags of other inputs, were not checked: `fpmath audit --flags` does "
      "that.\n",
      std::ranges::count_if(passes, [](const auto& entry) { return entry.second; }), passes.size(),
      std::ranges::any_of(document.conformance, &Conformity::strict) ? "pass --strict" : "conform",
      with_commas(calls));
}

}  // namespace

std::string conformance_text(const Document& document, bool show_open) {
  std::string text;
  for (const Conformity& row : document.conformance) {
    text += conformance_heading(row);
    std::vector<std::string> open;
    for (const BrokenRule& finding : row.findings) {
      if (show_open || finding.required) {
        text += finding_text(row, finding);
      } else {
        open.push_back(finding.rule);
      }
    }
    if (!open.empty()) text += fmt::format("  left open by C: {}\n", fmt::join(open, ", "));
    if (const Crash* crash = document.crash_of(row)) text += "  " + crash_text(*crash);
  }
  return text + conformance_total(document) + not_judged_text(document);
}

}  // namespace fpmath::report
