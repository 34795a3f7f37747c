// Markdown for a pull request. A paragraph is one line, since a comment there keeps line breaks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/markdown_table.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

using Cells = std::vector<std::string>;
using Headings = std::vector<MarkdownTable::Heading>;
using Role = MarkdownTable::Role;
template <typename Record>
using Entries = std::vector<const Entry<Record>*>;

/// What is longer than this is condensed, or folded away.
constexpr std::size_t most_lines = 40;
constexpr std::size_t most_problems = 20;

std::string titled(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", heading, body);
}

std::string folded(const std::string& summary, const std::string& body) {
  if (body.empty()) return "";
  return fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n", summary, body);
}

std::string bold(const std::string& text) { return "**" + text + "**"; }

Cells escaped(Cells cells) {
  for (std::string& cell : cells) cell = markdown_text(cell);
  return cells;
}

std::string problem_list(std::span<const Problem> problems) {
  std::string text = problems.empty() ? "" : "\n";
  for (const Problem& problem : problems) {
    text += fmt::format("- {}{}{}\n", bold(markdown_text(problem.subject)),
                        problem.scope.empty() ? "" : ", ", markdown_text(problem.scope));
    for (const Remark& remark : problem.remarks) {
      text += "  - " + markdown_text(remark.text);
      if (!remark.call.empty()) text += ". Example: " + markdown_code(remark.call);
      if (!remark.again.empty()) text += "\\\n    " + markdown_code(remark.again);
      text += '\n';
    }
  }
  return text;
}

std::string problems_markdown(std::span<const Problem> problems) {
  const std::size_t shown = std::min(problems.size(), most_problems);
  return problem_list(problems.first(shown)) +
         folded(with_commas(problems.size() - shown) + " more",
                problem_list(problems.subspan(shown)));
}

/// What the results that do not fail leave open.
template <typename Record>
std::string unchecked_markdown(const ResultTable<Record>& results) {
  std::map<std::string, std::size_t> counts;
  std::size_t passes = 0;
  for (const Entry<Record>& entry : results.entries) {
    if (entry.assessment.fails()) continue;
    ++passes;
    for (const std::string& what : entry.assessment.not_checked) ++counts[what];
  }
  Cells parts;
  for (const auto& [what, count] : counts) {
    parts.push_back(markdown_text(what) +
                    (count < passes ? fmt::format(" (in {})", count_text(count, "result")) : ""));
  }
  return parts.empty() ? "" : fmt::format("\nNot checked: {}.\n", fmt::join(parts, "; "));
}

/// A column for each library. `lead` gives a line's first cells, and `cell` the others, from the
/// results of that line.
template <typename Record>
std::string grid_markdown(const ResultTable<Record>& results, const Entries<Record>& entries,
                          Headings headings, Role role, const auto& lead, const auto& cell) {
  std::map<std::size_t, Entries<Record>> lines;
  for (const Entry<Record>* entry : entries) lines[entry->line].push_back(entry);
  const std::size_t first = headings.size();
  for (const Column& column : results.columns)
    headings.push_back({markdown_text(column.title()), role});
  MarkdownTable table(headings);
  for (const auto& [number, line] : lines) {
    Cells cells = escaped(lead(line));
    cells.resize(headings.size());
    for (const Entry<Record>* entry : line) cells[first + entry->column] = cell(*entry, line);
    table.add(std::move(cells));
  }
  return table.text();
}

std::string error_markdown(const Accuracy& row) {
  return is_proven_correct(row) ? bold(cell_text(row)) : cell_text(row);
}

std::string verdict_markdown(const Assessment& assessment, Weight least) {
  const std::string tags = markdown_text(assessment.tags(least));
  if (assessment.fails()) return "**FAIL**: " + tags;
  return (assessment.limit.empty() ? "no limit" : "within the limit") +
         (tags.empty() ? "" : "; " + tags);
}

/// A line for each result, with all its figures.
std::string accuracy_list(const ResultTable<Accuracy>& results, const Entries<Accuracy>& entries) {
  MarkdownTable table({{"Function", Role::context},
                       {"Format", Role::context},
                       {"Library", Role::context},
                       {"Range", Role::context},
                       {"Mode", Role::context},
                       {"Limit", Role::context},
                       {"Max ULP", Role::figure},
                       {"Misrounded", Role::figure},
                       {"Flushed", Role::figure},
                       {"Wrong flags", Role::figure},
                       {"Wrong errno", Role::figure},
                       {"Max abs", Role::figure},
                       {"Max rel", Role::figure},
                       {"Mean ULP", Role::figure},
                       {"Verdict"},
                       {"Rests on"}});
  for (const Entry<Accuracy>* entry : entries) {
    const Accuracy& row = *entry->row;
    const Assessment& assessment = entry->assessment;
    Cells cells =
        escaped({row.label(), row.format, results.columns[entry->column].title(), row.range,
                 stored_mode_text(row.rounding, row.denormals), assessment.limit});
    cells.insert(cells.end(),
                 {error_markdown(row), with_commas(row.misrounded),
                  row.flushed > 0 ? with_commas(row.flushed) : "",
                  row.wrong_flags ? with_commas(*row.wrong_flags) : "",
                  row.wrong_flags && !row.errno_ignored ? with_commas(row.wrong_errno) : "",
                  absolute_text(row), relative_text(row),
                  row.mean_ulp ? fmt::format("{:.3g}", *row.mean_ulp) : "",
                  verdict_markdown(assessment, Weight::note), markdown_text(assessment.rests_on)});
    table.add(std::move(cells));
  }
  return table.text();
}

