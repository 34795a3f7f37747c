#include "fpmath/utils/conform/on_paths.h"

#include <algorithm>

#include "fpmath/utils/conform/observe.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/path_inputs.h"
#include "fpmath/utils/support/parallel.h"

namespace fpmath::inline conform {
namespace {

/// See `PathRequest::effort`.
constexpr std::uint64_t effort_for_rules = 50'000;

/// `reports` are those of one function's results.
void check_paths(const Subject& subject, const ConformOptions& options,
                 std::span<Conformance> reports) {
  const Operation& operation = subject.operation();
  const std::vector<Input> inputs =
      inputs_on_paths(subject, {.ranges = stretches_of(ranges_or_all(operation, {})),
                                .starts = edge_cases(operation),
                                .effort = effort_for_rules});
  if (inputs.empty()) return;
  Policy policy(operation, subject.lanes() > 1);
  for (const Rounding rounding : options.roundings) {
    if (!subject.supports(rounding)) continue;
    const std::vector<Observation> seen = observe_each(subject, inputs, {rounding});
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      for (const Departure& departure : policy.departures(inputs[i], rounding, seen[i])) {
        Conformance& report = reports[std::min<std::size_t>(departure.output, reports.size() - 1)];
        const auto is_same = [&](const RuleFinding& known) {
          return known.departure.required && known.departure.rule == departure.rule;
        };
        if (!departure.required || std::ranges::any_of(report.findings, is_same) ||
            (departure.topic == Departure::Topic::error_number && !report.uses_errno))
          continue;
        report.findings.insert(
            report.findings.begin(),
            {departure, inputs[i], seen[i].output[departure.output], {rounding}, 1, 0});
      }
    }
    for (Conformance& report : reports) report.calls += inputs.size();
  }
  add_unseen_change_of_modes(subject, reports.front());
}

}  // namespace

void add_findings_on_paths(std::span<const std::unique_ptr<Subject>> subjects,
                           const ConformOptions& options, std::span<Conformance> reports) {
  parallel_for(subjects.size(), options.threads, [&](std::size_t first, int) {
    const auto starts_function = [&](std::size_t i) {
      return i == 0 || i == subjects.size() || subjects[i]->operation().result_index() == 0;
    };
    const Subject& subject = *subjects[first];
    if (!starts_function(first) || reports[first].failure || !is_path(subject.info().library))
      return;
    std::size_t end = first + 1;
    while (!starts_function(end)) ++end;
    const auto own = reports.subspan(first, end - first);
    try {
      check_paths(subject, options, own);
    } catch (const SubjectFailure& failure) {
      for (Conformance& report : own) report.failure = failure;
    }
  });
}

}  // namespace fpmath::inline conform
