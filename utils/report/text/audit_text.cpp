#include "fpmath/utils/report/text/audit_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/row_text.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::report {
namespace {

constexpr auto right = Table::Align::right;
constexpr std::size_t binades_shown = 3;
constexpr std::size_t intervals_shown = 8;

std::string mode_of(const Accuracy& row) { return stored_mode_text(row.rounding, row.denormals); }

std::string ends_text(const Interval& part) { return fmt::format("[{}, {}]", part.from, part.to); }

/// The largest error of a row, or of a part of it.
std::string largest_cell(const Accuracy& row, double error, const std::string& wide) {
  if (!wide.empty()) return ">= " + wide;
  const bool is_lower_bound =
      row.partial || row.method == "search" || row.undecided > 0 || row.lone_call;
  return is_lower_bound ? ">= " + least_ulp_text(error) : ulp_text(error);
}

/// `cells`, and then the inputs, the misrounded ones, the largest error and where it is.
std::vector<std::string> with_figures(std::vector<std::string> cells, const Accuracy& row) {
  cells.insert(cells.end(),
               {with_commas(row.inputs), with_commas(row.misrounded),
                row.judged() > 0 ? largest_cell(row, row.largest_ulp(), row.wide_max_ulp) : "",
                fmt::format("{}", fmt::join(row.worst_input, ", "))});
  return cells;
}

/// `columns`, and then those of `with_figures`.
std::vector<Table::Column> figure_columns(std::vector<Table::Column> columns) {
  columns.insert(columns.end(), {{"inputs", right}, {"misrounded", right}, {"max ULP"}, {"at"}});
  return columns;
}

std::string histogram_text(const Accuracy& row) {
  std::vector<std::string> bins;
  for (int bin = 0; bin < std::ssize(row.histogram); ++bin) {
    if (row.histogram[bin] == 0) continue;
    const std::string label = bin < edge_count    ? fmt::format("up to {}", bin_edge(bin))
                              : bin == edge_count ? fmt::format("over {}", bin_edge(bin - 1))
                                                  : "infinite";
    bins.push_back(fmt::format("{}: {}", label, with_commas(row.histogram[bin])));
  }
  return fmt::format("  errors in ULPs, {}\n", fmt::join(bins, "; "));
}

std::string kinds_text(const Accuracy& row) {
  constexpr std::array<std::pair<Outcome, std::string_view>, 7> kinds{
      {{Outcome::flushed, "flushed, as the mode allows"},
       {Outcome::zero_sign, "wrong sign of zero"},
       {Outcome::spurious_flush, "subnormal flushed to zero"},
       {Outcome::spurious_infinity, "spurious infinity"},
       {Outcome::missing_infinity, "missing infinity"},
       {Outcome::spurious_nan, "spurious NaN"},
       {Outcome::missing_nan, "missing NaN"}}};
  std::string text;
  for (const auto& [kind, words] : kinds) {
    const Example* example = row.examples.find(fpmath::name(kind));
    if (example == nullptr) continue;
    const std::uint64_t* count = row.kinds.find(fpmath::name(kind));
    text += fmt::format("  {}: {}, such as {}\n", words,
                        with_commas(count != nullptr ? *count : row.flushed),
                        call_text(row.function, example->input, example->result));
  }
  return text;
}

std::string binades_text(const Accuracy& row, Detail detail) {
  std::vector<Binade> binades = row.binades;
  if (detail != Detail::binades) {
    std::erase_if(binades, [](const Binade& part) { return part.misrounded == 0; });
    std::ranges::stable_sort(binades, std::greater(), &Binade::max_ulp);
    binades.resize(std::min(binades.size(), binades_shown));
    if (binades.empty() || row.binades.size() == 1) return "";
  }
  Table table(figure_columns({{detail == Detail::binades ? "binade" : "worst binades"}}));
  for (const Binade& part : binades) {
    table.add({ends_text(part), with_commas(part.inputs), with_commas(part.misrounded),
               largest_cell(row, part.max_ulp, part.wide_max_ulp),
               fmt::format("{}", fmt::join(part.worst_input, ", "))});
  }
  return '\n' + table.text();
}

std::string breach_text(const Accuracy& row) {
  if (row.over_limit == 0 || !row.limit) return "";
  const Example shown = breach_example(row);
  const std::string error =
      row.wide_max_ulp.empty() ? ulp_text(row.max_ulp, 3) : wide_text(row.wide_max_ulp, 3);
  std::string what = shown.result + " breaks the limit";
  if (worst_is_misrounded(row, *row.limit)) what = error + " ULP, not correctly rounded";
  if (worst_exceeds_ulps(row, *row.limit))
    what = fmt::format("{} ULP exceeds {}", error, row.limit->max_ulp);

  Table table({{"interval"}, {"inputs over", right}, {"max ULP"}});
  const std::span parts = row.intervals_over_limit;
  for (const BreachInterval& part : parts.first(std::min(parts.size(), intervals_shown))) {
    table.add({ends_text(part), with_commas(part.over_limit),
               part.wide_max_ulp.empty() ? ulp_text(part.max_ulp) : ">= " + part.wide_max_ulp});
  }
  if (parts.size() > intervals_shown)
    table.add({fmt::format("and {} more, in the JSON", parts.size() - intervals_shown)});
  return fmt::format("\n{}, {}, {}: {}\n  again: {}\n{}  inputs that break the limit of {}: {}\n{}",
                     call_text(row.function, shown.input), row.library_and_version(), mode_of(row),
                     what, with_input(row.again, shown.input), path_text(row, shown.input),
                     stored_limit_text(*row.limit), with_commas(row.over_limit), table.text());
}

std::string mode_section(std::span<const Accuracy> rows, Detail detail) {
  Table table(figure_columns({{"range"}}));
  for (const Accuracy& row : rows) {
    const bool short_bounds = row.bounds.starts_with('[') && row.bounds.size() < 20 &&
                              row.range.find(':') == std::string::npos;
    table.add(with_figures(
        {row.range + (short_bounds ? ' ' + row.bounds : "") + (row.partial ? " (partial)" : "")},
        row));
  }
  std::string text = fmt::format("\n{}:\n{}", mode_of(rows.front()), table.text());
  for (const Accuracy& row : rows) {
    if (row.binades.empty()) continue;
    if (row.seed)
      text +=
          fmt::format("  searched with seed {}: the largest error is a lower bound\n", *row.seed);
    if (detail != Detail::brief) text += branches_text(row) + '\n' + histogram_text(row);
    text += kinds_text(row);
    if (detail != Detail::brief) text += measures_text(row);
    text += shape_text(row);
    if (detail != Detail::brief) text += binades_text(row, detail);
    text += breach_text(row) + flags_text(row);
  }
  return text;
}

/// A row that lies within no other, with the named ranges that follow it and have no binades.
struct WholeRow {
  const Accuracy* row;
  /// The one of them all that fares worst, and how.
  const Accuracy* worst;
  Assessment assessment;
};

std::vector<WholeRow> whole_rows(std::span<const Accuracy> rows) {
  std::vector<WholeRow> wholes;
  for (const Accuracy& row : rows) {
    Assessment assessment = assess(row);
    if (wholes.empty() || !row.binades.empty() || row.judged() == 0) {
      wholes.push_back({&row, &row, std::move(assessment)});
    } else if (assessment.fails() && assessment.gravity() < wholes.back().assessment.gravity()) {
      wholes.back() = {wholes.back().row, &row, std::move(assessment)};
    }
  }
  return wholes;
}

std::string pass_headline(std::span<const Accuracy> rows, const std::string& limit) {
  if (!rows.front().limit) return "No limit was set, so no error fails.";
  if (std::ranges::none_of(rows, &Accuracy::is_limited))
    return fmt::format("The limit of {} is for none of these inputs.", limit);
  const bool has_gap = std::ranges::any_of(rows, [](const Accuracy& row) {
    return row.lone_call || !row.is_limited() || row.is_partly_limited();
  });
  return std::ranges::any_of(rows, &Accuracy::exhaustive) && !has_gap
             ? fmt::format("Every result meets the limit of {}.", limit)
             : fmt::format("The limit of {} held where it was tried.", limit);
}

/// A failure names the rows that fail, and no others. A pass names those of its first mode.
std::string audit_verdict(std::span<const Accuracy> rows) {
  const std::vector<WholeRow> wholes = whole_rows(rows);
  const Assessment& worst = std::ranges::min_element(wholes, {}, [](const WholeRow& whole) {
                              return whole.assessment.gravity();
                            })->assessment;
  const Accuracy& first = rows.front();
  const std::string limit = first.limit ? stored_limit_text(*first.limit) : "";
  std::string text =
      worst.fails() ? fmt::format(fmt::runtime(words_of(worst.gravity().second).headline), limit)
                    : pass_headline(rows, limit);
  for (const auto& [whole, row, assessment] : wholes) {
    if (assessment.fails()) {
      text += fmt::format("\n  {}, {}: {}", row->range, mode_of(*row), assessment.rests_on);
    } else if (!worst.fails() && mode_of(*row) == mode_of(first)) {
      text += fmt::format("\n  {}: {}", row->range, assessment.rests_on);
    }
  }
  for (const WholeRow& whole : wholes) {
    const Accuracy& row = *whole.row;
    if (row.pair_format.empty() || !row.max_rel) continue;
    text += fmt::format("\n  largest error, {}: {} relative, {} absolute", mode_of(row),
                        relative_text(row), absolute_text(row));
  }
  if (!worst.fails())
    text += fmt::format("\n  not checked: {}", fmt::join(first.not_checked, "; "));
  return text + '\n';
}

std::string_view summary_word(const Document& document, const WholeRow& whole) {
  if (document.crash_of(*whole.row) != nullptr) return "FAILED";
  for (const Remark& remark : whole.assessment.remarks) {
    if (remark.weight == Weight::failure || remark.fault != Fault::other)
      return words_of(remark.fault).summary;
  }
  if (whole.row->limit && !whole.row->is_limited()) return "no limit";
  if (whole.row->is_partly_limited()) return "some have no limit";
  return is_complete(*whole.row) ? "all inputs" : "not a proof";
}

}  // namespace

