// A diff as plain text, for the terminal and for JUnit.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/diff/report/diff_report.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/junit.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::diff {
namespace {

std::string raised_text(Raised raised) {
  std::vector<std::string> words = flag_names(raised.flags);
  if ((raised.flags & Raised::changed_modes) != 0) words.emplace_back("a changed mode");
  if (raised.error_number != 0) words.push_back(errno_name(raised.error_number));
  return words.empty() ? "no flag" : fmt::format("{}", fmt::join(words, "+"));
}

std::string error_text(double error) {
  return error == error_beyond_double ? "over 1e+308" : ulp_text(error, 4);
}

std::string intervals_text(const Operation& operation, const ChangeTally& tally) {
  using enum Table::Align;
  Table table({{"inputs"}, {"differ", right}, {"worse", right}, {"better", right}, {"example"}});
  for (const auto& [bounds, counts, example] : tally.intervals) {
    std::vector<std::string> sides;
    for (int k = 0; k < operation.arity(); ++k) {
      const NumberLine line(operation.argument_type(k));
      const auto text = [&](Ordinal x) { return line.type().text(line.encoding(x)); };
      sides.push_back(bounds[k].width() == 0
                          ? text(bounds[k].first)
                          : fmt::format("[{}, {}]", text(bounds[k].first), text(bounds[k].last)));
    }
    table.add({fmt::format("{}", fmt::join(sides, ", ")), with_commas(counts.total()),
               with_commas(counts[Effect::worse]), with_commas(counts[Effect::better]),
               operation.call(example.input)});
  }
  return table.text();
}

std::string row_title(const Diff& diff, const DiffRow& row) {
  return fmt::format("{}, {}, {}", diff.operation.label(), row.name, mode_text(row.mode));
}

/// Its first line follows the row's title.
std::string row_text(const Diff& diff, const DiffRow& row) {
  const ChangeTally& tally = row.tally;
  if (tally.counts.total() == 0) return fmt::format("no difference in {}\n", compared_text(row));
  std::string text =
      fmt::format("{} in {}: {}\n", report::count_text(tally.counts.total(), "difference"),
                  compared_text(row), counts_text(tally.counts));
  constexpr std::array<std::string_view, all_effects.size()> titles{
      "largest loss", "undecided", "largest gain", "even", "another NaN"};
  bool is_first = true;
  for (const Effect effect : all_effects) {
    if (tally.counts[effect] == 0) continue;
    const Change& example = tally.example(effect);
    text += fmt::format("  {}: {}\n", titles[static_cast<std::size_t>(effect)],
                        change_text(diff.operation, example));
    if (!std::exchange(is_first, false)) continue;
    text += fmt::format("    again: {}\n",
                        explain_command(diff.operation, diff.subjects[1], example.input, row.mode));
  }
  return tally.counts.total() > 1 ? text + intervals_text(diff.operation, tally) : text;
}

}  // namespace

std::string compared_text(const DiffRow& row) {
  return fmt::format("{} {}",
                     row.partial                    ? "an unfinished run of"
                     : row.method == Method::search ? "a search of"
                     : row.method == Method::list   ? "a list of"
                                                    : "all",
                     with_commas(row.tally.inputs));
}

std::string counts_text(const Counts& counts) {
  std::vector<std::string> parts;
  for (const Effect effect : all_effects) {
    if (counts[effect] == 0) continue;
    parts.push_back(fmt::format("{} {}", with_commas(counts[effect]),
                                effect == Effect::nan_bits ? "with another NaN" : name(effect)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string change_text(const Operation& operation, const Change& change, std::string_view arrow) {
  const auto step = [&](const auto& both, const auto& text_of) {
    return fmt::format("{} {} {}", text_of(both[0]), arrow, text_of(both[1]));
  };
  const auto& [before, after] = change.results;
  const Type type = operation.result_type();
  std::string text = operation.call(change.input) + " = ";
  if (before == after) {
    text += type.text(after);
  } else if (type.is_nan(before) && type.is_nan(after)) {
    text += "nan " + step(change.results, [&](Encoding x) { return type.bits_text(x); });
  } else {
    text +=
        fmt::format("{}, {} ULP", step(change.results, [&](Encoding x) { return type.text(x); }),
                    step(change.errors, error_text));
  }
  return change.raised[0] == change.raised[1] ? text
                                              : text + ", " + step(change.raised, raised_text);
}

std::string side_text(const SubjectInfo& subject) {
  std::string text = library_text(subject);
  for (const std::string& argument : subject.arguments) {
    if (subject.compiler.empty() || !argument.starts_with("--cflags="))
      text += ' ' + shell_quoted(argument);
  }
  if (!subject.target.empty() && !describes_host(subject.target)) text += " on " + subject.target;
  return text;
}

std::string verdict_text(const DiffReport& report) {
  Counts counts;
  std::size_t rows = 0;
  std::size_t changed = 0;
  bool is_searched = false;
  for (const Diff& diff : report.diffs) {
    for (const DiffRow& row : diff.rows) {
      ++rows;
      changed += row.tally.counts.total() > 0 ? 1 : 0;
      counts.merge(row.tally.counts);
      is_searched = is_searched || row.method == Method::search;
    }
  }
  const bool passes = report.status() == ExitStatus::done;
  std::string text = passes ? "pass: " : "FAIL: ";
  text += changed == 0 ? "no result differs" : counts_text(counts);
  if (changed > 0 && rows > 1) text += fmt::format(", in {} of {} comparisons", changed, rows);
  const auto others = std::ranges::count_if(
      report.events(), [](const Event& event) { return event.status != ExitStatus::done; });
  if (others > 0) text += "; " + report::count_text(others, "other failure");
  return passes && is_searched ? text + "; a search is not a proof" : text;
}

std::string diff_text(const Diff& diff, const Diff* previous) {
  const auto heading = [](const Diff& one) {
    return fmt::format("old: {}\nnew: {}\n\n", side_text(one.subjects[0]),
                       side_text(one.subjects[1]));
  };
  std::string text;
  if (previous == nullptr || heading(*previous) != heading(diff))
    text = fmt::format("{}{}", previous != nullptr ? "\n" : "", heading(diff));
  for (const DiffRow& row : diff.rows) text += row_title(diff, row) + ": " + row_text(diff, row);
  return text;
}

std::string closing_text(const DiffReport& report) {
  std::string text;
  for (const Event& event : report.events())
    text += fmt::format("{}{}\n", event.status == ExitStatus::done ? "note: " : "", event.text);
  return fmt::format("{}\n{}\n", text, verdict_text(report));
}

std::string diff_junit(const DiffReport& report) {
  std::vector<report::JunitCase> cases;
  for (const Diff& diff : report.diffs) {
    for (const DiffRow& row : diff.rows) {
      cases.push_back({diff.operation.name(),
                       fmt::format("{}, {}", row_title(diff, row), diff.subjects[1].library),
                       report.fails(row), row_text(diff, row)});
    }
  }
  for (const Event& event : report.events())
    cases.push_back({event.function, event.text, event.status != ExitStatus::done, event.text});
  return report::junit_text("fpmath diff", cases);
}

}  // namespace fpmath::diff
