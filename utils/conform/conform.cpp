#include "fpmath/utils/conform/conform.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/conform/function_check.h"
#include "fpmath/utils/conform/lanes.h"
#include "fpmath/utils/conform/observe.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/path_inputs.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/parallel.h"

namespace fpmath::inline conform {
namespace {

/// See `PathRequest::effort`.
constexpr std::uint64_t effort_for_rules = 50'000;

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

/// The inputs that do not depend on the subject.
RuleInputs fixed_inputs(const Operation& operation) {
  std::vector<Input> inputs = edge_cases(operation);
  const std::size_t edge_count = inputs.size();
  if (operation.function->is_exact()) {
    // Special values show no double rounding.
    std::ranges::copy(aimed_inputs(operation, 1024, 0), std::back_inserter(inputs));
    std::ranges::copy(near_ties(operation, 128), std::back_inserter(inputs));
    std::ranges::copy(barely_tiny_cases(operation), std::back_inserter(inputs));
  }
  return {std::move(inputs), edge_count};
}

void describe_scope(const Subject& subject, std::span<const Rounding> roundings,
                    Conformance& report) {
  if (!has_flags(subject)) report.unchecked.emplace_back("flags");
  for (const Rounding rounding : all_roundings) {
    if (std::ranges::count(roundings, rounding) == 0) report.unchecked.emplace_back(name(rounding));
  }
  if (subject.operation().function->rules == CRules::none) {
    report.leniency = "C has no rules for it, so only wrong-value can fail";
  } else if (subject.lanes() > 1) {
    report.leniency = "a vector function's flags, errno and directed modes are open";
  }
}

void check_lanes(const Subject& subject, Conformance& report) {
  const auto found = find_lane_dependence(subject, report.operation.result_index());
  if (!found) return;
  const std::string detail =
      fmt::format("{}, the result is {}", found->place, report.operation.result_text(found->mixed));
  report.findings.push_back({{"lanes", true, detail},
                             found->input,
                             found->alone,
                             {Rounding::nearest},
                             found->count,
                             found->count});
  for (const Input& input : found->inputs)
    report.findings.back().cases[input] = {Rounding::nearest};
}

/// Adds the rules that are broken only at the edges of the subject's own paths. What C leaves open
/// is added only if it fails.
void check_paths(const Subject& subject, std::span<const Rounding> roundings, bool strict,
                 std::span<Conformance> reports) {
  const Operation& operation = subject.operation();
  const std::vector<Input> inputs =
      inputs_on_paths(subject, {.ranges = stretches_of(ranges_or_all(operation, {})),
                                .starts = edge_cases(operation),
                                .effort = effort_for_rules});
  if (inputs.empty()) return;
  std::vector<Conformance> on_paths(reports.size(), {operation, {}});
  check_function(subject, {inputs, inputs.size()}, roundings, on_paths);
  for (std::size_t k = 0; k < reports.size(); ++k) {
    Conformance& report = reports[k];
    report.calls += on_paths[k].calls;
    report.uses_errno = report.uses_errno || on_paths[k].uses_errno;
    for (const RuleFinding& found : on_paths[k].findings) {
      const Departure& departure = found.departure;
      const auto is_same = [&](const RuleFinding& known) {
        return known.departure.has_rule_of(departure);
      };
      if ((departure.required || strict) && std::ranges::none_of(report.findings, is_same))
        report.findings.push_back(
            {departure, found.input, found.result, {found.roundings[0]}, 1, 0, {}, true});
    }
  }
}

/// `reports` are those of the function's results.
void check_subject(const Subject& subject, const ConformOptions& options,
                   std::span<Conformance> reports) {
  if (!subject.info().load_effect.empty()) {
    reports.front().findings.push_back(
        {{"load-environment", true, "loading the library " + subject.info().load_effect}});
  }
  std::vector<Rounding> roundings;
  std::ranges::copy_if(options.roundings, std::back_inserter(roundings),
                       [&](Rounding rounding) { return subject.supports(rounding); });
  for (Conformance& report : reports) describe_scope(subject, roundings, report);
  check_function(subject, fixed_inputs(subject.operation()), roundings, reports);
  if (subject.lanes() > 1) {
    for (Conformance& report : reports) check_lanes(subject, report);
  }
  if (is_path(subject.info().library)) check_paths(subject, roundings, options.strict, reports);
  add_unseen_change_of_modes(subject, reports.front());
}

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
      check_subject(*subjects[starts[i]], options, own);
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
