#include "fpmath/gpu/audit/fused_sweeper.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fpmath/gpu/audit/slab_plan.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath {
namespace {

Case case_in(const fused::Slab& slab, const fused::Call& call) {
  if (call.input == fused::Found().first.input) return {};
  return {{call.input, slab.others[0], slab.others[1]}, call.result};
}

void add_summary(const fused::Slab& slab, const fused::Summary& summary, Tally& tally) {
  for (int bin = 0; bin < fused::bins; ++bin) {
    tally.histogram[bin] += summary.histogram[bin];
    tally.measures.inputs += summary.histogram[bin];
  }
  tally.of(Outcome::inaccurate)
      .add(summary.inaccurate.count, case_in(slab, summary.inaccurate.first));
  tally.add_breaches({summary.breaches.count, case_in(slab, summary.breaches.first)},
                     summary.last_breach);
  for (int k = 0; k < 2; ++k) tally.fingerprint[k] += summary.fingerprint[k];
  const std::array worst{&tally.worst, &tally.measures.absolute, &tally.measures.relative};
  for (std::size_t k = 0; k < worst.size(); ++k)
    worst[k]->add(summary.peaks[k].size, case_in(slab, summary.peaks[k].at));
  tally.measures.error_sum += Measures::in_units(summary.error_sum);
  tally.measures.signed_sum +=
      Measures::in_units(slab.per_unit[1] > 0 ? summary.signed_sum : -summary.signed_sum);
}

/// Throws `Error` unless the subject's own calls give these results.
void require_repeated(const Trial& trial, std::size_t mode, std::span<const Case> cases) {
  if (cases.empty()) return;
  const Operation& operation = trial.operation();
  Calls calls(trial);
  calls.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (int k = 0; k < operation.arity(); ++k) calls.fill(k, i, 1, cases[i].input[k]);
  }
  calls.make(cases.size(), mode);
  const auto is_nan = [&](Encoding x) {
    return std::isnan(operation.result_type().approximate(x));
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Encoding own = calls.result(mode, i);
    if (own == cases[i].result || (is_nan(own) && is_nan(cases[i].result))) continue;
    throw Error("{} (rounding {}) gave {} in the GPU's sweep, but {} in a plain call of {}",
                operation.call(cases[i].input), name(trial.modes[mode].rounding),
                operation.result_text(cases[i].result), operation.result_text(own),
                trial.subject.info().library);
  }
}

void add_by_mpfr(const Trial& trial, Mode mode, std::span<const Case> cases, int threads,
                 Tally& tally) {
  std::vector<Tally> tallies(threads);
  parallel_for(threads, threads, [&](std::size_t share, int) {
    const std::unique_ptr<Judge> mpfr = judge_for(trial.operation(), trial.limit);
    for (std::size_t i = share; i < cases.size(); i += threads)
      tallies[share].add_with_example(cases[i],
                                      mpfr->verdict(cases[i].input, cases[i].result, mode));
    tallies[share].exact_calls = mpfr->take_exact_calls();
  });
  for (const Tally& share : tallies) tally.merge(share);
}

/// What one run of the kernel gave, before MPFR has judged the inputs that it left open.
struct Unfinished {
  Tally tally;
  std::vector<Case> open;
  std::uint64_t inputs = 0;
  Case sample;
};

/// For the slabs that are not `dropped`, in the trial's mode number `mode`.
Unfinished gather(const Trial& trial, std::size_t mode, std::span<const fused::Slab> slabs,
                  const SlabResults& results, const std::vector<bool>& dropped) {
  Tally tally;
  std::vector<Case> returned;
  for (const fused::OpenCall& open : results.open) {
    if (!dropped[open.slab]) returned.push_back(case_in(slabs[open.slab], open.call));
  }
  const std::size_t open_count = returned.size();
  std::uint64_t inputs = 0;
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    if (dropped[i]) continue;
    add_summary(slabs[i], results.summaries[i], tally);
    inputs += slabs[i].count;
    returned.push_back(case_in(slabs[i], {slabs[i].sample, results.summaries[i].sampled}));
  }
  if (inputs == 0) return {};
  const Case sample = returned.back();
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    const fused::Summary& summary = results.summaries[i];
    for (const fused::Call& call :
         {summary.inaccurate.first, summary.breaches.first, summary.peaks[0].at}) {
      if (const Case one = case_in(slabs[i], call); !dropped[i] && one != Case{})
        returned.push_back(one);
    }
  }
  require_repeated(trial, mode, returned);
  returned.resize(open_count);
  return {tally, std::move(returned), inputs, sample};
}

