#include "fpmath/utils/audit/flags/flag_watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/subject/abi/array_call.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/subject/signal_column.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline audit {
namespace {

/// What a batch signalled, in runs of calls.
struct Readings {
  std::size_t run;
  std::vector<Raised> entries;

  [[nodiscard]] bool are_silent() const {
    return std::ranges::all_of(entries, [](Raised one) { return one == Raised{}; });
  }
};

/// The signals of lone calls, changed so that they add up to those of each run. What only the run
/// signalled is put down to its first call. With `drops`, no call keeps what the run lacked.
std::vector<Raised> shares_of(const Readings& runs, std::vector<Raised> alone, bool drops) {
  for (std::size_t first = 0; first < alone.size(); first += runs.run) {
    const Raised together = runs.entries[first / runs.run];
    Raised all;
    for (Raised& one : std::span(alone).subspan(first, std::min(runs.run, alone.size() - first))) {
      all.flags |= one.flags;
      all.error_number |= one.error_number;
      if (drops) one.flags &= together.flags;
      if (drops && together.error_number == 0) one.error_number = 0;
    }
    alone[first].flags |= together.flags & ~all.flags & ~cleared_signals;
    if (all.error_number == 0) alone[first].error_number = together.error_number;
  }
  return alone;
}

/// The calls of one job, on one thread.
class WatchedJob {
 public:
  WatchedJob(const FlagRules& rules, std::span<const Mode> modes)
      : watched_(rules.watched()), judge_(flag_judge(rules)) {
    for (const Mode mode : modes) modes_.push_back({mode});
  }

  /// The audit gets the result of each input's first call.
  void call(const Subject& subject, const Batch& batch, Mode mode) {
    // A job starts with a short batch, to learn cheaply whether its calls are silent.
    constexpr std::size_t first_calls = 4096;
    const auto state = std::ranges::find(modes_, mode, &ModeState::mode);
    if (state == modes_.end() || batch.count == 0) return subject.call(batch, mode);
    if (subject.lanes() > 1) return call_with_lanes(subject, batch, *state);
    if (state->tally.inputs > 0 || batch.count < 2 * first_calls)
      return call_scalar(subject, batch, *state);
    const Signature& signature = subject.operation().signature;
    call_scalar(subject, part_of(signature, batch, 0, first_calls), *state);
    call_scalar(subject, part_of(signature, batch, first_calls, batch.count - first_calls), *state);
  }

  [[nodiscard]] Words words() const {
    Words all;
    for (const ModeState& state : modes_) append_words(state.tally, all);
    return all;
  }

 private:
  struct ModeState {
    Mode mode;
    bool was_silent = false;
    FlagTally tally{};
  };

  static constexpr std::size_t long_run = 1024;

  /// After calls that signalled nothing, the next are likely to do the same, and a few readings
  /// show that. Only otherwise does each call get its own.
  void call_scalar(const Subject& subject, const Batch& batch, ModeState& state) {
    if (state.was_silent) {
      const Readings together = read(subject, batch, state.mode, long_run);
      if (together.are_silent()) return judge_silent(batch, state);
      judge_alone(subject, spare_for(subject, batch), state, {&together, 1});
    } else {
      judge_alone(subject, batch, state, {});
    }
  }

  /// The first calls are those of an audit without flags, and so have arrays of every length. The
  /// shorter runs tell the body of an array's loop from its tail.
  void call_with_lanes(const Subject& subject, const Batch& batch, ModeState& state) {
    const Readings whole = read(subject, batch, state.mode, subject.batch_size());
    if (whole.are_silent() && batch.count >= subject.batch_size())
      return judge_silent(batch, state);
    const Batch spare = spare_for(subject, batch);
    const std::array together{read(subject, spare, state.mode, tail_run),
                              read(subject, spare, state.mode, long_run), whole};
    if (std::ranges::all_of(together, &Readings::are_silent)) return judge_silent(batch, state);
    judge_alone(subject, spare, state, together);
  }

  void judge_silent(const Batch& batch, ModeState& state) {
    silence_.resize(std::max(silence_.size(), batch.count));
    judge_->judge(batch, std::span(silence_).first(batch.count), state.mode.rounding, state.tally);
  }

