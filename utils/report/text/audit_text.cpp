#include "fpmath/utils/report/text/audit_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "fpmath/utils/audit/evidence.h"
#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/report/text/flags_text.h"
#include "fpmath/utils/report/text/measures_text.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath {
namespace {

using enum Table::Align;
constexpr std::size_t binades_shown = 3;
constexpr std::size_t intervals_shown = 8;

std::string input_text(const Audit& audit, const Input& input) {
  return fmt::format("{}", fmt::join(audit.operation.arguments(input), ", "));
}

/// With its lower end first.
std::string interval_text(const Audit& audit, const Subtotal& part) {
  const auto [low, high] = bounds_of(audit.operation, part);
  return fmt::format("[{}, {}]", low, high);
}

/// The inputs, the misrounded ones, the largest error and where it is.
std::vector<std::string> figures(const Audit& audit, std::vector<std::string> cells,
                                 const Tally& tally, bool lower_bound) {
  cells.push_back(with_commas(tally.inputs()));
  cells.push_back(with_commas(tally.misrounded()));
  if (tally.judged() == 0) return cells;
  cells.push_back(lower_bound ? ">= " + least_ulp_text(tally.worst.error)
                              : ulp_text(tally.worst.error));
  cells.push_back(input_text(audit, tally.worst.at.input));
  return cells;
}

Table figures_table(std::vector<Table::Column> columns) {
  columns.insert(columns.end(), {{"inputs", right}, {"misrounded", right}, {"max ULP"}, {"at"}});
  return Table(std::move(columns));
}

bool is_lower_bound(const Row& row) {
  return row.partial || row.method == Method::search || row.undecided() > 0 || row.lone_call;
}

std::string histogram_text(const Tally& tally) {
  std::vector<std::string> bins;
  for (int bin = 0; bin < bin_count; ++bin) {
    if (tally.histogram[bin] == 0) continue;
    const std::string label = bin < edge_count    ? fmt::format("up to {}", bin_edge(bin))
                              : bin == edge_count ? fmt::format("over {}", bin_edge(bin - 1))
                                                  : "infinite";
    bins.push_back(fmt::format("{}: {}", label, with_commas(tally.histogram[bin])));
  }
  return fmt::format("  errors in ULPs, {}\n", fmt::join(bins, "; "));
}

std::string kinds_text(const Audit& audit, const Tally& tally) {
  constexpr std::array<std::string_view, outcome_count> words{"",
                                                              "flushed, as the mode allows",
                                                              "",
                                                              "wrong sign of zero",
                                                              "subnormal flushed to zero",
                                                              "spurious infinity",
                                                              "missing infinity",
                                                              "spurious NaN",
                                                              "missing NaN"};
  std::string text;
  for (int kind = 0; kind < outcome_count; ++kind) {
    const auto& [count, first] = tally.outcomes[kind];
    if (count == 0 || words[kind].empty()) continue;
    text +=
        fmt::format("  {}: {}, such as {} = {}\n", words[kind], with_commas(count),
                    audit.operation.call(first.input), audit.operation.result_text(first.result));
  }
  return text;
}

std::string binades_text(const Audit& audit, const Row& row, Detail detail) {
  std::vector<Subtotal> binades = row.binades;
  if (detail != Detail::binades) {
    std::erase_if(binades, [](const Subtotal& part) { return part.tally.misrounded() == 0; });
    std::ranges::stable_sort(binades, std::greater(),
                             [](const Subtotal& part) { return part.tally.worst.error; });
    binades.resize(std::min(binades.size(), binades_shown));
    if (binades.empty() || row.binades.size() == 1) return "";
  }
  Table table = figures_table({{detail == Detail::binades ? "binade" : "worst binades"}});
  for (const Subtotal& part : binades) {
    table.add(figures(audit, {interval_text(audit, part)}, part.tally, is_lower_bound(row)));
  }
  return '\n' + table.text();
}

std::string breach_text(const Audit& audit, const Row& row) {
  const Tally& tally = row.tally;
  if (tally.breaches.count == 0) return "";
  // The worst input is the one to show, if it is surely among those that break the limit.
  const bool worst_breaks = !audit.limit.restricted && audit.limit.metric != Metric::steps &&
                            !audit.limit.has_tolerance() && tally.worst.error > audit.limit.max_ulp;
  const bool worst_misrounded = audit.limit.correctly_rounded && !audit.limit.restricted &&
                                tally.worst.at.result != row.correct;
  const Case& shown = worst_breaks || worst_misrounded ? tally.worst.at : tally.breaches.first;
  const std::string what =
      worst_breaks
          ? fmt::format("{} ULP exceeds {}", ulp_text(tally.worst.error, 3), audit.limit.max_ulp)
      : worst_misrounded
          ? fmt::format("{} ULP, not correctly rounded", ulp_text(tally.worst.error, 3))
          : fmt::format("{} breaks the limit", audit.operation.result_text(shown.result));
  std::string text =
      fmt::format("\n{}, {}, {}: {}\n  again: {}\n", audit.operation.call(shown.input),
                  library_text(audit.subject), mode_text(row.mode), what,
                  explain_command(audit.operation, audit.subject, shown.input, row.mode));
  text += fmt::format("  inputs that break the limit of {}: {}\n", limit_text(audit.limit),
                      with_commas(tally.breaches.count));
  Table table({{"interval"}, {"inputs over", right}, {"max ULP"}});
  for (const Subtotal& part :
       std::span(row.breaches).first(std::min(row.breaches.size(), intervals_shown))) {
    table.add({interval_text(audit, part), with_commas(part.tally.breaches.count),
               ulp_text(part.tally.worst.error)});
  }
  if (row.breaches.size() > intervals_shown) {
    table.add({fmt::format("and {} more, in the JSON", row.breaches.size() - intervals_shown)});
  }
  return text + table.text();
}

std::string mode_section(const Audit& audit, std::span<const Row> rows, Detail detail) {
  Table table = figures_table({{"range"}});
  for (const Row& row : rows) {
    const bool short_bounds = row.bounds.starts_with('[') && row.bounds.size() < 20 &&
                              row.range.find(':') == std::string::npos;
    const std::string label =
        row.range + (short_bounds ? ' ' + row.bounds : "") + (row.partial ? " (partial)" : "");
    table.add(figures(audit, {label}, row.tally, is_lower_bound(row)));
  }
  std::string text = fmt::format("\n{}:\n{}", mode_text(rows.front().mode), table.text());
  for (const Row& row : rows) {
    if (row.binades.empty()) continue;
    if (row.method == Method::search)
      text +=
          fmt::format("  searched with seed {}: the largest error is a lower bound\n", audit.seed);
    if (detail != Detail::brief) text += '\n' + histogram_text(row.tally);
    text += kinds_text(audit, row.tally);
    if (detail != Detail::brief) text += measures_text(audit, row);
    text += shape_text(audit, row);
    if (detail != Detail::brief) text += binades_text(audit, row, detail);
    text += breach_text(audit, row) + flags_text(audit, row);
  }
  return text;
}

/// Named ranges lie within the row before them, which alone has binades.
bool is_outermost(const Row& row) { return !row.binades.empty() || row.tally.judged() == 0; }

std::string verdict_headline(const Audit& audit) {
  const std::string limit = limit_text(audit.limit);
  if (std::ranges::any_of(audit.rows, &Row::breaks_limit))
    return fmt::format("The limit of {} is broken.", limit);
  if (std::ranges::any_of(audit.rows, &Row::leaves_range))
    return "A result is outside the function's range.";
  if (audit.limit.is_set() && std::ranges::any_of(audit.rows, &Row::has_wrong_signals))
    return "Wrong flags or errno fail the audit.";
  if (audit.breaks_limit()) return fmt::format("The limit of {} may be broken.", limit);
  if (audit.is_partial() || audit.failure) return "The audit did not finish.";
  if (!audit.limit.is_set()) return "No limit was set, so no error fails.";
  const auto repeats = [](const Row& row) { return !row.lone_call; };
  return std::ranges::any_of(audit.rows, &Row::is_exhaustive) &&
                 std::ranges::all_of(audit.rows, repeats)
             ? fmt::format("Every result meets the limit of {}.", limit)
             : fmt::format("The limit of {} held where it was tried.", limit);
}

std::string verdict_text(const Audit& audit) {
  const bool modes_differ = audit.breaks_limit() || audit.is_partial();
  std::string text = verdict_headline(audit) + '\n';
  for (const Row& row : audit.rows) {
    if (!is_outermost(row) || (!modes_differ && row.mode != audit.rows.front().mode)) continue;
    text += fmt::format("  {}{}: {}\n", row.range, modes_differ ? ", " + mode_text(row.mode) : "",
                        rests_on(audit, row));
  }
  if (modes_differ) return text;
  return text + fmt::format("  not checked: {}\n", fmt::join(not_checked(audit), "; "));
}

}  // namespace

