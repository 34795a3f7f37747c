#include "fpmath/utils/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/diff/drivers.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::diff {
namespace {

double seconds_in_calls(const Pair& pair) {
  return std::chrono::duration<double>(pair.trials[0]->subject.time_in_calls() +
                                       pair.trials[1]->subject.time_in_calls())
      .count();
}

std::vector<DiffRow> compare_all(DiffContext& context) {
  const Pair& pair = context.pair;
  std::vector<DiffRow> rows;
  const auto add_rows = [&](const std::string& name, const std::string& bounds, Method method,
                            const Tallies& tallies) {
    for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
      rows.push_back(
          {name, bounds, method, pair.modes()[mode], context.scheduler.stopped(), tallies[mode]});
    }
  };
  if (!pair.request.list.empty()) {
    Tallies tallies(pair.modes().size());
    context.add_list(pair.request.list, tallies);
    add_rows(pair.request.list_name, "list", Method::list, tallies);
  }
  if (pair.request.list_only) return rows;
  const std::vector<Range> ranges = ranges_or_all(pair.operation(), pair.request.ranges);
  const bool searched = is_searched(pair.operation(), pair.request);
  add_rows(name_of_row(ranges), describe(ranges, pair.operation()),
           searched ? Method::search : Method::sweep,
           searched ? compare_by_search(context, ranges) : compare_by_sweep(context, ranges));
  return rows;
}

/// Gives the row's examples their correct results, and errors by MPFR.
void complete_examples(const Pair& pair, DiffRow& row) {
  const auto judge = judge_for(pair.operation());
  const auto complete = [&](Change& change) {
    change.correct = judge->correct(change.input, row.mode.rounding);
    for (std::size_t side = 0; side < 2; ++side) {
      const Mode mode = pair.trials[side]->effective(row.mode);
      change.errors[side] = judge->precise_verdict(change.input, change.results[side], mode).error;
    }
  };
  for (const Effect effect : all_effects) {
    if (row.tally.counts[effect] > 0)
      complete(row.tally.examples[static_cast<std::size_t>(effect)]);
  }
  for (ChangedInterval& interval : row.tally.intervals) complete(interval.example);
}

}  // namespace

DiffContext::DiffContext(const Pair& of, const Workers& workers)
    : pair(of),
      scheduler(workers, ""),
      progress(of.operation().label(), workers.show_progress),
      rules_(of),
      runners_(workers.threads) {}

void DiffContext::add_jobs(std::size_t count, const Job& job, Tallies& tallies, bool shown) {
  const auto results = scheduler.run<ChangeTally>({
      .count = count,
      .key = {},
      .run =
          [&](std::size_t index, int thread) {
            if (!runners_[thread]) runners_[thread] = std::make_unique<PairRunner>(pair, rules_);
            Tallies own(tallies.size());
            job(index, *runners_[thread], own);
            return own;
          },
      .on_progress =
          [&](double done) {
            if (shown) progress.show(done);
          },
  });
  for (const Tallies& own : results) {
    for (std::size_t mode = 0; mode < own.size(); ++mode) tallies[mode].merge(own[mode]);
  }
}

void DiffContext::add_list(std::span<const Input> inputs, Tallies& tallies) {
  constexpr std::size_t job_size = 4096;
  add_jobs((inputs.size() + job_size - 1) / job_size,
           [&](std::size_t job, PairRunner& runner, Tallies& own) {
             const auto rest = inputs.subspan(job * job_size);
             runner.compare_list(rest.first(std::min(job_size, rest.size())), own);
           },
           tallies);
}

Diff run_diff(const Pair& pair, const Workers& workers) {
  Diff diff{pair.operation(), {pair.trials[0]->subject.info(), pair.trials[1]->subject.info()}};
  const double earlier_calls = seconds_in_calls(pair);
  {
    // Its runners hold workers, which `side_effects` asks once they are free.
    DiffContext context(pair, workers);
    diff.rows = compare_all(context);
    diff.failure = context.scheduler.failure();
    diff.interrupted = context.scheduler.any(interrupted());
    diff.seconds = context.progress.seconds();
  }
  diff.seconds_in_calls = seconds_in_calls(pair) - earlier_calls;
  const auto& excluded = pair.trials[0]->excluded;
  for (DiffRow& row : diff.rows) {
    complete_examples(pair, row);
    if (!excluded) continue;
    if (row.tally.inputs == 0 && !row.partial)
      throw Error("--exclude '{}' leaves no input", excluded->text());
    row.bounds += ", except where " + excluded->text();
  }
  for (std::size_t side = 0; side < 2; ++side) {
    try {
      diff.side_effects[side] = pair.trials[side]->subject.side_effects();
    } catch (const SubjectFailure& late) {
      if (!diff.failure) diff.failure = failure_of(pair, side, late);
    }
  }
  return diff;
}

}  // namespace fpmath::diff
