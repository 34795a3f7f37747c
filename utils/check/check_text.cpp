#include "fpmath/utils/check/check_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/junit.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::check {
namespace {

using report::count_text;

constexpr std::string_view stopped_text = "the run was interrupted, so the rest was not judged";

/// The failures, and then the notes. Among equals, those with an example come first.
std::vector<report::Remark> ordered_remarks(const Findings& findings) {
  std::vector<report::Remark> all;
  for (const auto& [function, assessment] : findings.functions)
    all.insert(all.end(), assessment.remarks.begin(), assessment.remarks.end());
  std::ranges::stable_sort(all, {}, [](const report::Remark& one) {
    return std::tuple(one.weight, one.fault != report::Fault::unfinished, one.call.empty());
  });
  return all;
}

std::string remark_text(const report::Remark& remark) {
  std::string text = fmt::format("{}: {}\n", remark.tag, remark.text);
  if (!remark.call.empty()) text += fmt::format("  {}\n", remark.call);
  if (!remark.again.empty()) text += fmt::format("  again: {}\n", remark.again);
  return text;
}

std::string remark_markdown(const report::Remark& remark) {
  const std::vector<std::string> lines = split_words(remark.text, "\n");
  std::string text =
      fmt::format("- **{}**: {}\n", remark.tag, report::markdown_text(printable(lines.front())));
  std::vector<std::string> details(lines.begin() + 1, lines.end());
  details.insert(details.end(), {remark.call, remark.again});
  for (const std::string& detail : details) {
    if (!detail.empty())
      text += fmt::format("  - {}\n", report::markdown_code(printable(trimmed(detail))));
  }
  return text;
}

std::string verdict_text(const Findings& findings) {
  const auto failed =
      std::ranges::count_if(findings.functions, [](const auto& one) { return one.second.fails(); });
  const std::string functions = count_text(findings.functions.size(), "function");
  const std::string known =
      findings.known > 0 ? ", with " + count_text(findings.known, "known failure") : "";
  if (findings.interrupted && findings.functions.empty())
    return "UNFINISHED: the run was interrupted before any function was judged";
  if (findings.interrupted)
    return fmt::format("UNFINISHED: {} of {} failed; {}", failed, functions, stopped_text);
  return failed > 0 ? fmt::format("FAIL: {} of {}{}", failed, functions, known)
                    : fmt::format("PASS: {}{}", functions, known);
}

}  // namespace

std::string evidence_text(const Findings& findings) {
  constexpr std::array<std::string_view, 4> words{"", "sampled by --quick", "searched", "swept"};
  std::vector<std::string> parts;
  bool is_proof = true;
  for (const auto& [evidence, count] : findings.evidence) {
    parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(evidence))));
    is_proof = is_proof && evidence == Evidence::swept;
  }
  std::string text;
  if (!parts.empty()) {
    text = fmt::format("{}, in {}{}.\n", fmt::join(parts, ", "),
                       count_text(findings.inputs, "result"), is_proof ? "" : "; not a proof");
  }
  if (!findings.skipped.empty())
    text += fmt::format("Skipped, as the file says: {}.\n", fmt::join(findings.skipped, ", "));
  return text;
}

std::string findings_text(const Findings& findings) {
  std::string text;
  for (const report::Remark& remark : ordered_remarks(findings)) text += remark_text(remark);
  return fmt::format("{}{}{}\n{}", text, text.empty() ? "" : "\n", verdict_text(findings),
                     evidence_text(findings));
}

std::string findings_markdown(const Findings& findings) {
  constexpr std::size_t most_bytes = 59'000;
  std::string text = fmt::format("### fpmath check: {}\n\n{}\n", verdict_text(findings),
                                 report::markdown_text(evidence_text(findings)));
  const std::vector<report::Remark> remarks = ordered_remarks(findings);
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    const std::string item = remark_markdown(remarks[i]);
    if (text.size() + item.size() > most_bytes)
      return text + fmt::format("- and {} more, in the log\n", remarks.size() - i);
    text += item;
  }
  return text;
}

std::string findings_junit(const Findings& findings) {
  std::vector<report::JunitCase> cases;
  for (const auto& [function, assessment] : findings.functions) {
    std::string text;
    for (const report::Remark& remark : assessment.remarks) text += remark_text(remark);
    cases.push_back({function, function, assessment.fails(), text});
  }
  if (findings.interrupted) cases.push_back({"run", "finished", true, std::string(stopped_text)});
  std::ranges::stable_partition(cases, &report::JunitCase::failed);
  return report::junit_text("check", cases);
}

}  // namespace fpmath::check
