#include "fpmath/utils/report/text/row_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::report {
namespace {

std::string place_text(const Arguments& decimals, const Arguments& exact) {
  if (decimals == exact) return fmt::format("{}", fmt::join(exact, ", "));
  return fmt::format("{} ({})", fmt::join(decimals, ", "), fmt::join(exact, ", "));
}

std::string measure_text(const Accuracy& row, double error, const std::string& wide) {
  if (!row.pair_format.empty() && wide.empty() && std::isfinite(error) && error > 0)
    return fmt::format("{} ({:.6g})",
                       power_text(error, is_complete(row) ? Rounding::up : Rounding::down), error);
  return wide.empty() ? fmt::format("{:.6g}", error) : ">= " + wide_text(wide, 6);
}

std::string broken_text(const Accuracy& row, const WrongSignals& broken) {
  constexpr std::size_t most_shown = 8;
  Table table({{"  interval"}, {"inputs", Table::Align::right}});
  const std::span intervals = broken.intervals;
  for (const SignalInterval& part : intervals.first(std::min(intervals.size(), most_shown)))
    table.add({fmt::format("  [{}, {}]", part.from, part.to), with_commas(part.count)});
  if (intervals.size() > most_shown) {
    table.add({fmt::format("  and {} more, in the JSON", intervals.size() - most_shown)});
  }
  return fmt::format("  {}: {}, such as {}, with {}{} and errno {}\n    again: {}\n{}", broken.rule,
                     with_commas(broken.count),
                     call_text(row.function, broken.input, broken.result),
                     fmt::join(broken.flags, ", "), broken.flags.empty() ? "no flag" : "",
                     broken.error_number, broken.again, table.text());
}

}  // namespace

std::string measures_text(const Accuracy& row) {
  std::string text;
  if (row.inputs > row.judged()) {
    text += fmt::format("  undecided, so in no other figure: {}, such as {}\n",
                        with_commas(row.inputs - row.judged()),
                        place_text(row.undecided_input_decimal, row.undecided_input));
  }
  text += fmt::format("  worst input: {}\n", place_text(row.worst_input_decimal, row.worst_input));
  if (!row.max_abs || !row.max_rel) return text;
  text += fmt::format("  max absolute error: {} at {}\n  max relative error: {} at {}\n",
                      measure_text(row, *row.max_abs, row.wide_max_abs),
                      place_text(row.max_abs_input_decimal, row.max_abs_input),
                      measure_text(row, *row.max_rel, row.wide_max_rel),
                      place_text(row.max_rel_input_decimal, row.max_rel_input));
  const std::uint64_t infinite = row.histogram.back();
  if (!row.mean_ulp || !row.bias_ulp || infinite == row.judged()) return text;
  return text + fmt::format("  mean {}error: {:.4g} ULP, bias {:+.4g} ULP\n",
                            infinite > 0 ? "finite " : "", *row.mean_ulp, row.bias_ulp->value);
}

std::string shape_text(const Accuracy& row) {
  std::string text;
  for (const auto& [property, check] : row.shape.entries) {
    const bool is_range = property == "range";
    text += is_range ? fmt::format("  outside [{}]: ", fmt::join(check.bounds, ", "))
                     : fmt::format("  breaks in {}: ", property);
    if (check.checked == 0) {
      text += "nothing to check\n";
      continue;
    }
    const char* const counted = is_range ? "results" : property == "symmetry" ? "pairs" : "steps";
    text += fmt::format("{} of {} {}{}\n", with_commas(check.breaks), with_commas(check.checked),
                        counted, check.example.empty() ? "" : ", such as at " + check.example[0]);
  }
  return text;
}

std::string branches_text(const Accuracy& row) {
  constexpr std::size_t most_shown = 8;
  if (!row.unwatched.empty()) return fmt::format("  branches not watched: {}\n", row.unwatched);
  if (!row.branches || row.branches->total == 0) return "";
  const std::span lines = row.branches->unreached;
  std::string text =
      fmt::format("  branches reached: {} of {}", row.branches->reached, row.branches->total);
  for (std::size_t i = 0; i < std::min(lines.size(), most_shown); ++i) {
    const auto& [file, line] = lines[i];
    text += i == 0 ? "; not all at " : ", ";
    if (i == 0 || file != lines[i - 1].file) text += file.substr(file.rfind('/') + 1) + ':';
    text += std::to_string(line);
  }
  if (lines.size() > most_shown)
    text += fmt::format(" and {} more, in the JSON", lines.size() - most_shown);
  return text + '\n';
}

std::string path_text(const Accuracy& row, const Arguments& input) {
  if (!row.branches || row.branches->total == 0) return "";
  const auto path = std::ranges::find(row.branches->failing_paths, input, &FailingPath::input);
  if (path == row.branches->failing_paths.end()) return "";
  std::vector<std::string> sides;
  sides.reserve(path->from.size());
  for (std::size_t k = 0; k < path->from.size(); ++k)
    sides.push_back(fmt::format("[{}, {}]", path->from[k], path->to[k]));
  return fmt::format("  its path: {}\n", fmt::join(sides, " by "));
}

std::string flags_text(const Accuracy& row) {
  if (!row.wrong_flags) return "";
  std::string text = fmt::format("\n  wrong flags: {}", with_commas(*row.wrong_flags));
  if (!row.errno_ignored) {
    text += fmt::format("; wrong errno: {}", with_commas(row.wrong_errno));
    if (!row.errno_required) text += " (not required: it sets none at its special values)";
  }
  text += '\n';
  if (row.undecided_flags > 0) {
    text += fmt::format("  undecided flags: {}, such as {}\n", with_commas(row.undecided_flags),
                        call_text(row.function, row.undecided_flags_input));
  }
  for (const WrongSignals& broken : row.flag_findings) text += broken_text(row, broken);
  return text;
}

}  // namespace fpmath::report
