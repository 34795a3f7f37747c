#include "fpmath/utils/conform/function_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/conform/observe.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline conform {
namespace {

/// A lone call is slow, so side effects are sought only at the edge cases. Past this many, that is
/// done in the first mode and the last only. A call that sets the mode changes one of them.
constexpr std::size_t most_observed_in_every_mode = 768;

/// A call that starts with the signals `stale`, as earlier calls may leave them, must do what the
/// `fresh` one did, which started with none. It must also leave those signals and the modes alone.
std::vector<Departure> stale_departures(const Subject& subject, const Input& input, Mode mode,
                                        const Observation& fresh, Signals stale) {
  const Observation seen = subject.observe(input, mode, stale);
  std::vector<Departure> found;
  if (const int cleared = stale.flags & ~seen.flags; cleared != 0) {
    found.push_back({"cleared-flag", true,
                     fmt::format("the call clears {}", fmt::join(flag_names(cleared), ", "))});
  }
  if (seen.error_number == 0) found.push_back({"errno-cleared", true, "the call sets errno to 0"});
  if (!seen.environment_change.empty())
    found.push_back({"environment", true, "the call " + seen.environment_change});

  const auto differs = [&](const std::string& what, int output = 0) {
    found.push_back(
        {"stale-state", true,
         fmt::format("if errno was {}{} before the call, {}", errno_name(stale.error_number),
                     stale.flags != 0 ? " and every flag was set" : "", what),
         Departure::Topic::other, output});
  };
  for (int k = 0; k < std::ssize(subject.operation().signature.results()); ++k) {
    if (seen.output[k] == fresh.output[k]) continue;
    const Operation output = subject.operation().outputs().at(k);
    if (!is_same_result(output, input, mode, seen.output[k], fresh.output[k]))
      differs("the result is " + output.result_text(seen.output[k]), k);
  }
  if (const int changed = (seen.flags ^ fresh.flags) & FE_ALL_EXCEPT & ~stale.flags; changed != 0)
    differs(fmt::format("it differs in {}", fmt::join(flag_names(changed), ", ")));
  const int due = fresh.error_number != 0 ? fresh.error_number : stale.error_number;
  if (seen.error_number != due && seen.error_number != 0)
    differs("errno is then " + errno_name(seen.error_number));
  return found;
}

class FunctionCheck {
 public:
  FunctionCheck(const Subject& subject, const RuleInputs& inputs,
                std::span<const Rounding> roundings, std::span<Conformance> reports)
      : subject_(subject),
        operation_(subject.operation()),
        reports_(reports),
        inputs_(inputs.all),
        edge_count_(inputs.edge_count),
        policy_(operation_, subject.lanes() > 1, has_flags(subject)),
        roundings_(roundings) {}

  void run() {
    for (const Rounding rounding : roundings_) {
      seen_.push_back(observe_each(subject_, inputs_, {rounding}));
      for (Conformance& report : reports_) report.calls += inputs_.size();
      if (std::ranges::none_of(seen_.back(), &Observation::error_number)) continue;
      for (Conformance& report : reports_) report.uses_errno = true;
    }
    check_calls();
    if (!subject_.has_signals() || roundings_.empty()) return;
    check_flushing_is_kept();
    if (subject_.lanes() == 1) check_array();
  }

 private:
  /// What a lone call for this input and mode starts with, each in turn. Every edge case meets both
  /// of the library's values of errno. With every flag set, one that errno brings on would not
  /// show, so a few start with errno alone too.
  [[nodiscard]] std::vector<Signals> stale_signals(std::size_t input, std::size_t mode) const {
    const bool is_first = mode == 0;
    const bool is_last = mode + 1 == roundings_.size();
    if (!subject_.has_signals() || input >= edge_count_ ||
        (edge_count_ > most_observed_in_every_mode && !is_first && !is_last))
      return {};
    std::vector<Signals> all;
    if (is_first) all.push_back({FE_ALL_EXCEPT, ERANGE});
    if (is_last) all.push_back({FE_ALL_EXCEPT, EDOM});
    if (all.empty()) all.push_back({FE_ALL_EXCEPT, EILSEQ});
    if (is_first && input % 8 == 0) all.push_back({0, input % 16 == 0 ? ERANGE : EDOM});
    return all;
  }

