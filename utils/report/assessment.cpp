#include "fpmath/utils/report/assessment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fpmath/utils/report/evidence.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

using Remarks = std::vector<Remark>;

Weight failure_if(bool fails) { return fails ? Weight::failure : Weight::warning; }

Remark with_example(Remark remark, const Accuracy& row, const Example& example,
                    Fault fault = Fault::other) {
  remark.call = call_text(row.function, example.input, example.result);
  remark.again = with_input(row.again, example.input);
  remark.fault = fault;
  return remark;
}

/// The line for a broken limit, which stands beside `breach_example`. That example need not have
/// the largest error, so a figure of another input names that input. The error of a correct result
/// is no fault, and is left out.
std::string breach_line(const Accuracy& row) {
  const StoredLimit limit = row.limit.value_or(StoredLimit{});
  const Arguments example = breach_example(row).input;
  std::vector<std::string> figures;
  const auto add = [&](std::string figure, const Arguments& input) {
    if (!input.empty() && input != example) figure += " at " + call_text(row.function, input);
    figures.push_back(std::move(figure));
  };
  const bool counts_ulps =
      std::isfinite(limit.max_ulp) || limit.correctly_rounded || !limit.text.empty();
  if (row.worst_input == example || (counts_ulps && !row.worst_is_correct()))
    add(largest_ulp_text(row, row.max_ulp, 6, row.wide_max_ulp) + " ULP", row.worst_input);
  if (limit.max_abs && row.max_abs > limit.max_abs)
    add(absolute_text(row) + " absolute", row.max_abs_input);
  if (limit.max_rel && row.max_rel > limit.max_rel)
    add(relative_text(row) + " relative", row.max_rel_input);
  return fmt::format("{} over the limit of {}{}{}", count_text(row.over_limit, "result"),
                     stored_limit_text(limit), figures.empty() ? "" : "; the largest error is ",
                     fmt::join(figures, ", "));
}

void add_signal_remarks(const Accuracy& row, Remarks& remarks) {
  const auto add_total = [&](std::uint64_t count, const std::string& what) {
    if (count == 0) return;
    remarks.push_back({failure_if(row.limit.has_value()), what,
                       fmt::format("{} with {}", count_text(count, "call"), what), "", "",
                       Fault::wrong_signals});
  };
  if (row.flag_findings.empty()) {
    add_total(row.wrong_flags.value_or(0), "wrong flags");
    add_total(row.wrong_errno, "wrong errno");
  }
  for (const WrongSignals& one : row.flag_findings) {
    if (!row.wrong_flags) {
      remarks.push_back({Weight::failure, "changes the mode", "a call leaves another mode behind",
                         call_text(row.function, one.input, one.result), one.again});
      continue;
    }
    remarks.push_back({failure_if(row.limit.has_value()),
                       one.rule.ends_with("errno") ? "wrong errno" : "wrong flags",
                       fmt::format("{} in {}", one.rule, count_text(one.count, "call")),
                       call_text(row.function, one.input, one.result), one.again,
                       Fault::wrong_signals});
  }
}

void add_shape_remarks(const Accuracy& row, Remarks& remarks) {
  for (const auto& [property, check] : row.shape.entries) {
    if (check.breaks == 0) continue;
    const bool is_range = property == "range";
    const std::string text =
        fmt::format("{} of {} {}", with_commas(check.breaks), with_commas(check.checked),
                    is_range ? "results outside the function's range" : "checks break " + property);
    remarks.push_back(
        with_example({failure_if(is_range), is_range ? "out of range" : property, text}, row,
                     {check.example, ""}, is_range ? Fault::out_of_range : Fault::other));
  }
}

void add_kind_remarks(const Accuracy& row, Remarks& remarks) {
  for (const auto& [kind, count] : row.kinds.entries) {
    if (count == 0 || kind == "inaccurate") continue;
    std::string words = kind;
    std::ranges::replace(words, '_', ' ');
    const Example* example = row.examples.find(kind);
    remarks.push_back(with_example(
        {Weight::note, words, fmt::format("{} in {}", words, count_text(count, "result"))}, row,
        example != nullptr ? *example : Example{}));
  }
}

