#include "fpmath/utils/report/text/measures_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

std::string place_text(const Arguments& decimals, const Arguments& exact) {
  return fmt::format("{} ({})", fmt::join(decimals, ", "), fmt::join(exact, ", "));
}

std::string measure_text(double error, const std::string& wide) {
  return wide.empty() ? fmt::format("{:.6g}", error) : ">= " + wide_text(wide, 6);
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
                      measure_text(*row.max_abs, row.wide_max_abs),
                      place_text(row.max_abs_input_decimal, row.max_abs_input),
                      measure_text(*row.max_rel, row.wide_max_rel),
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

}  // namespace fpmath::report
