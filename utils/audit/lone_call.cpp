#include "fpmath/utils/audit/lone_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <tuple>

#include "fpmath/utils/subject/array_lengths.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {
namespace {

/// Seeded inputs from all over the audit. A function need not take any others.
std::vector<Input> audited_inputs(const Trial& trial, const AuditRequest& request) {
  const Operation& operation = trial.operation();
  Random random(1);
  std::vector<Input> inputs(256);
  if (request.list_only) {
    if (request.list.empty()) return {};
    for (Input& input : inputs) input = request.list[random.up_to(request.list.size() - 1)];
    return trial.without_excluded(inputs);
  }
  const std::vector<Range> ranges = ranges_or_all(operation, request.ranges);
  for (int k = 0; k < operation.arity(); ++k) {
    const NumberLine line(operation.argument_type(k));
    const std::vector<Stretch>& stretches = ranges[k].stretches;
    for (Input& input : inputs) {
      const Stretch& stretch = stretches[random.up_to(stretches.size() - 1)];
      input.at(k) = line.encoding(stretch.at(random.wide_up_to(stretch.width())));
    }
  }
  return trial.without_excluded(inputs);
}

/// Whether a call may start with flags set. They would trap if the subject has unmasked them.
bool takes_stale_signals(const Subject& subject) {
  return subject.has_signals() && subject.info().load_effect.empty() &&
         !first_change_of_mode(subject.side_effects());
}

/// The results of calls that start with the flags and errno that earlier errors may have left.
std::vector<Encoding> results_after_errors(const Trial& trial, const Input& input, Mode mode) {
  std::vector<Encoding> results;
  for (const Signals stale : {Signals{0, 0}, {FE_ALL_EXCEPT, EDOM}, {FE_ALL_EXCEPT, ERANGE}})
    results.push_back(trial.subject.observe(input, mode, stale).result);
  return results;
}

std::optional<LoneCall> differing_lone_call(const Trial& trial, const Row& row,
                                            std::span<const Encoding> results) {
  const Operation& operation = trial.operation();
  const Case& worst = row.tally.worst.at;
  const auto judge = judge_for(operation, trial.limit);
  const Mode mode = trial.effective(row.mode);
  std::optional<LoneCall> other;
  bool repeats = false;
  bool is_news = false;
  for (const Encoding result : results) {
    if (is_same_result(operation, worst.input, mode, result, worst.result)) {
      repeats = true;
      continue;
    }
    const Verdict verdict = judge->precise_verdict(worst.input, result, mode);
    const LoneCall one{result, verdict.error, verdict.breach == Breach::yes};
    const bool shows_more = one.error > row.tally.worst.error ||
                            (one.breaks_limit && row.tally.breaches.count == 0) ||
                            (verdict.is_misrounded() && row.tally.misrounded() == 0);
    if (!other || std::tuple(one.breaks_limit, shows_more, one.error) >
                      std::tuple(other->breaks_limit, is_news, other->error)) {
      other = one;
    }
    is_news = is_news || shows_more;
  }
  return repeats && !is_news ? std::nullopt : other;
}

}  // namespace

void repeat_worst_cases(const Trial& trial, const AuditRequest& request, Audit& audit) {
  const Operation& operation = trial.operation();
  const auto others =
      trial.subject.lanes() > 1 ? audited_inputs(trial, request) : std::vector<Input>{};
  const bool tries_stale_signals = takes_stale_signals(trial.subject);
  bool warned = false;
  for (Row& row : audit.rows) {
    if (row.tally.judged() == 0) continue;
    const Case& worst = row.tally.worst.at;
    std::vector<Encoding> results = results_in_all_places(trial.subject, operation.result_index(),
                                                          worst.input, others, row.mode);
    bool heeds_signals = false;
    if (tries_stale_signals) {
      const std::vector<Encoding> more = results_after_errors(trial, worst.input, row.mode);
      heeds_signals = std::ranges::count(more, more.front()) != std::ssize(more);
      results.insert(results.end(), more.begin(), more.end());
    }
    row.lone_call = differing_lone_call(trial, row, results);
    if (!row.lone_call || std::exchange(warned, true)) continue;
    audit.warn(
        "lone_call",
        fmt::format(
            "{} gave {}, which does not repeat in a lone call: that gives {}, {:.3g} ULP off by "
            "MPFR{}{}",
            operation.call(worst.input), operation.result_text(worst.result),
            operation.result_text(row.lone_call->result), row.lone_call->error,
            row.lone_call->breaks_limit ? ", and breaks the limit" : "",
            heeds_signals ? "; it varies with the errno and flags that earlier calls left" : ""));
  }
}

}  // namespace fpmath::inline audit
