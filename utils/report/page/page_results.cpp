#include "fpmath/utils/report/page/page_results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/report/page/page_binades.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/plot/plot_files.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/identity.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// What a function is called in every format: "exp" for expf, and "sincos (cos)" for that output of
/// sincosl.
std::string family_of(const Origin& origin) {
  static const auto c_functions = [] {
    std::map<std::string, std::string> families;
    for (const Operation& one : all_operations()) families[one.name()] = one.function->name;
    return families;
  }();
  Origin plain = origin;
  if (const auto known = c_functions.find(origin.function); known != c_functions.end()) {
    plain.function = known->second;
    return plain.label();
  }
  // A formula that is spelled out begins with its formats, as in "binary32:x*x".
  if (spells_formula(origin.function)) return origin.function.substr(origin.function.find(':') + 1);
  // A named formula, such as geluf, ends in its format's suffix.
  for (const FormatId format : all_formats) {
    const FormatLayout& layout = layout_of(format);
    if (layout.name == origin.format && origin.function.ends_with(layout.suffix))
      plain.function.resize(origin.function.size() - layout.suffix.size());
  }
  return plain.label();
}

template <typename Record>
Json common_cell(const Entry<Record>& entry) {
  return {{"line", entry.line},
          {"column", entry.column},
          {"family", family_of(*entry.row)},
          {"standing", standing_name(entry.assessment.standing)},
          {"tags", entry.assessment.tags(Weight::warning)}};
}

Json common_detail(const Origin& origin, const Assessment& assessment, const std::string& verdict) {
  std::vector<std::string> facts{
      origin.format, origin.version, (describes_host(origin.target) ? "host " : "") + origin.target,
      origin.build_id.empty() ? "" : "build " + origin.build_id.substr(0, 12)};
  std::erase(facts, "");
  return {{"function", origin.function},
          {"library", origin.library},
          {"origin", fmt::format("{}", fmt::join(facts, " · "))},
          {"verdict", verdict},
          {"restsOn", assessment.rests_on},
          {"notChecked", fmt::format("{}", fmt::join(assessment.not_checked, "; "))},
          {"remarks", page_remarks(assessment.remarks)}};
}

/// A class of report.css.
std::string_view band_of(const Accuracy& row) {
  if (row.judged() == 0) return "unknown";
  if (row.misrounded == 0 && !row.lone_call) return is_proven_correct(row) ? "exact" : "clean";
  const double largest = row.largest_ulp();
  return largest <= 1 ? "one" : largest <= 4 ? "few" : "many";
}

std::string verdict_sentence(const Assessment& assessment) {
  if (assessment.standing == Standing::pass) return "Within the limit of " + assessment.limit;
  if (assessment.standing == Standing::measured) return "No limit was set";
  return fmt::format(
      "Fails: {}. {}", assessment.tags(Weight::failure),
      assessment.limit.empty() ? "No limit was set" : "The limit is " + assessment.limit);
}

/// Pairs of a value and its label.
Json page_figures(const Accuracy& row) {
  Json figures = Json::array();
  const auto add = [&](const std::string& value, const std::string& label) {
    figures.push_back(Json::array({value, label}));
  };
  if (row.judged() > 0)
    add(largest_ulp_text(row, row.largest_ulp(), 9, row.wide_max_ulp), "largest error, ULP");
  add(with_commas(row.misrounded), "misrounded of " + with_commas(row.inputs));
  if (row.flushed > 0) add(with_commas(row.flushed), "flushed");
  if (row.limit) add(with_commas(row.over_limit), "over the limit");
  if (row.undecided > 0) add(with_commas(row.undecided), "undecided");
  if (row.wrong_flags) add(with_commas(*row.wrong_flags), "wrong flags");
  if (row.wrong_flags && !row.errno_ignored) add(with_commas(row.wrong_errno), "wrong errno");
  if (row.max_abs) add(absolute_text(row), "largest absolute error");
  if (row.max_rel) add(relative_text(row), "largest relative error");
  if (row.mean_ulp) add(fmt::format("{:.3g}", *row.mean_ulp), "mean error, ULP");
  if (row.bias_ulp) add(fmt::format("{:+.3g}", row.bias_ulp->value), "bias, ULP");
  for (const auto& [property, check] : row.shape.entries) {
    if (check.checked > 0) add(with_commas(check.breaks), "breaks in " + property);
  }
  return figures;
}

