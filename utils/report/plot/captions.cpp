#include "fpmath/utils/report/plot/captions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/plot/scales.h"
#include "fpmath/utils/support/add_once.h"

namespace fpmath::report {

std::string panel_scope(PanelRows rows) {
  std::vector<std::string> phrases;
  for (const Accuracy* row : rows) {
    add_once(phrases, row->method == "list"                          ? "The inputs of " + row->range
                      : row->range == "all" && row->excluded.empty() ? "The range of all inputs"
                                                                     : "The range " + row->bounds);
  }
  for (const Accuracy* row : rows) {
    if (row->limit) add_once(phrases, "The limit is " + stored_limit_text(*row->limit));
  }
  return fmt::format("{}.", fmt::join(phrases, ". "));
}

std::vector<std::string> panel_cautions(PanelRows rows) {
  std::vector<std::string> cautions;
  for (const Accuracy* row : rows) {
    const auto add_if = [&](bool holds, const char* text) {
      if (holds) add_once(cautions, text);
    };
    add_if(row->is_unfinished(), "Unfinished: the run stopped early, so inputs are missing.");
    add_if(row->method == "search",
           "Sampled: larger errors may lie between the inputs that were tried.");
    add_if(row->judged() < row->inputs, "Undecided inputs have no error, and are not shown.");
    const std::uint64_t* const zeros = row->kinds.find("zero_sign");
    add_if(zeros != nullptr && *zeros > 0, "Some zeros have the wrong sign, which no error shows.");
    add_if(row->lone_call.has_value(),
           "The worst input gave another result in a lone call, which is not shown.");
    add_if(plot_of(*row).has_unranked,
           "Wrong results far beyond overflow may be up to twice as far off as shown.");
  }
  return cautions;
}

std::string series_caption(const Accuracy& row) {
  std::string text = row.library_and_version();
  if (!row.symbol.empty() && row.symbol != row.function) text += ' ' + row.symbol;
  text += ", " + stored_mode_text(row.rounding, row.denormals);
  if (row.judged() == 0) return text + ": no input was judged";
  text +=
      fmt::format(": worst {} ULP at {}", largest_ulp_text(row, row.max_ulp, 4, row.wide_max_ulp),
                  fmt::join(row.worst_input_decimal, ", "));
  if (!plot_of(row).by.empty() && !plot_of(row).worst.empty())
    text += fmt::format(" ({:.6g} on the axis)", position_of(plot_of(row).worst.front()));
  const std::string inputs = count_text(row.judged(), "input");
  text += row.method == "search" ? "; a sample of " + inputs
          : row.method == "list" ? fmt::format("; {} of {}", inputs, row.range)
          : is_complete(row)     ? "; all " + inputs
                                 : "; only " + inputs;
  if (row.over_limit > 0)
    text += fmt::format("; {} over the limit", count_text(row.over_limit, "result"));
  return text;
}

double limit_line(const Accuracy& row) {
  if (!row.limit || !is_uniform(*row.limit) || row.limit->max_abs || row.limit->max_rel) return 0;
  if (!row.limit->text.empty()) return 0;
  const double ulps = row.limit->ulp == "exact" ? row.limit->max_ulp : infinite_error;
  // In a directed mode, an error of any size can be on the wrong side.
  if (row.limit->correctly_rounded) return row.rounding == "nearest" ? std::min(ulps, 0.5) : 0;
  return std::isfinite(ulps) ? ulps : 0;
}

}  // namespace fpmath::report
