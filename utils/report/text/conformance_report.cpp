#include "fpmath/utils/report/text/conformance_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

std::vector<std::string_view> rounding_names(const RuleFinding& finding) {
  std::vector<std::string_view> names;
  names.reserve(finding.roundings.size());
  for (const Rounding rounding : finding.roundings) names.push_back(name(rounding));
  return names;
}

std::string finding_text(const Conformance& report, const RuleFinding& finding) {
  const Departure& departure = finding.departure;
  const std::string head =
      fmt::format("  {} {}", departure.required ? "FAIL" : "open", departure.rule);
  if (!finding.input) return fmt::format("{}: {}\n", head, departure.detail);
  const Mode mode{finding.roundings.front()};
  return fmt::format(
      "{} ({} in {})\n    {} = {}, {}: {}\n    again: {}\n", head, with_commas(finding.count),
      fmt::join(rounding_names(finding), ", "), report.operation.call(*finding.input),
      report.operation.result_text(finding.result), mode_text(mode), departure.detail,
      explain_command(report.operation, report.subject, *finding.input, mode));
}

std::string conformance_heading(const Conformance& report) {
  std::string_view verdict = "conforms";
  if (!report.passes()) {
    verdict = report.failure || report.breaks_requirement() ? "does not conform" : "fails --strict";
  }
  std::vector<std::string> unchecked = report.unchecked;
  if (!report.uses_errno) unchecked.emplace_back("errno");
  std::string scope = with_commas(report.calls) + " calls";
  if (!unchecked.empty()) scope += fmt::format("; {} not checked", fmt::join(unchecked, ", "));
  if (!report.leniency.empty() && !report.strict) scope += "; " + report.leniency;
  return fmt::format("{}, {}: {} ({})\n", report.operation.label(), library_text(report.subject),
                     verdict, scope);
}

/// It counts C functions, each of which passes if all its results do.
std::string conformance_total(std::span<const Conformance> reports) {
  std::vector<bool> passes;
  std::uint64_t calls = 0;
  for (const Conformance& report : reports) {
    if (passes.empty() || report.operation.result_index() == 0) {
      passes.push_back(true);
      calls += report.calls;
    }
    if (!report.passes()) passes.back() = false;
  }
  return fmt::format(
      "\n{} of {} {}\n"
      "This rests on {} calls at special values and thresholds; it is not a proof.\n"
      "Accuracy, and the flags of other inputs, were not checked: `fpmath audit --flags` does "
      "that.\n",
      std::ranges::count(passes, true), passes.size(),
      std::ranges::any_of(reports, &Conformance::strict) ? "pass --strict" : "conform",
      with_commas(calls));
}

}  // namespace

std::string conformance_text(std::span<const Conformance> reports, bool show_open) {
  std::string text;
  for (const Conformance& report : reports) {
    text += conformance_heading(report);
    std::vector<std::string> open;
    for (const RuleFinding& finding : report.findings) {
      if (show_open || finding.departure.required) {
        text += finding_text(report, finding);
      } else {
        open.push_back(finding.departure.rule);
      }
    }
    if (!open.empty()) text += fmt::format("  left open by C: {}\n", fmt::join(open, ", "));
    if (const auto& failure = report.failure) {
      text += fmt::format("  {}", failure_text(report.operation, report.subject, *failure));
    }
  }
  return text + conformance_total(reports);
}

}  // namespace fpmath