bool shares_limit(const Entries<Accuracy>& line) {
  return std::ranges::all_of(
      line, [&](const auto* entry) { return entry->row->limit == line[0]->row->limit; });
}

std::string accuracy_cell(const Entry<Accuracy>& entry, const Entries<Accuracy>& line) {
  const Accuracy& row = *entry.row;
  const Assessment& assessment = entry.assessment;
  std::string text = error_markdown(row);
  if (row.hard && row.hard->misrounds_from > 0) {
    text += fmt::format(" ({}; {} bits)", with_commas(row.misrounded), row.hard->misrounds_from);
  } else if (!is_proven_correct(row)) {
    text += fmt::format(" ({})", with_commas(row.misrounded));
  }
  if (row.limit && row.limit->max_abs && row.max_abs) text += ", abs " + absolute_text(row);
  if (row.limit && row.limit->max_rel && row.max_rel) text += ", rel " + relative_text(row);
  if (assessment.standing == Standing::pass) text += " ✓";
  if (assessment.fails()) text += " **FAIL**";
  if (assessment.weight() != Weight::note)
    text += ' ' + markdown_text(assessment.tags(Weight::warning));
  if (row.limit && !shares_limit(line)) text += "; limit " + markdown_text(assessment.limit);
  return text;
}

/// A table of functions by libraries for each format.
std::string accuracy_grids(const ResultTable<Accuracy>& results, const Entries<Accuracy>& entries) {
  Cells formats;
  std::map<std::string, Entries<Accuracy>> groups;
  for (const Entry<Accuracy>* entry : entries) {
    if (!groups.contains(entry->row->format)) formats.push_back(entry->row->format);
    groups[entry->row->format].push_back(entry);
  }
  const Headings headings{
      {"Function"}, {"Range", Role::context}, {"Mode", Role::context}, {"Limit", Role::context}};
  const auto lead = [](const Entries<Accuracy>& line) {
    const Accuracy& row = *line[0]->row;
    return Cells{row.label(), row.range, stored_mode_text(row.rounding, row.denormals),
                 shares_limit(line) ? line[0]->assessment.limit : ""};
  };
  std::string text;
  for (const std::string& format : formats) {
    text +=
        titled("### " + (format.empty() ? "Unknown format" : markdown_text(format)),
               grid_markdown(results, groups[format], headings, Role::figure, lead, accuracy_cell));
  }
  return text;
}

/// What a cell of a grid has no room to say.
std::string grid_legend(const Entries<Accuracy>& entries) {
  std::set<std::uint64_t> tried;
  for (const Entry<Accuracy>* entry : entries) {
    if (!entry->row->exhaustive) tried.insert(entry->row->inputs);
  }
  std::string text =
      " In brackets: the number of misrounded results, and the fewest bits of a misrounded hard "
      "case. ✓: within the limit; a cell with neither ✓ nor FAIL had none.";
  if (tried.empty()) return text;
  return text + fmt::format(" The lower bounds rest on {}{} each.",
                            tried.size() > 1 ? with_commas(*tried.begin()) + " to " : "",
                            count_text(*tried.rbegin(), "input"));
}

std::string accuracy_markdown(const ResultTable<Accuracy>& results) {
  if (results.entries.empty()) return "";
  const bool is_long = results.entries.size() > most_lines;
  Entries<Accuracy> main;
  Entries<Accuracy> named;
  for (const Entry<Accuracy>& entry : results.entries)
    (is_long && entry.within ? named : main).push_back(&entry);
  const bool as_grid = is_long && results.columns.size() > 1;
  const auto tables = as_grid ? accuracy_grids : accuracy_list;
  return "\nThe largest error in ULPs, over every input of the range and rounded up. **Bold**: all "
         "are correctly rounded. ≥: a lower bound, rounded down; not every input was judged, so it "
         "is no proof." +
         (as_grid ? grid_legend(main) : "") + '\n' + tables(results, main) +
         unchecked_markdown(results) +
         folded("The named ranges within all inputs", tables(results, named));
}

