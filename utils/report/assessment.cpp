#include "fpmath/utils/report/assessment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

using Remarks = std::vector<Remark>;

Weight failure_if(bool fails) { return fails ? Weight::failure : Weight::warning; }

Remark with_example(Remark remark, const Accuracy& row, const Arguments& input,
                    const std::string& result = "") {
  remark.call = call_text(row.function, input, result);
  remark.again = with_input(row.again, input);
  return remark;
}

/// The largest error in ULPs need not be among those that a limit refuses.
bool worst_breaks(const Accuracy& row, const StoredLimit& limit) {
  if (!limit.inside.empty() || !limit.outside.empty()) return false;
  if (limit.correctly_rounded && row.worst_result != row.worst_correct) return true;
  return limit.ulp != "steps" && !limit.max_abs && !limit.max_rel && row.max_ulp > limit.max_ulp;
}

Remark breach_remark(const Accuracy& row) {
  const StoredLimit limit = row.limit.value_or(StoredLimit{});
  Remark remark{Weight::failure, "over the limit",
                fmt::format("{} over the limit of {}; the largest error is {} ULP",
                            count_text(row.over_limit, "result"), stored_limit_text(limit),
                            largest_ulp_text(row, row.max_ulp, 6))};
  if (limit.max_abs && row.max_abs)
    remark.text += fmt::format(", {} absolute", largest_text(row, *row.max_abs));
  if (limit.max_rel && row.max_rel)
    remark.text += fmt::format(", {} relative", largest_text(row, *row.max_rel));
  if (worst_breaks(row, limit)) return with_example(remark, row, row.worst_input, row.worst_result);
  if (row.intervals_over_limit.empty()) return remark;
  return with_example(remark, row, row.intervals_over_limit.front().example);
}

void add_signal_remarks(const Accuracy& row, Remarks& remarks) {
  const auto add_total = [&](std::uint64_t count, const std::string& what) {
    if (count == 0) return;
    remarks.push_back({failure_if(row.limit.has_value()), what,
                       fmt::format("{} with {}", count_text(count, "call"), what)});
  };
  if (row.flag_findings.empty()) {
    add_total(row.wrong_flags.value_or(0), "wrong flags");
    add_total(row.wrong_errno, "wrong errno");
  }
  for (const WrongSignals& one : row.flag_findings) {
    remarks.push_back({failure_if(row.limit.has_value()),
                       one.rule.ends_with("errno") ? "wrong errno" : "wrong flags",
                       fmt::format("{} in {}", one.rule, count_text(one.count, "call")),
                       call_text(row.function, one.input, one.result), one.again});
  }
}

void add_shape_remarks(const Accuracy& row, Remarks& remarks) {
  for (const auto& [property, check] : row.shape.entries) {
    if (check.breaks == 0) continue;
    const bool is_range = property == "range";
    const std::string text =
        fmt::format("{} of {} {}", with_commas(check.breaks), with_commas(check.checked),
                    is_range ? "results outside the function's range" : "checks break " + property);
    remarks.push_back(with_example(
        {failure_if(is_range), is_range ? "out of range" : property, text}, row, check.example));
  }
}

void add_kind_remarks(const Accuracy& row, Remarks& remarks) {
  for (const auto& [kind, count] : row.kinds.entries) {
    if (count == 0 || kind == "inaccurate") continue;
    std::string words = kind;
    std::ranges::replace(words, '_', ' ');
    const Example* found = row.examples.find(kind);
    const Example example = found != nullptr ? *found : Example{};
    remarks.push_back(with_example(
        {Weight::note, words, fmt::format("{} in {}", words, count_text(count, "result"))}, row,
        example.input, example.result));
  }
}

void add_load_remark(const Origin& origin, Remarks& remarks) {
  if (origin.load_effect.empty()) return;
  remarks.push_back({Weight::warning, "load effect", "loading the library " + origin.load_effect});
}

