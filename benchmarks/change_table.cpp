#include "fpmath/benchmarks/change_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/benchmarks/subjects.h"
#include "fpmath/utils/diff/report/diff_report.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/machine.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/turns.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath {
namespace {

using TimedRun = benchmark::BenchmarkReporter::Run;

std::string escaped(std::string_view text) { return report::markdown_text(printable(text)); }

/// What the tables cannot show, a line each.
using Notes = std::set<std::string>;

AuditRequest request_for(const PlannedAudit& planned, const Workload& workload) {
  AuditRequest request = planned.request;
  request.ranges = workload.ranges;
  request.list_only = !workload.cases.empty();
  if (!request.list_only) request.list.clear();
  return request;
}

/// One row for each mode.
std::vector<Row> audit_workload(const PlannedAudit& planned, const Workload& workload, int threads,
                                Notes& notes) {
  const AuditRequest request = request_for(planned, workload);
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

/// The differences on the workload's inputs, among them the worst of both audits.
diff::DiffRow diff_workload(const diff::Both<const PlannedAudit*>& sides,
                            const diff::Both<const Row*>& rows, const Workload& workload,
                            int threads) {
  diff::Both<Trial> trials{sides[0]->trial, sides[1]->trial};
  diff::Pair pair{{&trials[0], &trials[1]}, request_for(*sides[0], workload), true};
  for (std::size_t side = 0; side < 2; ++side) {
    trials[side].modes = {rows[side]->mode};
    pair.request.search.recalled.push_back(rows[side]->tally.worst.at.input);
  }
  const diff::Diff found = diff::run_diff(pair, {threads});
  if (found.failure) throw SubjectCrash(found.failure->what());
  return found.rows.front();
}

/// Two searches go their own ways, so each subject is also judged where the other is worst, and at
/// the examples of the differences.
double largest_known_error(const Trial& trial, std::size_t side, const diff::Both<const Row*>& rows,
                           const diff::ChangeTally& changes) {
  const Mode mode = rows[side]->mode;
  const Input& input = rows[1 - side]->tally.worst.at.input;
  const Verdict there =
      judge_for(trial.operation())
          ->verdict(input, trial.subject.call_one(input, mode), trial.effective(mode));
  double largest = std::max(rows[side]->tally.worst.error, there.error);
  for (const diff::Change& example : changes.examples)
    largest = std::max(largest, example.errors[side]);
  return largest;
}

std::string accuracy_cells(const diff::Both<const PlannedAudit*>& sides,
                           const diff::Both<const Row*>& rows, const Workload& workload,
                           int threads) {
  const diff::DiffRow row = diff_workload(sides, rows, workload, threads);
  const auto error = [&](std::size_t side) {
    if (row.method != Method::search) return ulp_text(rows[side]->tally.worst.error, 4);
    return "≥ " + least_ulp_text(largest_known_error(sides[side]->trial, side, rows, row.tally), 4);
  };
  std::string changes =
      row.tally.counts.total() == 0 ? "none" : diff::counts_text(row.tally.counts);
  for (const diff::Effect effect : {diff::Effect::worse, diff::Effect::better}) {
    if (row.tally.counts[effect] == 0) continue;
    changes += "; " + escaped(diff::change_text(sides[0]->trial.operation(),
                                                row.tally.example(effect), "→"));
  }
  return fmt::format("{} | {} → {} | {}", diff::compared_text(row), error(0), error(1), changes);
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
        const auto in_mode = [&](const std::vector<Row>& rows) {
          return &*std::ranges::find(rows, mode, &Row::mode);
        };
        const std::string title =
            fmt::format("{} → {}", escaped(library_text(first.subject->info())),
                        escaped(library_text(rival->subject->info())));
        tables[title] += fmt::format(
            "| {} | {} | {} | {} | {} | {} |\n", escaped(first.subject->operation().label()),
            escaped(workload.name), mode_text(mode),
            accuracy_cells({&first, rival}, {in_mode(before), in_mode(after)}, workload, threads),
            cell("throughput"), cell("latency"));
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
        "### {}\n\n| Function | Inputs | Mode | Compared | Max ULP | Changed results | "
        "Throughput, ns an input | Latency, ns |\n|---|---|---|---|---|---|---|---|\n{}\n",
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