std::string conformance_markdown(const ResultTable<Conformity>& results) {
  if (results.entries.empty()) return "";
  std::set<std::size_t> failing;
  for (const Entry<Conformity>& entry : results.entries) {
    if (entry.assessment.fails()) failing.insert(entry.line);
  }
  Entries<Conformity> main;
  Entries<Conformity> others;
  for (const Entry<Conformity>& entry : results.entries)
    (results.entries.size() <= most_lines || failing.contains(entry.line) ? main : others)
        .push_back(&entry);
  const auto lead = [](const Entries<Conformity>& line) { return Cells{line[0]->row->label()}; };
  const auto cell = [](const Entry<Conformity>& entry, const Entries<Conformity>&) {
    const Assessment& assessment = entry.assessment;
    if (assessment.fails()) return verdict_markdown(assessment, Weight::failure);
    const std::string open = markdown_text(assessment.tags(Weight::warning));
    return "conforms" + (open.empty() ? "" : "; left open by C: " + open);
  };
  const auto table = [&](const Entries<Conformity>& entries) {
    return grid_markdown(results, entries, {{"Function"}}, Role::text, lead, cell);
  };
  return "\nWhat C requires of values, flags and errno. It rests on calls at special values and "
         "thresholds, and is no proof.\n" +
         table(main) + unchecked_markdown(results) +
         folded("The functions that conform in every library", table(others));
}

/// A table under its note, and folded away if it has many lines, each of which is a `noun`.
std::string noted(std::string_view note, const MarkdownTable& table, std::string_view noun) {
  return titled(note, table.size() > most_lines
                          ? folded(count_text(table.size(), noun), table.text())
                          : table.text());
}

std::string speed_markdown(const Overview& overview) {
  MarkdownTable table({{"Function", Role::context},
                       {"Library"},
                       {"Timed range", Role::context},
                       {"Mode", Role::context},
                       {"Measure", Role::context},
                       {"Time", Role::figure},
                       {"Max ULP", Role::figure},
                       {"Audited range"},
                       {"Verdict"}});
  for (const auto& [timing, audit, lack] : overview.speeds) {
    const Cells& path = timing->path;
    Cells cells = escaped(
        {path[2], timing->library, path[3], path[4], path[1], time_text(timing->median_ns)});
    if (audit) {
      const Entry<Accuracy>& entry = overview.accuracy.entries[*audit];
      cells.insert(cells.end(), {error_markdown(*entry.row), markdown_text(entry.row->range),
                                 verdict_markdown(entry.assessment, Weight::warning)});
    } else {
      cells.insert(cells.end(), {"", "", lack});
    }
    table.add(std::move(cells));
  }
  return noted(speed_note, table, "time");
}

std::string timings_markdown(std::span<const Document> documents) {
  MarkdownTable table({{"Name"},
                       {"Median", Role::figure},
                       {"Spread", Role::figure},
                       {"Repetitions", Role::figure},
                       {"Not run"},
                       {"File", Role::context}});
  for (const Document& document : documents) {
    for (const BenchmarkRow& row : document.timings) {
      table.add(escaped({row.name, row.error.empty() ? time_text(row.median_ns) : "",
                         row.repetitions > 1 ? "±" + time_text(row.spread_ns) : "",
                         with_commas(row.repetitions), row.error, document.file}));
    }
  }
  return noted(benchmarks_note, table, "benchmark");
}

std::string stencil_markdown(std::span<const Document> documents) {
  MarkdownTable table({{"Problem", Role::context},
                       {"Denormals"},
                       {"Time of all steps", Role::figure},
                       {"Subnormal derivatives", Role::figure},
                       {"Found"}});
  for (const Document& document : documents) {
    for (const StencilRun& run : document.stencil_runs) {
      table.add(escaped({document.stencil_problem, run.denormals, time_text(1e9 * run.seconds),
                         fmt::format("{:.3g}%", 100 * run.subnormal_share),
                         assess(run).tags(Weight::note)}));
    }
  }
  return titled(stencil_note, table.text());
}

std::string sources_markdown(std::span<const Document> documents) {
  std::string text = "\n";
  for (const Document& document : documents) {
    Cells facts{document.partial ? "partial" : "", document.cpu, document.compiler};
    std::erase(facts, "");
    text += "- " + markdown_code(document.file);
    for (const std::string& fact : facts) text += ", " + markdown_text(fact);
    text += (document.command.empty() ? "" : ": " + markdown_code(document.command)) + '\n';
  }
  return text;
}

}  // namespace

std::string overview_markdown(const Overview& overview) {
  std::string summary = bold(overview.headline);
  for (const std::string& total : overview.totals) summary += ' ' + total;
  return fmt::format("# {}\n\n{}\n", markdown_text(overview.title), summary) +
         titled("## Failures", problems_markdown(overview.failures)) +
         titled("## Warnings", problems_markdown(overview.warnings)) +
         titled("## Accuracy", accuracy_markdown(overview.accuracy)) +
         titled("## Conformance", conformance_markdown(overview.conformance)) +
         titled("## Speed against accuracy", speed_markdown(overview)) +
         titled("## Benchmarks", timings_markdown(overview.documents)) +
         titled("## Stencil", stencil_markdown(overview.documents)) +
         titled("## Sources", sources_markdown(overview.documents));
}

}  // namespace fpmath::report