/// What the figures show to be wrong.
Remarks fault_remarks(const Accuracy& row) {
  Remarks remarks;
  if (row.over_limit > 0) remarks.push_back(breach_remark(row));
  if (const auto& lone = row.lone_call) {
    const std::string text =
        fmt::format("a result does not repeat: a lone call is off by {} ULP{}",
                    ulp_text(lone->ulp, 3), lone->over_limit ? ", over the limit" : "");
    remarks.push_back(with_example({failure_if(lone->over_limit), "does not repeat", text}, row,
                                   row.worst_input, lone->result));
  }
  add_signal_remarks(row, remarks);
  add_shape_remarks(row, remarks);
  add_load_remark(row, remarks);
  if (!row.warning.empty()) remarks.push_back({Weight::warning, "warning", row.warning});
  add_kind_remarks(row, remarks);
  return remarks;
}

bool has_failure(const Remarks& remarks) {
  return std::ranges::count(remarks, Weight::failure, &Remark::weight) > 0;
}

/// The first release stored no such words.
std::string evidence_text(const Accuracy& row) {
  if (!row.rests_on.empty()) return row.rests_on;
  const std::string inputs = count_text(row.inputs, "input");
  if (row.partial) return fmt::format("stopped after {}; not a proof", inputs);
  return row.exhaustive ? "all " + inputs : inputs + " tried; not a proof";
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

Assessment sorted(Assessment assessment) {
  std::ranges::stable_sort(assessment.remarks, {}, &Remark::weight);
  return assessment;
}

}  // namespace

std::string_view standing_name(Standing standing) {
  constexpr std::array<std::string_view, 5> names{"fail", "undecided", "unfinished", "pass",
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
  Assessment result{row.limit ? Standing::pass : Standing::measured,
                    row.limit ? stored_limit_text(*row.limit) : "", evidence_text(row),
                    row.not_checked, fault_remarks(row)};
  Remarks& remarks = result.remarks;
  const bool is_unfinished = row.partial || row.verdict == "unfinished";
  const bool is_undecided = row.undecided > 0 && row.limit;
  // A later release may fail a result for a cause, or with a word, that this one does not know.
  const bool is_explained = row.verdict.empty() || row.verdict == "pass" ||
                            row.verdict == "measured" || row.verdict == "unfinished" ||
                            (row.verdict == "undecided" && is_undecided);
  if (!is_explained && !has_failure(remarks))
    remarks.push_back({Weight::failure, row.verdict, result.rests_on});

  if (is_undecided) result.standing = Standing::undecided;
  if (is_unfinished) result.standing = Standing::unfinished;
  if (has_failure(remarks)) result.standing = Standing::fail;
  if (row.undecided > 0) {
    remarks.push_back(with_example({failure_if(is_undecided), "undecided",
                                    count_text(row.undecided, "input") + " could not be judged"},
                                   row, row.undecided_input));
  }
  if (is_unfinished) {
    remarks.push_back({Weight::failure, "unfinished",
                       "the audit stopped after " + count_text(row.inputs, "input")});
  }
  return sorted(std::move(result));
}

Assessment assess(const Conformity& row) {
  Assessment result;
  result.rests_on =
      count_text(row.calls, "call") + " at special values and thresholds; not a proof";
  result.not_checked = row.not_checked.value_or(std::vector<std::string>{});
  if (!row.errno_checked) result.not_checked.emplace_back("errno");
  Remarks& remarks = result.remarks;
  if (row.partial)
    remarks.push_back({Weight::failure, "crash or hang", "a crash or a hang stopped the check"});
  for (const BrokenRule& finding : row.findings) remarks.push_back(rule_remark(row, finding));
  if ((!row.conforms || (row.strict && !row.passes)) && !has_failure(remarks))
    remarks.push_back({Weight::failure, "fails", "it does not conform"});
  result.standing = has_failure(remarks) ? Standing::fail : Standing::pass;
  return sorted(std::move(result));
}

Assessment assess(const StencilRun& run) {
  Assessment result;
  if (run.model_mismatches > 0) {
    result.standing = Standing::fail;
    result.remarks.push_back({Weight::failure, "differs from the model",
                              count_text(run.model_mismatches, "value") + " unlike the model's"});
  }
  if (run.overflowed) {
    result.standing = Standing::fail;
    result.remarks.push_back({Weight::failure, "overflow", "an output overflowed"});
  }
  return result;
}

}  // namespace fpmath::report