std::string audit_text(const Document& audit, Detail detail) {
  FPMATH_ASSERT(!audit.audits.empty() && audit.costs.size() == 1);
  const std::span rows = audit.audits;
  const Cost& cost = audit.costs.front();
  std::string text = fmt::format("{}, {}\n{}", rows.front().label(),
                                 rows.front().library_and_version(), provenance_text(rows.front()));
  for (const std::string& reading : cost.readings) text += fmt::format("  {}\n", reading);
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if(
        first, rows.end(), [&](const Accuracy& row) { return mode_of(row) != mode_of(*first); });
    text += mode_section({first, end}, detail);
    first = end;
  }
  for (const Crash& crash : audit.crashes) text += '\n' + crash_text(crash);
  text += '\n';
  if (!cost.warning.empty()) text += fmt::format("warning: {}\n", cost.warning);
  return text + audit_verdict(rows) +
         fmt::format("{:.2f} s, {} MPFR evaluations\n", cost.seconds,
                     with_commas(cost.mpfr_evaluations));
}

std::string summary_text(const Document& document) {
  auto columns = figure_columns({{"function"}, {"library"}, {"mode"}});
  columns.emplace_back();
  Table table(columns);
  for (const WholeRow& whole : whole_rows(document.audits)) {
    const Accuracy& row = *whole.row;
    auto cells = with_figures({row.label(), row.library, mode_of(row)}, row);
    cells.emplace_back(summary_word(document, whole));
    table.add(std::move(cells));
  }
  return "Summary\n" + table.text();
}

