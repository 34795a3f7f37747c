#include "fpmath/utils/audit/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/audit/flags/flag_watch.h"
#include "fpmath/utils/audit/listed.h"
#include "fpmath/utils/audit/lone_call.h"
#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/audit/search/path_rounds.h"
#include "fpmath/utils/audit/search/search.h"
#include "fpmath/utils/audit/sweep/exhaustive.h"
#include "fpmath/utils/audit/sweep/grid.h"
#include "fpmath/utils/audit/sweep/tile.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/subject/worker/contained.h"
#include "fpmath/utils/support/add_once.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/packing.h"

namespace fpmath::inline audit {

namespace {

/// Whether many results are so far off that they are probably not the function's at all.
bool looks_like_nonsense(const Operation& operation, const Row& row) {
  const auto& bins = row.tally.histogram;
  const Type type = operation.has_flag_rules() ? operation.type : operation.result_type();
  return 4 * (bins[edge_count] + bins[edge_count + 1]) > row.tally.inputs() &&
         row.tally.worst.error > power_of_two(type.precision() - 2);
}

SideEffects effects_of_all_ranks(const SideEffects& own, const Ranks* ranks) {
  if (ranks == nullptr) return own;
  SideEffects all;
  for (const std::string& message : ranks->all_gather(packed(own)))
    merge_effects(all, unpacked<SideEffects>(message));
  return all;
}

/// A program's later calls would run in the mode that this one left, whatever their inputs. So it
/// is a fault of every row, even of one whose flags are not judged.
void add_change_of_mode(const Input& input, Encoding result, Audit& audit) {
  const SignalFinding call{.count = 1, .input = input, .result = result, .last = input[0]};
  for (Row& row : audit.rows) {
    FlagReport& flags = row.flags ? *row.flags : row.flags.emplace();
    if (std::ranges::count(flags.rules, SignalRule::of_modes(), &FlagReport::Broken::rule) > 0)
      continue;
    flags.rules.push_back({SignalRule::of_modes(), call, {call}});
    ++flags.wrong_flags;
  }
}

/// For the rows of whole sweeps, and not those of the named ranges within them.
void add_branches_of_sweep(const AuditContext& context) {
  std::optional<PathRounds> paths;
  for (Row& row : context.audit.rows) {
    if (!row.is_exhaustive() || row.binades.empty()) continue;
    if (!paths) paths.emplace(context, "").learn_only();
    paths->describe(row);
  }
}

auto method_for(const Trial& trial, const AuditRequest& request) {
  const Operation& operation = trial.operation();
  const DeviceAuditor* const device = device_for_tiles(trial, request);
  if (device != nullptr && !device->own_build().empty()) return audit_grid;
  if (is_searched(operation, request)) return audit_by_search;
  return can_certify(operation) ? audit_exhaustively : audit_grid;
}

}  // namespace

bool is_searched(const Operation& operation, const AuditRequest& request) {
  if (request.sweep) return false;
  const double size = size_of(ranges_or_all(operation, request.ranges));
  if (request.search.quick || request.search.forced) return size > most_to_sweep_anyway;
  if (can_certify(operation)) return false;
  const bool may_search = (request.search.wanted || request.search.count.has_value()) &&
                          (operation.arity() != 1 || !has_quick_doubles(operation));
  return size > (may_search ? most_to_sweep_anyway : most_to_sweep);
}

void Audit::warn(const std::string& kind, const std::string& text) {
  if (text.empty()) return;
  warning += (warning.empty() ? "" : "; ") + text;
  add_once(warning_kinds, kind);
}

Audit run_audit(const Trial& trial, const AuditRequest& request, const Workers& workers) {
  for (const Mode mode : trial.modes) trial.subject.require(mode);
  check_sweep(trial, request);
  const Operation& operation = trial.operation();
  Audit audit{.operation = operation,
              .subject = trial.subject.info(),
              .limit = trial.limit,
              .list_readings = request.list_readings,
              .seed = request.search.seed,
              .ftz_implies_daz = flushes_inputs(trial.subject.effect_of(Denormals::ftz)),
              .lanes = trial.subject.lanes(),
              .flags = request.flags,
              .oracle = request.oracle};
  const std::string label = fmt::format("{} {}", operation.label(), audit.subject.library);
  std::optional<FlagWatch> watch;
  if (request.flags.judged && operation.result_index() == 0) watch.emplace(trial, request, audit);
  // A function's first call may be the wrong one, and earlier calls of it were not judged here.
  if (watch || operation.result_index() > 0) restart_workers(trial.subject);
  JobObserver* observer = watch ? &*watch : nullptr;
  std::optional<PlotWatch> plots;
  if (request.plot.wanted) observer = &plots.emplace(trial, request, audit, observer);
  Scheduler scheduler(workers, request.job_prefix + label + ' ', observer);
  const auto time_before = trial.subject.time_in_calls();
  Progress progress(label, workers.show_progress);
  const AuditContext context{
      watch ? watch->trial() : trial, request,      scheduler, progress, audit,
      watch ? &*watch : nullptr,      trial.subject};

  if (!request.list.empty()) audit_list(context);
  if (plots) plots->finish_rows();
  if (!request.list_only) method_for(trial, request)(context);
  if (!request.list_only && !audit.subject.compiler.empty()) add_branches_of_sweep(context);
  if (plots) plots->finish_rows();
  if (watch) watch->finish_rows();
  if (request.shape) check_shape(context);
  if (trial.excluded) {
    audit.excluded = trial.excluded->text();
    for (Row& row : audit.rows) row.bounds += ", except where " + audit.excluded;
    if (!scheduler.stopped() &&
        std::ranges::all_of(audit.rows, [](const Row& row) { return row.tally.inputs() == 0; })) {
      throw Error("--exclude '{}' leaves no input", audit.excluded);
    }
  }

  std::ranges::stable_sort(audit.rows, {}, [&](const Row& row) {
    return std::ranges::find(trial.modes, row.mode) - trial.modes.begin();
  });
  audit.failure = scheduler.failure();
  SideEffects effects;
  const auto unless_it_fails = [&](const auto& step) {
    try {
      step();
    } catch (const SubjectFailure& late) {
      if (!audit.failure) audit.failure = late;
    }
  };
  unless_it_fails([&] {
    if (!audit.failure) repeat_worst_cases(trial, request, audit);
    effects = trial.subject.side_effects();
  });
  effects = effects_of_all_ranks(effects, workers.ranks);
  for (const SideEffect& effect : effects) audit.warn(effect.kind, effect.text);
  const std::optional<SideEffect> change = first_change_of_mode(effects);
  if (change && trial.limit.is_set() && trial.subject.has_signals()) {
    unless_it_fails([&] {
      add_change_of_mode(change->input, trial.subject.call_one(change->input, trial.modes.front()),
                         audit);
    });
  }
  if (audit.subject.signature_assumed && std::ranges::any_of(audit.rows, [&](const Row& row) {
        return looks_like_nonsense(operation, row);
      })) {
    audit.warn(
        "signature",
        fmt::format("these results look like nonsense: {} was assumed to be {}, and --signature "
                    "gives another type",
                    audit.subject.symbol, audit.subject.signature));
  }
  for (const auto& [path, build] : trial.subject.opened()) {
    if (!path.empty()) audit.subject.dependencies[path.substr(path.rfind('/') + 1)] += build;
  }
  audit.interrupted = scheduler.any(interrupted());
  audit.seconds = progress.seconds();
  audit.subject_seconds =
      std::chrono::duration<double>(trial.subject.time_in_calls() - time_before).count();
  return audit;
}

}  // namespace fpmath::inline audit