/// What the figures show to be wrong.
Remarks fault_remarks(const Accuracy& row) {
  Remarks remarks;
  if (row.over_limit > 0) {
    remarks.push_back(with_example({Weight::failure, "over the limit", breach_line(row)}, row,
                                   breach_example(row), Fault::over_limit));
  }
  if (const auto& lone = row.lone_call) {
    const std::string text =
        fmt::format("a result does not repeat: a lone call is off by {} ULP{}",
                    ulp_text(lone->ulp, 3), lone->over_limit ? ", over the limit" : "");
    remarks.push_back(with_example({failure_if(lone->over_limit), "does not repeat", text}, row,
                                   {row.worst_input, lone->result},
                                   lone->over_limit ? Fault::over_limit : Fault::other));
  }
  add_signal_remarks(row, remarks);
  add_shape_remarks(row, remarks);
  if (!row.load_effect.empty())
    remarks.push_back({Weight::warning, "load effect", "loading the library " + row.load_effect});
  if (!row.warning.empty()) remarks.push_back({Weight::warning, "warning", row.warning});
  add_kind_remarks(row, remarks);
  if (row.undecided > 0) {
    remarks.push_back(with_example({failure_if(row.limit.has_value()), "undecided",
                                    count_text(row.undecided, "input") + " could not be judged"},
                                   row, {row.undecided_input, ""}, Fault::undecided));
  }
  if (row.is_unfinished()) {
    remarks.push_back({Weight::failure, "unfinished",
                       "the audit stopped after " + count_text(row.inputs, "input"), "", "",
                       Fault::unfinished});
  }
  return remarks;
}

Remark rule_remark(const Conformity& row, const BrokenRule& finding) {
  std::vector<std::string> modes;
  modes.reserve(finding.roundings.size());
  for (const std::string& rounding : finding.roundings) modes.push_back(stored_mode_text(rounding));
  std::string text =
      fmt::format("{}, {} by C", finding.rule, finding.required ? "required" : "left open");
  std::string call = call_text(row.function, finding.input, finding.result);
  if (!modes.empty()) {
    text += fmt::format(" ({}; {})", count_text(finding.count, "call"), fmt::join(modes, ", "));
    if (!call.empty()) call += ", " + modes.front();
  }
  const bool is_gross = finding.rule == "wrong-kind" || finding.rule == "wild-result";
  const Weight if_open = is_gross ? Weight::warning : Weight::note;
  return {finding.required || row.strict ? Weight::failure : if_open, finding.rule,
          fmt::format("{}: {}", text, finding.detail), call, finding.again};
}

}  // namespace

void settle(Assessment& assessment) {
  std::ranges::stable_sort(assessment.remarks, {},
                           [](const Remark& one) { return std::pair(one.weight, one.fault); });
  if (const auto [weight, fault] = assessment.gravity(); weight == Weight::failure)
    assessment.standing = words_of(fault).standing;
}

const FaultWords& words_of(Fault fault) {
  static constexpr std::array<FaultWords, 6> words{
      {{Standing::fail, "OVER THE LIMIT", "The limit of {} is broken."},
       {Standing::fail, "OUT OF RANGE", "A result is outside the function's range."},
       {Standing::fail, "WRONG FLAGS OR ERRNO", "Wrong flags or errno fail the audit."},
       {Standing::fail, "FAILED", "The audit fails."},
       {Standing::unfinished, "partial", "The audit did not finish."},
       {Standing::undecided, "UNDECIDED", "The limit of {} may be broken."}}};
  return words.at(static_cast<std::size_t>(fault));
}

std::string_view standing_name(Standing standing) {
  constexpr std::array<std::string_view, 5> names{"fail", "unfinished", "undecided", "pass",
                                                  "measured"};
  return names[static_cast<std::size_t>(standing)];
}

std::string Assessment::tags(Weight least) const {
  std::vector<std::string_view> found;
  for (const Remark& remark : remarks) {
    if (remark.weight <= least && std::ranges::count(found, remark.tag) == 0)
      found.emplace_back(remark.tag);
  }
  return fmt::format("{}", fmt::join(found, ", "));
}