std::string audit_text(const Audit& audit, Detail detail) {
  std::string text = fmt::format("{}, {}\n{}", audit.operation.label(), library_text(audit.subject),
                                 provenance_text(audit.subject));
  for (const std::string& reading : audit.list_readings) text += fmt::format("  {}\n", reading);
  for (auto first = audit.rows.begin(); first != audit.rows.end();) {
    const auto end = std::find_if(first, audit.rows.end(),
                                  [&](const Row& row) { return row.mode != first->mode; });
    text += mode_section(audit, {first, end}, detail);
    first = end;
  }
  if (audit.failure) text += '\n' + failure_text(audit.operation, audit.subject, *audit.failure);
  text += '\n';
  if (!audit.warning.empty()) text += fmt::format("warning: {}\n", audit.warning);
  text += verdict_text(audit);
  return text + fmt::format("{:.2f} s, {} MPFR evaluations\n", audit.seconds,
                            with_commas(audit.exact_calls));
}

std::string summary_text(std::span<const Audit> audits) {
  Table table({{"function"},
               {"library"},
               {"mode"},
               {"inputs", right},
               {"misrounded", right},
               {"max ULP"},
               {"at"},
               {""}});
  for (const Audit& audit : audits) {
    for (const Row& row : audit.rows) {
      if (!is_outermost(row)) continue;
      auto cells =
          figures(audit, {audit.operation.label(), audit.subject.library, mode_text(row.mode)},
                  row.tally, is_lower_bound(row));
      cells.resize(7);
      cells.emplace_back(audit.failure             ? "FAILED"
                         : row.breaks_limit()      ? "OVER THE LIMIT"
                         : row.leaves_range()      ? "OUT OF RANGE"
                         : row.has_wrong_signals() ? "WRONG FLAGS OR ERRNO"
                         : row.undecided() > 0     ? "UNDECIDED"
                         : row.partial             ? "partial"
                         : row.is_exhaustive()     ? "all inputs"
                                                   : "not a proof");
      table.add(std::move(cells));
    }
  }
  return "Summary\n" + table.text();
}