Json page_intervals(const Accuracy& row) {
  constexpr std::size_t most_intervals = 20;
  const std::span all = row.intervals_over_limit;
  Json lines = Json::array();
  for (const BreachInterval& one : all.first(std::min(all.size(), most_intervals))) {
    lines.push_back(Json::array({one.from, one.to, with_commas(one.over_limit),
                                 largest_ulp_text(row, one.max_ulp, 4, one.wide_max_ulp)}));
  }
  return lines;
}

}  // namespace

Json page_remarks(const std::vector<Remark>& remarks) {
  constexpr std::array<std::string_view, 3> weights{"failure", "warning", "note"};
  Json all = Json::array();
  for (const Remark& remark : remarks) {
    Json& json = all.emplace_back();
    json["weight"] = weights[static_cast<std::size_t>(remark.weight)];
    json["text"] = remark.text;
    json["call"] = remark.call;
    json["again"] = remark.again;
  }
  return all;
}

Json page_cell(const Entry<Accuracy>& entry) {
  const Accuracy& row = *entry.row;
  Json cell = common_cell(entry);
  cell["format"] = row.format;
  cell["range"] = row.range;
  cell["mode"] = stored_mode_text(row.rounding, row.denormals);
  if (entry.within) cell["named"] = true;
  cell["text"] = cell_text(row);
  cell["count"] = with_commas(row.misrounded);
  cell["band"] = band_of(row);
  cell["limit"] = entry.assessment.limit;
  return cell;
}

Json page_cell(const Entry<Conformity>& entry) {
  Json cell = common_cell(entry);
  cell["text"] = entry.assessment.fails() ? "fails" : "conforms";
  cell["band"] = "clean";
  return cell;
}

Json page_detail(const Entry<Accuracy>& entry, std::size_t most_bars) {
  const Accuracy& row = *entry.row;
  Json detail = common_detail(row, entry.assessment, verdict_sentence(entry.assessment));
  detail["scope"] =
      fmt::format("Range {}{}, {}.", row.range, row.bounds.empty() ? "" : " (" + row.bounds + ')',
                  stored_mode_text(row.rounding, row.denormals));
  detail["figures"] = page_figures(row);
  std::string worst = call_text(row.function, row.worst_input, row.worst_result);
  if (!worst.empty() && !row.worst_correct.empty()) worst += "; correct is " + row.worst_correct;
  detail["worst"] = worst;
  detail["again"] = row.again;
  detail["explain"] = trimmed(without_input(row.again));
  detail["intervals"] = page_intervals(row);
  detail["intervalCount"] = row.intervals_over_limit.size();
  if (row.limit && is_in_plain_ulps(*row.limit)) detail["plainLimit"] = row.limit->max_ulp;
  const std::size_t stride = (row.binades.size() + most_bars - 1) / most_bars;
  detail["binades"] = packed_binades(row, stride);
  detail["merged"] = stride > 1;
  if (row.plot) detail["plot"] = plot_svg({&row, 1});
  detail["histogram"] = row.histogram;
  detail["misrounded"] = row.misrounded;
  detail["directed"] = row.rounding != "nearest";
  return detail;
}

Json page_detail(const Entry<Conformity>& entry) {
  const Assessment& assessment = entry.assessment;
  const std::string verdict =
      assessment.fails() ? "Fails: " + assessment.tags(Weight::failure) : "Conforms";
  return common_detail(*entry.row, assessment,
                       verdict + (entry.row->strict ? ", under --strict" : ""));
}

}  // namespace fpmath::report
