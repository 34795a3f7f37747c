#include "fpmath/benchmarks/change_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/benchmarks/subjects.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/machine.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/turns.h"

namespace fpmath {
namespace {

using TimedRun = benchmark::BenchmarkReporter::Run;

std::string escaped(std::string_view text) { return report::markdown_text(printable(text)); }

/// What the tables cannot show, a line each.
using Notes = std::set<std::string>;

/// One row for each mode.
std::vector<Row> audit_workload(const PlannedAudit& planned, const Workload& workload, int threads,
                                Notes& notes) {
  AuditRequest request = planned.request;
  request.ranges = workload.ranges;
  request.list_only = !workload.cases.empty();
  if (!request.list_only) request.list.clear();
  // The errors of one mode would steer the search of another.
  const std::vector<Mode>& modes = planned.trial.modes;
  const std::size_t together = can_certify(planned.trial.operation()) ? modes.size() : 1;
  std::vector<Row> rows;
  for (auto first = modes.begin(); first != modes.end();) {
    Trial trial = planned.trial;
    const auto end = std::next(first, static_cast<std::ptrdiff_t>(together));
    trial.modes.assign(std::exchange(first, end), end);
    const Audit audit = run_audit(trial, request, {threads});
    if (audit.failure) throw SubjectCrash(*planned.subject, *audit.failure);
    if (!audit.warning.empty()) {
      notes.insert(fmt::format("{} of {}: {}", audit.operation.label(), audit.subject.library,
                               audit.warning));
    }
    rows.insert(rows.end(), audit.rows.begin(), audit.rows.end());
  }
  return rows;
}

/// Two searches go their own ways, and have only their fixed samples in common.
Tally on_common_inputs(const Row& row) {
  if (row.method != Method::search) return row.tally;
  Tally all;
  for (const Row& sample : row.fixed_samples) all.merge(sample.tally);
  return all;
}

std::string accuracy_cells(const Row& before, const Row& after) {
  const auto error = [](const Row& row) {
    return row.method == Method::search ? "≥ " + least_ulp_text(row.tally.worst.error, 4)
                                        : ulp_text(row.tally.worst.error, 4);
  };
  const Tally then = on_common_inputs(before);
  const Tally now = on_common_inputs(after);
  return fmt::format("{} {} | {} → {} | {} → {}",
                     after.method == Method::search ? "searches that share"
                     : after.is_exhaustive()        ? "all"
                                                    : "a list of",
                     with_commas(now.inputs()), error(before), error(after),
                     with_commas(then.misrounded()), with_commas(now.misrounded()));
}

/// The run of each row, by its name.
using Timings = std::map<std::string, const TimedRun*>;

/// The row's time and its baseline's, from the same turns; empty if it did not run.
std::string timing_cell(const Timings& timings, const std::string& row) {
  if (!timings.contains(row)) return "";
  benchmark::UserCounters counters = timings.at(row)->counters;
  const Ratio ratio{counters["ratio"], counters["ratio_low"], counters["ratio_high"]};
  if (ratio.value == 0) return "too short to compare";
  const double baseline = counters["baseline_ns"];
  return fmt::format("{:.2f} → {:.2f}: {}", baseline, baseline * ratio.value, ratio_text(ratio));
}

/// Adds one function's lines to the table of each later library.
void add_lines(const Rivals& rivals, const Timings& timings, int threads,
               std::map<std::string, std::string>& tables, Notes& notes) {
  const PlannedAudit& first = *rivals.front();
  for (const Workload& workload : workloads_of(first)) {
    std::vector<Row> before;
    for (const PlannedAudit* rival : std::span(rivals).subspan(1)) {
      std::vector<Row> after;
      for (const Mode mode : first.trial.modes) {
        const auto cell = [&](std::string_view family) {
          return timing_cell(timings, function_row_name(family, *rival->subject, workload, mode));
        };
        if (cell("throughput").empty() && cell("latency").empty()) continue;
        if (before.empty()) before = audit_workload(first, workload, threads, notes);
        if (after.empty()) after = audit_workload(*rival, workload, threads, notes);
        const auto in_mode = [&](const std::vector<Row>& rows) -> const Row& {
          return *std::ranges::find(rows, mode, &Row::mode);
        };
        const std::string title =
            fmt::format("{} → {}", escaped(library_text(first.subject->info())),
                        escaped(library_text(rival->subject->info())));
        tables[title] += fmt::format(
            "| {} | {} | {} | {} | {} | {} |\n", escaped(first.subject->operation().label()),
            escaped(workload.name), mode_text(mode),
            accuracy_cells(in_mode(before), in_mode(after)), cell("throughput"), cell("latency"));
      }
    }
  }
}

void note_absences(const Plan& plan, const Rivals& rivals, Notes& notes) {
  const auto library_of = [](const PlannedAudit* one) { return one->subject->info().library; };
  for (const PlannedAudit& other : plan.audits) {
    if (std::ranges::count(rivals, library_of(&other), library_of) > 0) continue;
    notes.insert(fmt::format("{} lacks {}", library_of(&other),
                             rivals.front()->subject->operation().name()));
  }
}

}  // namespace

std::string change_table(const Plan& plan, const std::vector<TimedRun>& runs, int threads) {
  Timings timings;
  for (const TimedRun& run : runs) {
    if (run.run_type == TimedRun::RT_Iteration) timings[run.run_name.function_name] = &run;
  }
  std::map<std::string, std::string> tables;
  Notes notes;
  for (const Rivals& rivals : rivals_in(plan)) {
    add_lines(rivals, timings, threads, tables, notes);
    note_absences(plan, rivals, notes);
  }
  std::string text;
  for (const auto& [title, lines] : tables) {
    text += fmt::format(
        "### {}\n\n| Function | Inputs | Mode | Judged | Max ULP | Misrounded | Throughput, ns an "
        "input | Latency, ns |\n|---|---|---|---|---|---|---|---|\n{}\n",
        title, lines);
  }
  for (const std::string& note : notes) text += fmt::format("- {}\n", escaped(note));
  if (!notes.empty()) text += '\n';
  return text +
         fmt::format(
             "Timed in turns on {}. A ratio is the time after over the time before, with its "
             "99% interval.\n",
             escaped(cpu_name()));
}

}  // namespace fpmath