Assessment assess(const Accuracy& row) {
  Assessment result{row.is_limited() ? Standing::pass : Standing::measured,
                    row.limit && row.is_limited() ? stored_limit_text(*row.limit) : "", "",
                    row.not_checked, fault_remarks(row)};
  settle(result);
  // A later release may fail a result for a cause, or with a word, that this one does not know.
  if (!row.verdict.empty() && row.verdict != "pass" && row.verdict != "measured" &&
      !result.fails()) {
    result.rests_on = row.rests_on;
    result.remarks.push_back({Weight::failure, row.verdict, row.rests_on});
    settle(result);
    return result;
  }
  result.rests_on = evidence_text(row, result.fails());
  return result;
}

Assessment assess(const Conformity& row) {
  Assessment result;
  result.standing = Standing::pass;
  result.rests_on =
      count_text(row.calls, "call") + " at special values and thresholds; not a proof";
  result.not_checked = row.not_checked.value_or(std::vector<std::string>{});
  if (!row.errno_checked) result.not_checked.emplace_back("errno");
  Remarks& remarks = result.remarks;
  if (row.partial)
    remarks.push_back({Weight::failure, "crash or hang", "a crash or a hang stopped the check"});
  for (const BrokenRule& finding : row.findings) remarks.push_back(rule_remark(row, finding));
  settle(result);
  if ((!row.conforms || (row.strict && !row.passes)) && !result.fails())
    remarks.push_back({Weight::failure, "fails", "it does not conform"});
  settle(result);
  return result;
}

Assessment assess(const StencilRun& run) {
  Assessment result;
  if (run.model_mismatches > 0) {
    result.remarks.push_back({Weight::failure, "differs from the model",
                              count_text(run.model_mismatches, "value") + " unlike the model's"});
  }
  if (run.overflowed)
    result.remarks.push_back({Weight::failure, "overflow", "an output overflowed"});
  settle(result);
  return result;
}

void decide(Accuracy& row, bool crashed) {
  // `assess` gives the worse of this and of what the figures say.
  row.verdict = standing_name(crashed ? Standing::unfinished : Standing::measured);
  const Assessment assessment = assess(row);
  row.verdict = standing_name(assessment.standing);
  row.rests_on = assessment.rests_on;
}

void decide(Conformity& row) {
  row.conforms = !row.partial && std::ranges::none_of(row.findings, &BrokenRule::required);
  row.passes = row.conforms && (!row.strict || row.findings.empty());
}

ExitStatus exit_status(const Document& document) {
  const auto fails = [](const auto& row) { return assess(row).fails(); };
  if (!document.crashes.empty()) return ExitStatus::subject_crashed;
  if (document.interrupted) return ExitStatus::interrupted;
  if (std::ranges::any_of(document.audits, fails) ||
      std::ranges::any_of(document.conformance, fails))
    return ExitStatus::limit_broken;
  return std::ranges::any_of(document.not_judged, &NotJudged::fails) ? ExitStatus::bad_usage
                                                                     : ExitStatus::done;
}

bool worst_exceeds_ulps(const Accuracy& row, const StoredLimit& limit) {
  return is_uniform(limit) && limit.ulp != "steps" && !limit.max_abs && !limit.max_rel &&
         row.max_ulp > limit.max_ulp;
}

bool worst_is_misrounded(const Accuracy& row, const StoredLimit& limit) {
  return is_uniform(limit) && limit.correctly_rounded && row.worst_result != row.worst_correct;
}

Example breach_example(const Accuracy& row) {
  const StoredLimit limit = row.limit.value_or(StoredLimit{});
  if (worst_exceeds_ulps(row, limit) || worst_is_misrounded(row, limit))
    return {row.worst_input, row.worst_result};
  if (row.intervals_over_limit.empty()) return {};
  const BreachInterval& first = row.intervals_over_limit.front();
  return {first.example, first.example_result};
}

}  // namespace fpmath::report
