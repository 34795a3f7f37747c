#include "fpmath/utils/diff/pairing.h"

#include <algorithm>

#include "fpmath/utils/audit/flags/flag_watch.h"
#include "fpmath/utils/support/add_once.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::diff {
namespace {

bool is_same_code(const Pair& pair) {
  const auto identity = [&](std::size_t side) {
    const SubjectInfo& info = pair.trials[side]->subject.info();
    return std::tie(info.build_id, info.dependencies, info.symbol, info.target, info.entry_offset,
                    info.arguments);
  };
  return !pair.trials[0]->subject.info().build_id.empty() && identity(0) == identity(1);
}

/// The subjects that both selections have, each old one followed by its match.
Selection matched(Both<Selection> selections, const Both<std::string>& specs,
                  std::vector<Unmatched>& unmatched) {
  Selection both{{}, selections[0].is_all};
  for (const Selection& selection : selections) {
    for (const LeftOut& one : selection.left_out) add_once(both.left_out, one);
    for (const std::string& note : selection.notes) add_once(both.notes, note);
  }
  const auto key = [&](std::size_t side, const Subject& subject) {
    const std::string& library = subject.info().library;
    return std::pair(subject.operation().label(),
                     library.starts_with(specs[side]) ? library.substr(specs[side].size()) : "");
  };
  for (auto& before : selections[0].subjects) {
    const auto after = std::ranges::find_if(selections[1].subjects, [&](const auto& one) {
      return one && key(1, *one) == key(0, *before);
    });
    if (after == selections[1].subjects.end()) continue;
    const Operation& operation = before->operation();
    if (const Signature& other = (*after)->operation().signature; other != operation.signature) {
      const std::string cause = fmt::format("it was {}, and is {}",
                                            operation.signature.declaration(), other.declaration());
      if (!both.is_all) throw Error("{} cannot be compared: {}", operation.name(), cause);
      add_once(both.left_out, {operation.name(), specs[1], cause});
      continue;
    }
    both.subjects.push_back(std::move(before));
    both.subjects.push_back(std::move(*after));
  }
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& alone : selections[side].subjects) {
      if (!alone) continue;
      const std::string& function = alone->operation().name();
      if (std::ranges::count(both.left_out, function, &LeftOut::function) == 0)
        add_once(unmatched, {function, alone->info().library, side == 0});
    }
  }
  return both;
}

}  // namespace

DiffPlan plan_diffs(Both<Selection> selections, const Both<std::string>& specs,
                    const AuditOptions& options) {
  DiffPlan planned;
  Selection both = matched(std::move(selections), specs, planned.unmatched);
  if (both.subjects.empty())
    throw Error("{} and {} have no function in common", specs[0], specs[1]);
  // What leaves a subject out of the plan is its operation, so its match goes too.
  planned.plan = plan_audits(std::move(both), options);
  const std::vector<PlannedAudit>& audits = planned.plan.audits;
  for (std::size_t i = 0; i < audits.size(); i += 2) {
    FPMATH_ASSERT(i + 1 < audits.size() &&
                  audits[i].trial.operation() == audits[i + 1].trial.operation());
    planned.pairs.push_back({{&audits[i].trial, &audits[i + 1].trial}, audits[i].request});
  }
  for (const PlannedAudit& one : audits) {
    if (one.request.flags.judged) require_flags(one.trial);
  }
  if (std::ranges::all_of(planned.pairs, is_same_code))
    planned.plan.notes.emplace_back("the old and the new subject are the same code");
  return planned;
}

}  // namespace fpmath::diff
