#include "fpmath/utils/conform/conform.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/conform/lanes.h"
#include "fpmath/utils/conform/observe.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline conform {
namespace {

/// A lone call is slow, so side effects are sought only at the edge cases. Past this many, that is
/// done in the first mode and the last only. A call that sets the mode changes one of them.
constexpr std::size_t most_observed_in_every_mode = 768;

/// Among these, an operation that rounds has the value (1 - 2^-precision) 2^emin. That is tiny by
/// both of IEEE 754's rules, and yet rounds to the smallest normal number.
std::vector<Input> barely_tiny_cases(const Operation& operation) {
  if (operation.result_type().is_integer()) return {};
  if (operation.arity() == 1 && !operation.function->narrows()) return {};
  const FormatLayout result = layout_of(operation.result_type().format());
  Real value(result.precision);
  mpfr_set_si_2exp(value, 1, result.emin, MPFR_RNDN);
  mpfr_nextbelow(value);
  const NumberLine line(operation.argument_type());
  std::vector<Input> inputs;
  // For a sum, a product, a quotient and a scaling, in turn. A third argument stays 0.
  for (const auto& [factor, second] : {std::pair{1, 0.0}, {2, 0.5}, {2, 2.0}, {2, -1.0}}) {
    for (const int sign : {1, -1}) {
      Real x(2L * result.precision);
      operation.arity() == 1 ? mpfr_sqr(x, value, MPFR_RNDN)
                             : mpfr_mul_si(x, value, long{sign} * factor, MPFR_RNDN);
      Input& input = inputs.emplace_back(Input{line.encoding(line.round(x))});
      if (operation.arity() == 1) return inputs;
      const NumberLine other(operation.argument_type(1));
      const Ordinal y = other.round(second);
      if (domain_of(operation, 1).contains(y)) input[1] = other.encoding(y);
    }
  }
  return inputs;
}

/// Every combination of a few arguments that give domain errors, poles and overflows.
std::vector<Input> error_cases(const Operation& operation) {
  std::vector<Input> inputs(1);
  for (int k = 0; k < operation.arity(); ++k) {
    const NumberLine line(operation.argument_type(k));
    const Stretch domain = line.type().is_integer() ? domain_of(operation, k) : line.finite();
    std::vector<Input> longer;
    for (const Ordinal x : {line.round(0.0), line.round(1.0), line.round(-2.0), domain.last,
                            line.round(static_cast<double>(INFINITY))}) {
      if (line.type().is_integer() && !domain.contains(x)) continue;
      for (const Input& input : inputs) longer.emplace_back(input).at(k) = line.encoding(x);
    }
    inputs = std::move(longer);
  }
  return inputs;
}

/// A call that starts with the signals `stale`, as earlier calls may leave them, must do what the
/// `fresh` one did, which started with none. It must also leave those signals and the modes alone.
std::vector<Departure> side_effects(const Subject& subject, const Input& input, Mode mode,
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

/// Checks one C function, and fills the reports of its results.
class FunctionCheck {
 public:
  FunctionCheck(const Subject& subject, std::span<Conformance> reports)
      : subject_(subject),
        operation_(subject.operation()),
        reports_(reports),
        inputs_(edge_cases(operation_)),
        edge_count_(inputs_.size()),
        policy_(operation_, subject.lanes() > 1, has_flags(subject)) {
    if (!operation_.function->is_exact()) return;
    // Special values show no double rounding.
    std::ranges::copy(aimed_inputs(operation_, 1024, 0), std::back_inserter(inputs_));
    std::ranges::copy(near_ties(operation_, 128), std::back_inserter(inputs_));
    std::ranges::copy(barely_tiny_cases(operation_), std::back_inserter(inputs_));
  }

  void run(const ConformOptions& options) {
    if (!subject_.info().load_effect.empty()) {
      reports_.front().findings.push_back(
          {{"load-environment", true, "loading the library " + subject_.info().load_effect}});
    }
    std::ranges::copy_if(options.roundings, std::back_inserter(roundings_),
                         [&](Rounding rounding) { return subject_.supports(rounding); });
    for (Conformance& report : reports_) describe_scope(report);
    for (const Rounding rounding : roundings_) {
      seen_.push_back(observe_each(subject_, inputs_, {rounding}));
      for (Conformance& report : reports_) report.calls += inputs_.size();
      if (std::ranges::none_of(seen_.back(), &Observation::error_number)) continue;
      for (Conformance& report : reports_) report.uses_errno = true;
    }
    check_calls();
    if (subject_.has_signals() && !roundings_.empty()) check_flushing_is_kept();
    if (subject_.lanes() > 1) {
      for (Conformance& report : reports_) check_lanes(report);
    } else if (subject_.has_signals() && !roundings_.empty()) {
      check_array();
    }
    add_unseen_change_of_modes(subject_, reports_.front());
  }

 private:
  void describe_scope(Conformance& report) const {
    if (!has_flags(subject_)) report.unchecked.emplace_back("flags");
    for (const Rounding rounding : all_roundings) {
      if (std::ranges::count(roundings_, rounding) == 0)
        report.unchecked.emplace_back(name(rounding));
    }
    if (operation_.function->rules == CRules::none) {
      report.leniency = "C has no rules for it, so only wrong-value can fail";
    } else if (subject_.lanes() > 1) {
      report.leniency = "a vector function's flags, errno and directed modes are open";
    }
  }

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
               side_effects(subject_, inputs_[i], {rounding}, seen_[mode][i], stale)) {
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
      return other.departure.rule == departure.rule &&
             other.departure.required == departure.required;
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
    const auto seen = observe_each(subject_, std::span(inputs_).first(edge_count_), mode);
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

  void check_lanes(Conformance& report) {
    const auto found = find_lane_dependence(subject_, report.operation.result_index());
    if (!found) return;
    const std::string detail = fmt::format("{}, the result is {}", found->place,
                                           report.operation.result_text(found->mixed));
    report.findings.push_back({{"lanes", true, detail},
                               found->input,
                               found->alone,
                               {Rounding::nearest},
                               found->count,
                               found->count});
    for (const Input& input : found->inputs)
      report.findings.back().cases[input] = {Rounding::nearest};
  }

  const Subject& subject_;
  const Operation& operation_;
  std::span<Conformance> reports_;
  /// The edge cases come first.
  std::vector<Input> inputs_;
  std::size_t edge_count_;
  Policy policy_;
  std::vector<Rounding> roundings_;
  /// By mode, and then by input.
  std::vector<std::vector<Observation>> seen_;
};

}  // namespace

bool sets_errno(const Library& library) {
  return std::ranges::any_of(all_operations(), [&](const Operation& operation) {
    // Complex and vector functions may do with errno as they like.
    if (operation.signature.parameters().front().complex || !library.has(operation)) return false;
    try {
      const std::unique_ptr<Subject> subject = library.subject(operation);
      return subject->lanes() == 1 &&
             std::ranges::any_of(observe_each(*subject, error_cases(subject->operation()), {}),
                                 &Observation::error_number);
    } catch (const Error&) {
      // An export may have a function's name and another's type.
      return false;
    } catch (const SubjectFailure&) {
      // That is for the function's own check to report.
      return false;
    }
  });
}

std::vector<Conformance> check_conformance(std::span<const std::unique_ptr<Subject>> subjects,
                                           const ConformOptions& options) {
  std::vector<Conformance> reports;
  std::vector<std::size_t> starts;
  for (const auto& subject : subjects) {
    if (starts.empty() || subject->operation().result_index() == 0)
      starts.push_back(reports.size());
    reports.push_back({subject->operation(), subject->info()});
  }
  starts.push_back(reports.size());
  parallel_for(starts.size() - 1, options.threads, [&](std::size_t i, int) {
    const auto own = std::span(reports).subspan(starts[i], starts[i + 1] - starts[i]);
    try {
      FunctionCheck(*subjects[starts[i]], own).run(options);
    } catch (const SubjectFailure& failure) {
      for (Conformance& report : own) report.failure = failure;
    }
  });

  for (std::size_t i = 0; i < reports.size(); ++i) {
    Conformance& report = reports[i];
    report.strict = options.strict;
    report.uses_errno =
        subjects[i]->has_signals() &&
        (options.errno_policy == ErrnoPolicy::automatic
             ? report.uses_errno || options.errno_users.contains(report.subject.library)
             : options.errno_policy == ErrnoPolicy::required);
    std::erase_if(report.findings, [&](const RuleFinding& finding) {
      return !report.uses_errno && finding.departure.topic == Departure::Topic::error_number;
    });
    std::ranges::stable_partition(
        report.findings, [](const RuleFinding& finding) { return finding.departure.required; });
  }
  return reports;
}

}  // namespace fpmath::inline conform
