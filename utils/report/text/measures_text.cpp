#include "fpmath/utils/report/text/measures_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fpmath/utils/support/text.h"

namespace fpmath {

std::string measures_text(const Audit& audit, const Row& row) {
  const Operation& operation = audit.operation;
  const Tally& tally = row.tally;
  const auto place = [&](const Case& one) {
    std::vector<std::string> decimals(operation.arity());
    for (int i = 0; i < operation.arity(); ++i)
      decimals[i] = operation.argument_type(i).decimal_text(one.input[i]);
    return fmt::format("{} ({})", fmt::join(decimals, ", "),
                       fmt::join(operation.arguments(one.input), ", "));
  };
  std::string text;
  if (tally.undecided.count > 0) {
    text += fmt::format("  undecided, so in no other figure: {}, such as {}\n",
                        with_commas(tally.undecided.count), place(tally.undecided.first));
  }
  if (tally.judged() == 0) return text;
  text += fmt::format("  worst input: {}\n", place(tally.worst.at));
  if (!row.is_measured()) return text;
  const auto& [inputs, absolute, relative, error_sum, signed_sum] = tally.measures;
  text += fmt::format("  max absolute error: {:.6g} at {}\n", absolute.error, place(absolute.at));
  text += fmt::format("  max relative error: {:.6g} at {}\n", relative.error, place(relative.at));
  if (!row.has_mean() || tally.histogram.back() == inputs) return text;
  return text + fmt::format("  mean {}error: {:.4g} ULP, bias {:+.4g} ULP\n",
                            tally.histogram.back() > 0 ? "finite " : "", row.mean_ulp(),
                            row.bias_ulp());
}

std::string shape_text(const Audit& audit, const Row& row) {
  if (!row.shape) return "";
  const auto line = [&](const std::string& what, std::string_view of, const ShapeCount& count) {
    if (count.checked == 0) return fmt::format("  {}: nothing to check\n", what);
    const std::string example =
        count.breaks > 0 ? ", such as at " + audit.operation.arguments({count.example})[0] : "";
    return fmt::format("  {}: {} of {} {}{}\n", what, with_commas(count.breaks),
                       with_commas(count.checked), of, example);
  };
  const Type type = audit.operation.result_type();
  return line(fmt::format("outside [{}, {}]", type.decimal_text(row.shape->lowest),
                          type.decimal_text(row.shape->highest)),
              "results", row.shape->range) +
         line("breaks in monotonicity", "steps", row.shape->monotonicity) +
         line("breaks in symmetry", "pairs", row.shape->symmetry);
}

}  // namespace fpmath
