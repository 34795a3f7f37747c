#include "fpmath/utils/audit/lone_call.h"

#include <fmt/format.h>

#include <tuple>

#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {
namespace {

std::optional<LoneCall> differing_lone_call(const Trial& trial, const Row& row) {
  const Operation& operation = trial.operation();
  const Case& worst = row.tally.worst.at;
  const auto judge = judge_for(operation, trial.limit);
  const auto is_nan = [&](Encoding one) {
    return (operation.result_type().class_of(one) & nans) != 0;
  };
  std::optional<LoneCall> other;
  bool repeats = false;
  bool is_news = false;
  for (const Encoding result : trial.subject.lone_results(worst.input, row.mode)) {
    if (result == worst.result || (is_nan(result) && is_nan(worst.result))) {
      repeats = true;
      continue;
    }
    const Verdict verdict = judge->precise_verdict(worst.input, result, trial.effective(row.mode));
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

void repeat_worst_cases(const Trial& trial, Audit& audit) {
  const Operation& operation = trial.operation();
  bool warned = false;
  for (Row& row : audit.rows) {
    if (row.tally.judged() == 0) continue;
    row.lone_call = differing_lone_call(trial, row);
    if (!row.lone_call || std::exchange(warned, true)) continue;
    const Case& worst = row.tally.worst.at;
    audit.warn(fmt::format(
        "{} gave {}, which does not repeat in a lone call: that gives {}, {:.3g} ULP off by MPFR{}",
        operation.call(worst.input), operation.result_text(worst.result),
        operation.result_text(row.lone_call->result), row.lone_call->error,
        row.lone_call->breaks_limit ? ", and breaks the limit" : ""));
  }
}

}  // namespace fpmath::inline audit