  /// Calls each input alone. If all are right so, what they did `together` is judged too.
  void judge_alone(const Subject& subject, const Batch& batch, ModeState& state,
                   std::span<const Readings> together) {
    FlagTally& tally = state.tally;
    const auto faults = [&] { return tally.wrong_flags + tally.wrong_errno; };
    const std::uint64_t earlier = faults();
    const Readings alone = read(subject, batch, state.mode, 1);
    state.was_silent = alone.are_silent();
    judge_->judge(batch, alone.entries, state.mode.rounding, tally);
    for (const Readings& runs : together) {
      if (faults() != earlier) return;
      const std::vector<Raised> shares = shares_of(runs, alone.entries, subject.lanes() > 1);
      if (shares == alone.entries) continue;
      judge_->judge(batch, shares, state.mode.rounding, tally);
      tally.inputs -= batch.count;
    }
  }

  [[nodiscard]] Readings read(const Subject& subject, Batch batch, Mode mode,
                              std::size_t run) const {
    batch.signals = {.run = run, .watched = run > tail_run ? watched_ | cleared_signals : watched_};
    Readings readings{run, std::vector<Raised>(batch.signals.entries_for(batch.count))};
    batch.signals.entries = readings.entries.data();
    subject.call(batch, mode);
    return readings;
  }

  /// The calls of `batch`, with another place for their results.
  [[nodiscard]] Batch spare_for(const Subject& subject, const Batch& batch) {
    if (!spare_) spare_.emplace(subject.operation().signature);
    spare_->resize(batch.count);
    return {batch.arguments, spare_->batch().results, batch.count};
  }

  int watched_;
  std::unique_ptr<FlagJudge> judge_;
  std::vector<ModeState> modes_;
  std::vector<Raised> silence_;
  std::optional<Columns> spare_;
};

/// Whether the subject sets errno at an edge case that is not excluded, to nearest, without
/// failing.
bool sets_errno(const Trial& trial) {
  const std::vector<Input> inputs = trial.without_excluded(edge_cases(trial.operation()));
  if (inputs.empty()) return false;
  const Columns columns(trial.operation().signature, inputs);
  std::vector<Raised> raised(inputs.size());
  Batch batch = columns.batch();
  batch.signals.entries = raised.data();
  try {
    trial.subject.call(batch, {});
  } catch (const SubjectFailure&) {
    return false;
  }
  return std::ranges::any_of(raised, &Raised::error_number);
}

ErrnoPolicy errno_policy_for(const Trial& trial, ErrnoPolicy wanted) {
  return wanted == ErrnoPolicy::automatic && sets_errno(trial) ? ErrnoPolicy::required : wanted;
}

/// A batch of the stand-in has room for several of the real subject's, and no column of signals.
Abilities stand_in_abilities(Abilities real) {
  real.batch_size *= 8;
  real.on_cpu = false;
  return real;
}

}  // namespace

/// Stands in for the real subject, and hands each batch to the job that its thread is running.
class FlagWatch::StandIn final : public Subject {
 public:
  explicit StandIn(const Subject& real)
      : Subject(real.operation(), real.info(), stand_in_abilities(real.abilities())), real_(real) {}

  using Receiver = std::function<void(const Subject& real, const Batch&, Mode)>;

  /// Runs `job`, whose calls on this thread go to `receiver`.
  void run(const std::function<void()>& job, const Receiver& receiver) const {
    const Receiver*& place = receiver_of_this_thread();
    place = &receiver;
    const auto leave = [&](const Receiver*) { place = nullptr; };
    const std::unique_ptr<const Receiver, decltype(leave)> running(place, leave);
    job();
  }

  void call(const Batch& batch, Mode mode) const override {
    const Receiver* const receiver = receiver_of_this_thread();
    // C does not say which flags go with flushing.
    if (receiver == nullptr || mode.denormals != Denormals::ieee) return real_.call(batch, mode);
    (*receiver)(real_, batch, mode);
  }
  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override {
    return real_.observe(input, mode, before);
  }
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    return real_.reproducer(repeat);
  }

 private:
  [[nodiscard]] const Receiver*& receiver_of_this_thread() const {
    const std::scoped_lock lock(mutex_);
    return receivers_[std::this_thread::get_id()];
  }

  const Subject& real_;
  mutable std::mutex mutex_;
  mutable std::map<std::thread::id, const Receiver*> receivers_;
};

