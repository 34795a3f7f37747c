// What the audit engine costs on one thread, beyond the subject's bare calls.
#include "fpmath/utils/audit/audit.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/benchmarks/families.h"
#include "fpmath/benchmarks/subjects.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/printable.h"

namespace fpmath {
namespace {

struct AuditRow {
  /// It is on the CPU.
  const Subject* subject;
  Ranges ranges;
  /// The most inputs that a sweep takes from a binade.
  std::uint64_t from_binade;
  std::vector<Mode> modes;
  Oracle oracle;
};

/// Seconds for `inputs` inputs in all the modes. `setup` is the part of `audit` that does not grow
/// with the inputs taken from a binade: mostly the oracle's table.
struct Cost {
  double inputs = 0;
  double audit = 0;
  double setup = 0;
  double bare = 0;
  double exact_calls = 0;
};

/// The subject's bare calls are timed where they happen, so that neither a slow subject nor a drift
/// in the machine's speed passes for overhead. The hand-over to the worker is overhead.
Cost cost_of(const AuditRow& row, AuditRequest request) {
  request.oracle = row.oracle;
  const Audit audit = run_audit({*row.subject, row.modes, {}}, request, {});
  if (audit.failure) throw SubjectCrash(*row.subject, *audit.failure);
  return {.inputs = static_cast<double>(audit.rows.front().tally.inputs()),
          .audit = audit.seconds,
          .bare = audit.subject_seconds,
          .exact_calls = static_cast<double>(audit.exact_calls)};
}

/// At most `count` consecutive values from each binade of `range`, at a place that varies.
std::vector<Stretch> sample_binades(const NumberLine& line, const Range& range, Ordinal count) {
  const auto in_binade = static_cast<Ordinal>(line.info().min_normal() - 1);
  std::vector<Stretch> sample;
  for (const Stretch stretch : range.stretches) {
    for (Ordinal first = stretch.first; first <= stretch.last; first = (first | in_binade) + 1) {
      const Ordinal size = std::min(first | in_binade, stretch.last) - first + 1;
      const Ordinal taken = std::min(count, size);
      const Ordinal start = first + Ordinal{std::ssize(sample)} * 7919 % (size / taken) * taken;
      sample.push_back({start, start + taken - 1});
    }
  }
  return sample;
}

Cost sweep_cost(const AuditRow& row) {
  const NumberLine line(row.subject->operation().format);
  const auto sample = [&](std::uint64_t count) {
    return cost_of(
        row, {{{"sample", sample_binades(line, row.ranges[0], static_cast<Ordinal>(count))}}});
  };
  Cost cost = sample(row.from_binade);
  if (row.oracle == Oracle::certified) cost.setup = sample(1).audit;
  return cost;
}

void time_audit(benchmark::State& state, const AuditRow& row) {
  Cost cost;
  for ([[maybe_unused]] const auto iteration : state) {
    try {
      cost = can_certify(row.subject->operation())
                 ? sweep_cost(row)
                 : cost_of(row, {.ranges = row.ranges, .search = {.count = 1 << 22}});
    } catch (const Error& refusal) {
      state.SkipWithError(refusal.what());
      return;
    }
    // A whole audit spreads its setup over the whole range.
    cost.audit -= cost.setup * (1 - cost.inputs / row.ranges[0].size());
    state.SetIterationTime(cost.audit / cost.inputs);
  }
  state.counters = {{"inputs", cost.inputs},
                    {"subject_ns", 1e9 * cost.bare / cost.inputs},
                    {"overhead_ns", 1e9 * (cost.audit - cost.bare) / cost.inputs},
                    {"mpfr_share", cost.exact_calls / cost.inputs}};
}

void register_subject(const Subject& subject, const Ranges& given) {
  const Operation& operation = subject.operation();
  const bool sampled = given.empty();
  const Ranges ranges = ranges_or_all(operation, given);
  std::string function = operation.name();
  if (operation.signature.results().size() > 1)
    function += fmt::format(":{}", operation.function->output);
  const auto add = [&](Oracle oracle, std::string_view rounding, const std::vector<Mode>& modes) {
    const bool certified = oracle == Oracle::certified;
    const std::uint64_t from_binade = !certified ? 256 : sampled ? Piece::max_size : 1ULL << 32;
    const std::string title =
        fmt::format("audit/{}/{}/{}/{}/{}", function, sampled ? "sample" : name_of(ranges),
                    certified ? "certified" : "mpfr", rounding, printable(subject.info().library));
    benchmark::RegisterBenchmark(title.c_str(), time_audit,
                                 AuditRow{&subject, ranges, from_binade, modes, oracle})
        ->Iterations(1)
        ->UseManualTime();
  };
  std::vector<Mode> all;
  for (const Rounding rounding : all_roundings) {
    all.push_back({rounding});
    add(Oracle::certified, name(rounding), {all.back()});
  }
  add(Oracle::certified, "all", all);
  add(Oracle::mpfr, name(Rounding::nearest), {all.front()});
  add(Oracle::mpfr, "all", all);
}

}  // namespace

void register_audit_benchmarks(const BenchmarkOptions& options) {
  for (const Rivals& rivals : rivals_in(*options.subjects)) {
    const auto first = std::ranges::find_if(rivals, [](const PlannedAudit* plan) {
      return plan->subject->on_cpu() && !plan->request.list_only;
    });
    if (first != rivals.end()) register_subject(*(*first)->subject, (*first)->request.ranges);
  }
}

}  // namespace fpmath
