#include "fpmath/utils/report/text/flags_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath {
namespace {

std::string broken_text(const Audit& audit, const Row& row, const FlagReport::Broken& broken) {
  constexpr std::size_t most_shown = 8;
  const SignalFinding& all = broken.all;
  const std::vector<std::string> flags = flag_names(all.raised.flags);
  Table table({{"  interval"}, {"inputs", Table::Align::right}});
  const std::span intervals = broken.intervals;
  for (const SignalFinding& part : intervals.first(std::min(intervals.size(), most_shown))) {
    const auto [low, high] = bounds_of(audit.operation, {part.input[0], part.last, {}});
    table.add({fmt::format("  [{}, {}]", low, high), with_commas(part.count)});
  }
  if (intervals.size() > most_shown) {
    table.add({fmt::format("  and {} more, in the JSON", intervals.size() - most_shown)});
  }
  return fmt::format("  {}: {}, such as {} = {}, with {}{} and errno {}\n    again: {}\n{}",
                     broken.rule.name(), with_commas(all.count), audit.operation.call(all.input),
                     audit.operation.result_text(all.result), fmt::join(flags, ", "),
                     flags.empty() ? "no flag" : "", errno_name(all.raised.error_number),
                     explain_command(audit.operation, audit.subject, all.input, row.mode),
                     table.text());
}

}  // namespace

std::string flags_text(const Audit& audit, const Row& row) {
  if (!row.flags) return "";
  std::string text = fmt::format("\n  wrong flags: {}", with_commas(row.flags->wrong_flags));
  if (audit.flags.errno_policy != ErrnoPolicy::ignored)
    text += fmt::format("; wrong errno: {}", with_commas(row.flags->wrong_errno));
  if (audit.flags.errno_policy == ErrnoPolicy::automatic)
    text += " (not required: it sets none at its special values)";
  text += '\n';
  if (const SignalFinding& open = row.flags->undecided; open.count > 0) {
    text += fmt::format("  undecided flags: {}, such as {}\n", with_commas(open.count),
                        audit.operation.call(open.input));
  }
  for (const FlagReport::Broken& broken : row.flags->rules) text += broken_text(audit, row, broken);
  return text;
}

}  // namespace fpmath