/// Gathers the results of each mode. A slab that is flooded in any is left to the host.
std::vector<Unfinished> gather_modes(const Trial& trial, std::span<const SlabResults> results,
                                     SlabPlan& plan) {
  std::vector<bool> dropped(plan.slabs.size());
  for (std::size_t i = 0; i < dropped.size(); ++i) {
    dropped[i] = std::ranges::any_of(
        results, [&](const SlabResults& one) { return one.summaries[i].is_flooded; });
    if (dropped[i])
      plan.leave_to_host({plan.slabs[i].first, plan.slabs[i].count, plan.combinations[i], 1});
  }
  std::vector<Unfinished> modes;
  modes.reserve(results.size());
  for (std::size_t mode = 0; mode < results.size(); ++mode)
    modes.push_back(gather(trial, mode, plan.slabs, results[mode], dropped));
  return modes;
}

/// Judges the open inputs of each mode, and adds all to `tallies`.
void finish_modes(const Trial& trial, std::vector<Unfinished> modes, int threads,
                  std::span<Tally> tallies) {
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    auto& [tally, open, inputs, sample] = modes[mode];
    if (inputs == 0) continue;
    const Mode effective = trial.effective(trial.modes[mode]);
    add_by_mpfr(trial, effective, open, threads, tally);
    FPMATH_ASSERT(tally.inputs() == inputs);
    SelfCheck(trial.operation(), trial.limit).check_job(tally, sample, effective);
    tallies[mode].merge(tally);
  }
}

/// Calls `meanwhile` once, while the device works if there is anything for it to do.
std::vector<SlabResults> run_modes(const StartSlabs& start, const Trial& trial,
                                   std::span<fused::Slab> slabs,
                                   const std::function<void()>& meanwhile) {
  std::vector<SlabResults> results(trial.modes.size());
  if (slabs.empty()) meanwhile();
  for (std::size_t mode = 0; mode < results.size() && !slabs.empty(); ++mode) {
    const Rounding rounding = trial.modes[mode].rounding;
    for (fused::Slab& slab : slabs) set_rules(trial, rounding, slab);
    const AwaitSlabs await = start(slabs, rounding);
    if (mode == 0) meanwhile();
    results[mode] = await();
  }
  return results;
}

void add_by_host(const Trial& trial, std::span<const Range> ranges, std::span<const Tile> tiles,
                 int threads, std::span<Tally> tallies) {
  std::vector<std::vector<Tally>> of_threads(threads, std::vector<Tally>(tallies.size()));
  parallel_for(tiles.size(), threads, [&](std::size_t i, int thread) {
    if (interrupted()) return;
    const std::vector<Tally> more = sweep_tile(trial, ranges, tiles[i], false);
    for (std::size_t mode = 0; mode < more.size(); ++mode)
      of_threads[thread][mode].merge(more[mode]);
  });
  for (const std::vector<Tally>& more : of_threads) {
    for (std::size_t mode = 0; mode < more.size(); ++mode) tallies[mode].merge(more[mode]);
  }
}

}  // namespace

bool can_fuse(const Trial& trial) {
  const Operation& operation = trial.operation();
  const auto keeps_subnormals = [](Mode mode) { return mode.denormals == Denormals::ieee; };
  return (operation.format == FormatId::binary32 || operation.format == FormatId::binary64) &&
         operation.signature.is_plain() && operation.arity() <= 3 && operation.function->series &&
         std::ranges::all_of(trial.modes, keeps_subnormals);
}

std::vector<Tally> sweep_fused(const StartSlabs& start, const Trial& trial,
                               std::span<const Range> ranges, const Tile& tile, int threads,
                               std::uint64_t part_size) {
  const std::uint64_t rows = std::max<std::uint64_t>(part_size / tile.count, 1);
  const auto plan_from = [&](std::uint64_t row) {
    if (row >= tile.combinations) return SlabPlan{};
    const Tile part{tile.first, tile.count, tile.first_combination + row,
                    std::min(rows, tile.combinations - row)};
    return plan_slabs(trial, ranges, part, threads);
  };
  std::vector<Tally> tallies(trial.modes.size());
  std::vector<Unfinished> previous;
  SlabPlan plan = plan_from(0);
  for (std::uint64_t row = 0; row < tile.combinations; row += rows) {
    SlabPlan next;
    const std::vector<SlabResults> results = run_modes(start, trial, plan.slabs, [&] {
      finish_modes(trial, std::exchange(previous, {}), threads, tallies);
      next = plan_from(row + rows);
    });
    // The rest calls the subject, which may need the device.
    previous = gather_modes(trial, results, plan);
    add_by_host(trial, ranges, plan.for_host, threads, tallies);
    if (interrupted()) return {};
    plan = std::move(next);
  }
  finish_modes(trial, std::move(previous), threads, tallies);
  return tallies;
}

}  // namespace fpmath