std::string found_cases_text(std::span<const Audit> audits) {
  std::string text;
  std::set<Input> written;
  for (const Audit& audit : audits) {
    text += fmt::format("# {}, found by fpmath\n", audit.operation.name());
    const auto add = [&](const Input& input, const std::string& comment) {
      if (written.insert(input).second)
        text += fmt::format("{} # {}\n", wc_line(audit.operation, input), comment);
    };
    if (audit.failure) add(audit.failure->input, audit.failure->what());
    for (const Row& row : audit.rows) {
      const auto add_worst = [&](const Worst& worst) {
        add(worst.at.input, fmt::format("{} ULP {}", ulp_text(worst.error), mode_text(row.mode)));
      };
      if (row.tally.judged() > 0) add_worst(row.tally.worst);
      for (int kind = static_cast<int>(Outcome::zero_sign); kind < outcome_count; ++kind) {
        const Finding& finding = row.tally.outcomes[kind];
        if (finding.count == 0) continue;
        add(finding.first.input,
            fmt::format("{} {}", name(static_cast<Outcome>(kind)), mode_text(row.mode)));
      }
      const FlagReport flags = row.flags.value_or(FlagReport{});
      for (const FlagReport::Broken& broken : flags.rules)
        add(broken.all.input, fmt::format("{} {}", broken.rule.name(), mode_text(row.mode)));
      for (const Subtotal& binade : row.binades) {
        if (binade.tally.misrounded() > 0) add_worst(binade.tally.worst);
      }
    }
  }
  return text;
}

}  // namespace fpmath
