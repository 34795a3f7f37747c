// Gathers what a report opens with: the failures and warnings of all its files, ranges and modes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

void add_problem(Overview& overview, Problem problem) {
  std::erase_if(problem.remarks, [](const Remark& one) { return one.weight == Weight::note; });
  if (problem.remarks.empty()) return;
  const bool fails = problem.remarks.front().weight == Weight::failure;
  (fails ? overview.failures : overview.warnings).push_back(std::move(problem));
}

std::string subject_text(const Origin& origin, const Column& column) {
  return fmt::format("{} in {}", origin.label(), column.title());
}

/// What a run did not get to judge.
void add_gaps(Overview& overview, const Document& document) {
  for (const Crash& crash : document.crashes) {
    add_problem(overview, {subject_text(crash, {crash.library, crash.version}),
                           stored_mode_text(crash.rounding, crash.denormals),
                           {{Weight::failure, "crash or hang", crash.cause,
                             call_text(crash.function, crash.input), crash.again}}});
  }
  for (const NotJudged& one : document.not_judged) {
    add_problem(overview, {fmt::format("{} in {}", one.function, one.library),
                           "",
                           {{one.fails ? Weight::failure : Weight::warning, "not judged",
                             "not judged: " + one.cause}}});
  }
  if (document.partial && document.crashes.empty()) {
    add_problem(overview,
                {document.file,
                 "",
                 {{Weight::failure, "partial", "some audits are missing or unfinished"}}});
  }
}

/// The largest error where the limit is broken, or of the whole row if no such place is recorded.
/// It is 0 if the row's largest is that of a correct result: all are then within an ULP.
double failing_error(const Accuracy& row) {
  if (row.lone_call) return row.largest_ulp();
  if (row.worst_is_correct()) return 0;
  if (row.intervals_over_limit.empty()) return row.max_ulp;
  return std::ranges::max_element(row.intervals_over_limit, {}, &Interval::max_ulp)->max_ulp;
}

/// A sort key: the gravest fault first, then the largest error, then the most failing inputs.
auto severity(const Entry<Accuracy>& entry) {
  return std::tuple(entry.assessment.gravity(), -failing_error(*entry.row),
                    -static_cast<double>(entry.row->over_limit));
}

/// A sort key: a check that crashed first, then wrong values before wrong flags or errno, then the
/// most failing calls.
auto severity(const Entry<Conformity>& entry) {
  bool only_signals = true;
  double calls = 0;
  for (const BrokenRule& finding : entry.row->findings) {
    if (entry.assessment.fails() && !finding.required && !entry.row->strict) continue;
    const std::string& rule = finding.rule;
    only_signals &= rule.starts_with("missing-") || rule.starts_with("spurious-") ||
                    rule == "wrong-errno" || rule == "errno-cleared" || rule == "cleared-flag";
    calls += static_cast<double>(finding.count);
  }
  return std::tuple(!entry.row->partial, only_signals, -calls);
}

/// The places of `entries`, that of the worst first.
template <typename Record>
std::vector<std::size_t> worst_first(const std::vector<Entry<Record>>& entries) {
  std::vector<std::size_t> places(entries.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t i) { return severity(entries[i]); });
  return places;
}

/// Whether all that is wrong in a part of the inputs is told of the whole.
bool covers(const Assessment& whole, const Assessment& part) {
  return std::ranges::all_of(part.remarks, [&](const Remark& inner) {
    return inner.weight == Weight::note ||
           std::ranges::any_of(whole.remarks, [&](const Remark& outer) {
             return outer.tag == inner.tag && outer.weight <= inner.weight;
           });
  });
}

/// Whether it is a named range that adds no fault to those of the sweep around it.
template <typename Record>
bool is_told(const ResultTable<Record>& table, const Entry<Record>& entry) {
  return entry.within && covers(table.entries[*entry.within].assessment, entry.assessment);
}

void add_audits(Overview& overview) {
  const auto& [entries, columns] = overview.accuracy;
  std::map<std::size_t, std::vector<std::string>> parts;
  for (const Entry<Accuracy>& entry : entries) {
    if (entry.within && is_told(overview.accuracy, entry) &&
        entry.assessment.standing == Standing::fail)
      parts[*entry.within].push_back(entry.row->range);
  }
  for (const std::size_t i : worst_first(entries)) {
    if (is_told(overview.accuracy, entries[i])) continue;
    const Accuracy& row = *entries[i].row;
    std::string scope = "range " + row.range;
    if (parts.contains(i)) scope += fmt::format(" (also {})", fmt::join(parts[i], ", "));
    scope += ", " + stored_mode_text(row.rounding, row.denormals);
    add_problem(overview, {subject_text(row, columns[entries[i].column]), scope,
                           entries[i].assessment.remarks, Kind::audit, i});
  }
}

void add_conformance(Overview& overview) {
  const auto& [entries, columns] = overview.conformance;
  for (const std::size_t i : worst_first(entries)) {
    add_problem(overview, {subject_text(*entries[i].row, columns[entries[i].column]), "conformance",
                           entries[i].assessment.remarks, Kind::conform, i});
  }
}

void add_runs(Overview& overview, const Document& document) {
  for (const StencilRun& run : document.stencil_runs) {
    add_problem(overview, {"The stencil", document.stencil_problem + ", " + run.denormals,
                           assess(run).remarks});
  }
  for (const BenchmarkRow& timing : document.timings) {
    if (timing.error.empty()) continue;
    add_problem(
        overview,
        {timing.name, "benchmark", {{Weight::warning, "not run", "not run: " + timing.error}}});
  }
}

/// `words` has one for each `Standing`.
template <typename Record>
void add_total(Overview& overview, const ResultTable<Record>& table, std::string_view noun,
               const std::array<std::string_view, 5>& words) {
  if (table.entries.empty()) return;
  std::map<Standing, std::uint64_t> counts;
  std::uint64_t total = 0;
  for (const Entry<Record>& entry : table.entries) {
    if (is_told(table, entry)) continue;
    ++counts[entry.assessment.standing];
    ++total;
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [standing, count] : counts)
    parts.push_back(
        fmt::format("{} {}", with_commas(count), words[static_cast<std::size_t>(standing)]));
  overview.totals.push_back(
      fmt::format("{}: {}.", count_text(total, noun), fmt::join(parts, ", ")));
}

std::string headline_text(const Overview& overview) {
  const auto& audits = overview.accuracy.entries;
  const bool has_no_limit = !audits.empty() && std::ranges::none_of(audits, [](const auto& entry) {
    return entry.row->limit.has_value();
  });
  std::string text =
      overview.failures.empty() ? "No failures" : count_text(overview.failures.size(), "failure");
  if (!overview.warnings.empty()) text += ", " + count_text(overview.warnings.size(), "warning");
  return text + (has_no_limit ? ". No limit was set, so no error fails." : ".");
}

}  // namespace

void find_problems(Overview& overview) {
  for (const Document& document : overview.documents) add_gaps(overview, document);
  add_audits(overview);
  add_conformance(overview);
  for (const Document& document : overview.documents) add_runs(overview, document);
  overview.headline = headline_text(overview);
  add_total(overview, overview.accuracy, "audit result",
            {"failing", "unfinished", "undecided", "within the limit", "with no limit"});
  add_total(overview, overview.conformance, "conformance result",
            {"failing", "", "", "conforming", ""});
}

}  // namespace fpmath::report
