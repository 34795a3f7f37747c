#include "fpmath/utils/report/text/flags_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::report {
namespace {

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