std::string found_cases_text(const Document& document) {
  std::string text = fmt::format("# {}, found by fpmath\n", document.audits.front().function);
  std::set<Arguments> written;
  const auto add = [&](const Arguments& input, const std::string& comment) {
    if (!input.empty() && written.insert(input).second)
      text += fmt::format("{} # {}\n", fmt::join(input, ","), comment);
  };
  for (const Crash& crash : document.crashes) add(crash.input, crash.cause);
  for (const Accuracy& row : document.audits) {
    const std::string mode = ' ' + mode_of(row);
    add(row.worst_input, ulp_text(row.max_ulp) + " ULP" + mode);
    for (const auto& [kind, example] : row.examples.entries) {
      if (kind != "flushed") add(example.input, kind + mode);
    }
    for (const WrongSignals& broken : row.flag_findings) add(broken.input, broken.rule + mode);
    for (const Binade& binade : row.binades) {
      if (binade.misrounded > 0) add(binade.worst_input, ulp_text(binade.max_ulp) + " ULP" + mode);
    }
  }
  for (const Accuracy& row : document.audits) {
    if (!row.branches || row.branches->total == 0) continue;
    text += fmt::format("# These reach {} of {} branches. Each has its correct {}, {}.\n",
                        row.branches->reached, row.branches->total,
                        row.output.empty() ? "result" : row.output, mode_of(row));
    for (const auto& [input, correct] : row.branches->cover)
      text += fmt::format("{} # {}\n", fmt::join(input, ","), correct);
  }
  return text;
}

}  // namespace fpmath::report
