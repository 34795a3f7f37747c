// The throughput, latency and slowest path of any library's function.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/benchmarks/families.h"
#include "fpmath/benchmarks/rivals.h"
#include "fpmath/benchmarks/slowest_path.h"
#include "fpmath/benchmarks/subjects.h"
#include "fpmath/utils/support/printable.h"

namespace fpmath {
namespace {

/// Few enough for the L2 cache, and too many for a branch predictor to learn.
constexpr std::size_t cpu_inputs = 1 << 15;

/// In place of a net time that noise has made negative.
constexpr double shortest_time = 1e-12;

struct FunctionRow {
  const Subject* subject;
  /// The first library's subject for the same function.
  const Subject* baseline;
  Workload workload;
  Mode mode;

  [[nodiscard]] Columns arguments() const {
    return workload.draw(subject->operation(),
                         std::max({cpu_inputs, subject->batch_size(), baseline->batch_size()}));
  }

  [[nodiscard]] double time(const Subject& one, const Batch& batch, TimingKind timing) const {
    try {
      return one.time(batch, mode, timing);
    } catch (const SubjectFailure& failure) {
      throw SubjectCrash(one, failure);
    }
  }
};

/// `own` and `first` hold the seconds of each turn, for `count` inputs.
void report_baseline(benchmark::State& state, const std::vector<double>& own,
                     const std::vector<double>& first, std::size_t count) {
  if (first.empty() || std::min(median(first), median(own)) <= shortest_time) return;
  state.counters["baseline_ns"] = 1e9 * median(first) / static_cast<double>(count);
  report_ratio(state, "ratio", own, first);
}

void time_throughput(benchmark::State& state, const FunctionRow& row) {
  const Columns arguments = row.arguments();
  const Batch batch = arguments.batch();
  const auto time = [&](const Subject& subject) {
    return row.time(subject, batch, TimingKind::throughput);
  };
  // A device compiles its kernel at the first call.
  time(*row.subject);
  time(*row.baseline);
  std::vector<double> first;
  const std::vector<double> own = take_turns(state, batch.count, [&] {
    if (row.baseline != row.subject) first.push_back(time(*row.baseline));
    return time(*row.subject);
  });
  state.SetItemsProcessed(state.iterations());
  report_baseline(state, own, first, batch.count);
}

void time_latency(benchmark::State& state, const FunctionRow& row) {
  const Columns arguments = row.arguments();
  const Batch batch = arguments.batch();
  const Subject& subject = *row.subject;
  const Subject* baseline = row.baseline;
  const auto time = [&](const Subject& one, TimingKind timing) {
    const std::size_t calls = batch.count / (timing == TimingKind::latency ? one.lanes() : 1);
    return row.time(one, batch, timing) / static_cast<double>(calls);
  };

  const std::size_t calls = batch.count / subject.lanes();
  const auto net = [](double seconds, double chain) {
    return std::max(seconds - chain, shortest_time);
  };
  std::vector<double> own;
  std::vector<double> first;
  take_turns(state, calls, [&] {
    const double seconds = time(subject, TimingKind::latency);
    const double chain = time(subject, TimingKind::empty_latency);
    own.push_back(net(seconds, chain));
    if (baseline->on_cpu() && baseline != &subject) {
      first.push_back(net(time(*baseline, TimingKind::latency), chain));
    }
    return seconds * static_cast<double>(calls);
  });
  state.counters["net_ns"] = 1e9 * median(own);
  state.counters["lanes"] = static_cast<double>(subject.lanes());
  report_baseline(state, own, first, 1);
}

/// Google Benchmark runs a row several times. The first run fills `slowest`.
void time_slowest(benchmark::State& state, const FunctionRow& row,
                  std::optional<SlowestPath>& slowest) {
  const Subject& subject = *row.subject;
  const auto time = [&](const Batch& batch) {
    return row.time(subject, batch, TimingKind::throughput);
  };
  const Columns sample = row.arguments();
  if (!slowest) slowest = slowest_path(subject, row.workload, row.mode, sample.batch(), time);
  if (!slowest->obstacle.empty()) {
    state.SkipWithError(("branches not watched: " + slowest->obstacle).c_str());
    return;
  }
  // A slow path may take a thousand times as long as the others.
  const Columns calls = Workload{"", {}, slowest->inputs}.draw(subject.operation(), cpu_inputs / 8);
  take_turns(state, calls.batch().count, [&] { return time(calls.batch()); });
  state.counters["share"] = slowest->share;
  state.counters["paths"] = static_cast<double>(slowest->paths);
  state.SetLabel(subject.operation().call(slowest->inputs[slowest->inputs.size() / 2]));
}

void register_row(std::string_view family, const auto& time, const FunctionRow& row) {
  const std::string name = function_row_name(family, *row.subject, row.workload, row.mode);
  benchmark::RegisterBenchmark(name.c_str(), time, row)->UseManualTime();
}

void register_function(const Rivals& rivals, const std::set<std::string>& watched) {
  const PlannedAudit& first = *rivals.front();
  // One call gives all of a function's results.
  if (first.subject->operation().result_index() > 0) return;
  std::vector<FunctionRow> rows;
  for (const Workload& workload : workloads_of(first)) {
    for (const Mode mode : first.trial.modes) {
      for (const PlannedAudit* plan : rivals) {
        rows.push_back({plan->subject.get(), first.subject.get(), workload, mode});
      }
    }
  }
  for (const FunctionRow& row : rows) register_row("throughput", time_throughput, row);
  for (const FunctionRow& row : rows) {
    if (row.subject->on_cpu()) {
      register_row("latency", time_latency, row);
    }
  }
  for (const FunctionRow& row : rows) {
    if (!watched.contains(row.subject->info().library)) continue;
    const auto time = [slowest = std::make_shared<std::optional<SlowestPath>>()](
                          benchmark::State& state, const FunctionRow& same) {
      time_slowest(state, same, *slowest);
    };
    register_row("slowest", time, row);
  }
}

/// The libraries that get rows for the slowest path. Each is tried with its first function.
std::set<std::string> watched_libraries(const BenchmarkOptions& options) {
  if (options.markdown) return {};
  std::set<std::string> tried;
  std::set<std::string> watched;
  for (const PlannedAudit& plan : options.subjects->audits) {
    const std::string& library = plan.subject->info().library;
    if (!plan.subject->on_cpu() || !tried.insert(library).second) continue;
    if (const std::string obstacle = obstacle_to_watching(*plan.subject); obstacle.empty()) {
      watched.insert(library);
    } else if (options.only_subjects) {
      fmt::print(stderr, "fpmath: {} has no rows for its slowest path: {}\n", printable(library),
                 printable(obstacle));
    }
  }
  return watched;
}

}  // namespace

void register_function_benchmarks(const BenchmarkOptions& options) {
  const std::set<std::string> watched = watched_libraries(options);
  for (const Rivals& rivals : rivals_in(*options.subjects)) register_function(rivals, watched);
}

}  // namespace fpmath