void require_flags(const Trial& trial) {
  if (!trial.operation().has_flag_rules())
    throw Error("--flags: there are no rules for the flags of {}", trial.operation().name());
  if (!trial.subject.has_signals()) {
    throw Error("--flags: {} has no flags or errno to read", trial.subject.info().library);
  }
  if (const SubjectInfo& info = trial.subject.info(); !has_flags(trial.subject)) {
    throw Error("--flags: {} on {} has no exception flags; `fpmath conform` checks its errno",
                info.library, info.target);
  }
  if (std::ranges::count(trial.modes, Denormals::ieee, &Mode::denormals) == 0) {
    throw Error(
        "--flags needs the denormal mode ieee: C does not say which flags go with flushing");
  }
}

FlagWatch::FlagWatch(const Trial& trial, const AuditRequest& request, Audit& audit)
    : request_(request),
      audit_(audit),
      rules_{trial.operation().outputs(), request.flags.strict,
             errno_policy_for(trial, request.flags.errno_policy), request.oracle == Oracle::mpfr},
      stand_in_(std::make_unique<StandIn>(trial.subject)),
      watched_{*stand_in_, trial.modes, trial.limit, trial.excluded},
      tallies_(trial.modes.size()) {
  audit.flags.errno_policy = rules_.errno_policy;
  for (const Operation& output : rules_.outputs) {
    const bool is_certified = !rules_.mpfr_only && can_certify(output);
    rules_.blocks.push_back(is_certified ? std::make_unique<LazyBlocks>(output, trial.modes)
                                         : nullptr);
  }
}

FlagWatch::~FlagWatch() = default;

std::string FlagWatch::key() const {
  constexpr std::array policies{"optional", "required", "ignored"};
  return fmt::format("{}flags, errno {}: ", rules_.strict ? "strict " : "",
                     policies.at(static_cast<std::size_t>(rules_.errno_policy)));
}

Words FlagWatch::watch(const std::function<void()>& job) const {
  WatchedJob calls(rules_, watched_.modes);
  stand_in_->run(job, std::bind_front(&WatchedJob::call, &calls));
  return calls.words();
}

void FlagWatch::collect(std::span<const std::uint64_t> words) {
  finish_rows();
  for (std::vector<FlagTally>& of_mode : tallies_) of_mode.push_back(take_flag_tally(words));
}

std::size_t FlagWatch::jobs() {
  finish_rows();
  return tallies_.front().size();
}

FlagReport FlagWatch::report_since(std::size_t first, std::size_t mode) const {
  std::vector<const FlagTally*> parts;
  for (const FlagTally& tally : std::span(tallies_[mode]).last(tallies_.front().size() - first))
    parts.push_back(&tally);
  const Type argument = audit_.operation.argument_type();
  return summarise_flags(parts, argument, binade_group_shift(argument));
}

void FlagWatch::finish_rows() {
  if (finished_rows_ == audit_.rows.size()) return;
  const Operation& operation = audit_.operation;
  const NumberLine line(operation.argument_type());
  // A sweep of all inputs has a row for each named range too, and each job is inside or outside it.
  const bool has_named_rows = request_.ranges.empty() && can_certify(operation);
  const std::vector<Range> named = has_named_rows ? named_ranges(operation) : std::vector<Range>{};
  const auto tallies_of = [&](const Row& row) -> std::vector<FlagTally>& {
    return tallies_[std::ranges::find(watched_.modes, row.mode) - watched_.modes.begin()];
  };
  const std::span rows = std::span(audit_.rows).subspan(finished_rows_);
  for (Row& row : rows) {
    if (row.mode.denormals != Denormals::ieee) continue;
    const bool is_sweep = row.method == Method::sweep;
    const auto range = is_sweep ? std::ranges::find(named, row.range, &Range::name) : named.end();
    std::vector<const FlagTally*> parts;
    for (const FlagTally& tally : tallies_of(row)) {
      if (range == named.end() || range->contains(line.ordinal(tally.sample)))
        parts.push_back(&tally);
    }
    const int shift = binade_group_shift(line.type());
    const int piece_shift = std::countr_zero(Piece::max_size);
    const FlagReport& flags = row.flags.emplace(
        summarise_flags(parts, line.type(), is_sweep ? std::min(shift, piece_shift) : shift));
    // Were a call to escape the watch, a pass would claim too much.
    if (flags.inputs < row.tally.inputs()) row.partial = true;
  }
  finished_rows_ = audit_.rows.size();
  for (const Row& row : rows) tallies_of(row).clear();
}

}  // namespace fpmath::inline audit
