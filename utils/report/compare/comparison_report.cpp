#include "fpmath/utils/report/compare/comparison_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/junit.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {
namespace {

constexpr std::size_t brief_differences = 8;

std::string difference_text(const ComparedResult& result, const Difference& difference) {
  if (difference.input.empty()) return difference.text;
  constexpr std::array<std::string_view, 3> links{"at", "traced to", "for example"};
  return fmt::format("{}, {} {}", difference.text, links[static_cast<std::size_t>(difference.link)],
                     call_text(result.function, difference.input));
}

std::string differences_text(const ComparedResult& result, std::size_t most) {
  std::string text;
  std::string_view last_command;
  std::vector<Difference> all = result.differences;
  const std::size_t shown = std::min(most, all.size());
  // A list that is cut short still names an input.
  const auto named = std::ranges::find_if(all, [](const auto& one) { return !one.input.empty(); });
  if (named != all.end() && named >= all.begin() + static_cast<std::ptrdiff_t>(shown))
    std::swap(*named, all[shown - 1]);
  for (const Difference& one : std::span(all).first(shown)) {
    const bool labelled = one.change != result.change && one.change != Change::same;
    text += fmt::format("  {}{}{}\n", labelled ? name(one.change) : "", labelled ? ": " : "",
                        difference_text(result, one));
    if (one.again.empty() || one.again == last_command) continue;
    text += fmt::format("    again: {}\n", one.again);
    last_command = one.again;
  }
  if (shown == result.differences.size()) return text;
  return text + fmt::format("  and {} more; --all shows them\n", result.differences.size() - shown);
}

/// The difference that says most about a result that has some.
const Difference& headline(const ComparedResult& result) {
  const auto with_input = std::ranges::find_if(result.differences, [&](const Difference& one) {
    return one.change == result.change && !one.input.empty();
  });
  return with_input != result.differences.end() ? *with_input : result.differences.front();
}

JunitCase junit_case(const Comparison& comparison, const ComparedResult& result) {
  JunitCase test{fmt::format("fpmath.{}{}{}", name(comparison.kind),
                             result.function.empty() ? "" : ".", result.function),
                 result.title, false, ""};
  if (result.differences.empty()) return test;
  test.failed = comparison.fails(result.change);
  test.skipped = !test.failed && result.change == Change::inconclusive;
  test.kind = name(result.change);
  test.headline = difference_text(result, headline(result));
  test.text = (test.failed ? "" : test.kind + '\n') + differences_text(result, brief_differences);
  return test;
}

Json compared_json(const Comparison& comparison, const ComparedResult& result) {
  Json fields;
  fields["name"] = result.title;
  if (!result.function.empty()) fields["function"] = result.function;
  if (!result.output.empty()) fields["output"] = result.output;
  if (!result.library.empty()) fields["library"] = result.library;
  fields["change"] = name(result.change);
  fields["fails"] = comparison.fails(result.change);
  Json& list = fields["differences"] = Json::array();
  for (const Difference& difference : result.differences) {
    Json& entry = list.emplace_back();
    entry["change"] = name(difference.change);
    entry["text"] = difference.text;
    if (difference.input.empty()) continue;
    entry["input"] = difference.input;
    entry["inferred"] = difference.link != Link::recorded;
    entry["again"] = difference.again;
  }
  return fields;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, bool everything) {
  std::string text;
  for (const std::string& note : comparison.notes) text += fmt::format("note: {}\n", note);
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < change_names.size(); ++i) {
    const auto change = static_cast<Change>(i);
    if (const std::size_t count = comparison.count(change))
      counts.push_back(fmt::format("{} {}", count, name(change)));
    for (const ComparedResult& result : comparison.results) {
      if (result.change != change || (result.differences.empty() && !everything)) continue;
      text += fmt::format("{}: {}\n", name(change), result.title);
      if (change == Change::added && !everything) continue;
      text += differences_text(result, everything ? result.differences.size() : brief_differences);
    }
  }
  if (comparison.kind == Kind::audit && comparison.count(Change::suspect) > 0)
    text += "note: to accept what is suspect, renew the baseline; --overall judges only totals\n";
  return fmt::format("{}{}{}: {}\n", text, text.empty() ? "" : "\n",
                     comparison.failures() > 0 ? "FAIL" : "pass", fmt::join(counts, ", "));
}

std::string comparison_junit(const Comparison& comparison) {
  std::vector<JunitCase> cases;
  cases.reserve(comparison.results.size());
  for (const ComparedResult& result : comparison.results)
    cases.push_back(junit_case(comparison, result));
  return junit_text(fmt::format("fpmath compare {} {}", comparison.old_file, comparison.new_file),
                    cases);
}

std::string comparison_json(const Comparison& comparison) {
  Json document = json_document("compare");
  document["compared"] = name(comparison.kind);
  document["old"] = comparison.old_file;
  document["new"] = comparison.new_file;
  document["passed"] = comparison.failures() == 0;
  document["notes"] = comparison.notes;
  for (std::size_t i = 0; i < change_names.size(); ++i)
    document["counts"][std::string(change_names[i])] = comparison.count(static_cast<Change>(i));
  Json& list = document["results"] = Json::array();
  for (const ComparedResult& result : comparison.results)
    list.push_back(compared_json(comparison, result));
  return json_text(document);
}

}  // namespace fpmath::report
