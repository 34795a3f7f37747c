#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/diff/report/diff_report.h"
#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/markdown_table.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::diff {
namespace {

/// For each of the two lists. Together they stay well below the 65,536 characters of a comment.
constexpr std::size_t most_characters = 25'000;

std::string cell(std::string_view text) { return report::markdown_text(printable(text)); }

std::string more_text(std::size_t count) {
  return count == 0 ? "" : fmt::format("\nAnd {} more, which `--json` lists.\n", count);
}

std::string events_markdown(const DiffReport& report) {
  std::vector<Event> events = report.events();
  std::ranges::stable_partition(events,
                                [](const Event& one) { return one.status != ExitStatus::done; });
  std::string text;
  std::size_t shown = 0;
  for (; shown < events.size() && text.size() < most_characters; ++shown) {
    text +=
        fmt::format("- {}: {}\n", events[shown].status != ExitStatus::done ? "**FAIL**" : "Note",
                    cell(events[shown].text));
  }
  return (text.empty() ? "" : "\n") + text + more_text(events.size() - shown);
}

struct Line {
  const Diff* diff;
  const DiffRow* row;
};

std::string rows_markdown(const DiffReport& report, std::span<const Line> lines) {
  using enum report::MarkdownTable::Role;
  report::MarkdownTable table({{"Verdict"},
                               {"Function"},
                               {"Old", context},
                               {"New", context},
                               {"Inputs", context},
                               {"Mode", context},
                               {"Compared"},
                               {"Differ", figure},
                               {"Worse", figure},
                               {"Better", figure},
                               {"Example"}});
  std::size_t characters = 0;
  for (const auto& [diff, row] : lines) {
    if (characters > most_characters) break;
    const Counts& counts = row->tally.counts;
    const auto effect =
        std::ranges::find_if(all_effects, [&](Effect one) { return counts[one] > 0; });
    std::vector<std::string> cells{
        report.fails(*row) ? "**FAIL**" : "pass",
        cell(diff->operation.label()),
        cell(side_text(diff->subjects[0])),
        cell(side_text(diff->subjects[1])),
        cell(row->name),
        mode_text(row->mode),
        compared_text(*row),
        with_commas(counts.total()),
        with_commas(counts[Effect::worse]),
        with_commas(counts[Effect::better]),
        effect == all_effects.end()
            ? ""
            : cell(change_text(diff->operation, row->tally.example(*effect), "→"))};
    for (const std::string& one : cells) characters += one.size() + 3;
    table.add(std::move(cells));
  }
  return table.text() + more_text(lines.size() - table.size());
}

}  // namespace

std::string diff_markdown(const DiffReport& report) {
  std::vector<Line> changed;
  std::size_t same = 0;
  for (const Diff& diff : report.diffs) {
    for (const DiffRow& row : diff.rows) {
      if (row.tally.counts.total() > 0 || row.partial) {
        changed.push_back({&diff, &row});
      } else {
        ++same;
      }
    }
  }
  std::ranges::stable_sort(changed, std::greater(), [&](const Line& line) {
    return std::pair(report.fails(*line.row), line.row->tally.counts[Effect::worse] > 0);
  });
  std::string text = fmt::format("### fpmath diff: {}\n{}{}", verdict_text(report),
                                 events_markdown(report), rows_markdown(report, changed));
  if (same > 0)
    text += fmt::format("\nNo difference in {}.\n", report::count_text(same, "comparison"));
  return text;
}

}  // namespace fpmath::diff