  /// The modes of an input share one evaluation, but the examples come from the first mode.
  void check_calls() {
    std::vector<std::vector<std::pair<std::size_t, Departure>>> found(roundings_.size());
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      for (std::size_t mode = 0; mode < roundings_.size(); ++mode) {
        const Rounding rounding = roundings_[mode];
        std::vector<Departure> all = policy_.departures(inputs_[i], rounding, seen_[mode][i]);
        for (const Signals stale : stale_signals(i, mode)) {
          for (Departure& one :
               stale_departures(subject_, inputs_[i], {rounding}, seen_[mode][i], stale)) {
            const auto is_same = [&](const Departure& other) {
              return other.rule == one.rule && other.output == one.output;
            };
            if (std::ranges::none_of(all, is_same)) all.push_back(std::move(one));
          }
        }
        for (Departure& departure : all) {
          if (departure.topic != Departure::Topic::open_inexact)
            found[mode].emplace_back(i, std::move(departure));
        }
      }
    }
    for (std::size_t mode = 0; mode < found.size(); ++mode) {
      for (const auto& [i, departure] : found[mode]) record(departure, i, mode);
    }
  }

  void record(const Departure& departure, std::size_t input, std::size_t mode) {
    Conformance& report = reports_[std::min<std::size_t>(departure.output, reports_.size() - 1)];
    const Rounding rounding = roundings_[mode];
    auto known = std::ranges::find_if(report.findings, [&](const RuleFinding& other) {
      return other.departure.has_rule_of(departure);
    });
    if (known == report.findings.end()) {
      known = report.findings.insert(
          known,
          {departure, inputs_[input], seen_[mode][input].output[departure.output], {}, 0, 0});
    }
    ++known->count;
    if (input < edge_count_) ++known->edge_count;
    known->cases[inputs_[input]].insert(rounding);
    if (std::ranges::count(known->roundings, rounding) == 0) known->roundings.push_back(rounding);
  }

  /// The other calls start with flushing off, so they cannot show that a function turns it off.
  void check_flushing_is_kept() {
    if (!subject_.supports(Denormals::ftz_daz)) return;
    const Mode mode{roundings_.front(), Denormals::ftz_daz};
    const auto seen = observe_each(subject_, inputs_.first(edge_count_), mode);
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if ((seen[i].flags & ~seen_.front()[i].flags & Raised::changed_modes) == 0) continue;
      const std::string change = subject_.observe(inputs_[i], mode).environment_change;
      record({"environment", true,
              "under ftz-daz, the call " + (change.empty() ? "changes the modes" : change)},
             i, 0);
    }
  }

  /// A function of an array may treat one element otherwise than many.
  void check_array() {
    const Columns together(operation_.signature, inputs_);
    subject_.call(together.batch(), {roundings_.front()});
    for (int output = 0; output < std::ssize(operation_.signature.results()); ++output) {
      const Type type = operation_.signature.results()[output];
      for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const Encoding alone = seen_.front()[i].output[output];
        const Encoding result = together.result(output, i);
        if (result == alone || is_same_result(operation_.outputs().at(output), inputs_[i],
                                              {roundings_.front()}, result, alone))
          continue;
        record({"lanes", true, "among other inputs, the result is " + type.text(result),
                Departure::Topic::other, output},
               i, 0);
      }
    }
  }

  const Subject& subject_;
  const Operation& operation_;
  std::span<Conformance> reports_;
  std::span<const Input> inputs_;
  std::size_t edge_count_;
  Policy policy_;
  std::span<const Rounding> roundings_;
  /// By mode, and then by input.
  std::vector<std::vector<Observation>> seen_;
};

}  // namespace

void check_function(const Subject& subject, const RuleInputs& inputs,
                    std::span<const Rounding> roundings, std::span<Conformance> reports) {
  FunctionCheck(subject, inputs, roundings, reports).run();
}

}  // namespace fpmath::inline conform
