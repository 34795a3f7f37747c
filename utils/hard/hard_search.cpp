#include "fpmath/utils/hard/hard_search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fpmath::inline hard {

/// Halves the widest gaps until there are `count`, unless they are too small to be worth a job.
/// The widest come first.
void HardSearch::Stratum::divide(std::size_t count) {
  for (bool halved = true; halved;) {
    std::ranges::sort(gaps, [](const Stretch& a, const Stretch& b) {
      return a.width() != b.width() ? a.width() > b.width() : a.first < b.first;
    });
    const auto least = std::max<UInt128>(gaps[0].width() / 2, 1 << 12);
    const std::size_t before = gaps.size();
    for (std::size_t i = 0; i < before && gaps.size() < count && gaps[i].width() >= least; ++i) {
      const Ordinal middle = gaps[i].at(gaps[i].width() / 2);
      gaps.push_back({middle + 1, std::exchange(gaps[i].last, middle)});
    }
    halved = gaps.size() > before;
  }
}

/// `found` is of a job in `gap`, which has been taken out.
void HardSearch::Stratum::give_back(const Stretch& gap, const HardFindings& found) {
  Ordinal next = gap.first;
  for (const Progression& run : found.covered) {
    if (next < run.first) gaps.push_back({next, run.first - 1});
    next = run.last() + 1;
  }
  if (next <= gap.last) gaps.push_back({next, gap.last});
  inputs += static_cast<double>(found.inputs());
  nominal_seconds += found.nominal_seconds;
}

HardSearch::HardSearch(const HardGoal& goal, const std::vector<Stretch>& strata,
                       const HardSearchOptions& options, Scheduler& scheduler)
    : goal_(goal), options_(options), scheduler_(scheduler), random_(options.seed) {
  for (const Stretch& stratum : strata) strata_.push_back({{stratum}});
}

bool HardSearch::is_done() const {
  return jobs_.empty() &&
         std::ranges::all_of(strata_, [](const Stratum& stratum) { return stratum.gaps.empty(); });
}

/// Jobs grow from round to round, so that a small range costs little and a large one few jobs.
double HardSearch::job_seconds(int round) const {
  return std::min(std::ldexp(1, options_.sample ? round / 2 * 2 - 12 : round - 6),
                  options_.longest_job);
}

/// When sampling, every other round spends as much on the strata whose inputs cost least, since the
/// hardness that is reached depends on the number of inputs.
void HardSearch::plan_round() {
  constexpr double most_jobs = 4096;
  constexpr std::size_t fewest_strata = 64;
  std::erase_if(strata_, [](const Stratum& stratum) { return stratum.gaps.empty(); });
  std::vector<std::size_t> chosen(strata_.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  const int round = round_++;
  double seconds = job_seconds(round);
  double jobs = std::min(std::ldexp(16, round), most_jobs);
  if (options_.sample && round % 2 == 1 && chosen.size() > fewest_strata) {
    std::ranges::stable_sort(
        chosen, {}, [&](std::size_t i) { return strata_[i].nominal_seconds / strata_[i].inputs; });
    chosen.resize(std::max(fewest_strata, chosen.size() / 32));
    jobs = static_cast<double>(strata_.size()) * seconds / job_seconds(round + 4);
    seconds = job_seconds(round + 4);
  }

  const auto share = static_cast<std::size_t>(std::ceil(jobs / static_cast<double>(chosen.size())));
  for (const std::size_t i : chosen) {
    strata_[i].divide(share);
    std::vector<Stretch>& gaps = strata_[i].gaps;
    const std::size_t count = options_.sample ? std::min(share, gaps.size()) : gaps.size();
    for (const Stretch& gap : std::span(gaps).first(count)) {
      const Ordinal start = options_.sample ? gap.at(random_.wide_up_to(gap.width())) : gap.first;
      jobs_.push_back({i, {gap, start, seconds, options_.sample}});
      std::swap(jobs_.back(), jobs_[random_.up_to(jobs_.size() - 1)]);
    }
    gaps.erase(gaps.begin(), gaps.begin() + static_cast<std::ptrdiff_t>(count));
  }
}

HardFindings HardSearch::advance(const std::function<void(double)>& on_progress) {
  if (is_done()) return {};
  if (jobs_.empty()) plan_round();
  const double seconds = jobs_[0].window.nominal_seconds;
  const auto wanted =
      std::max(options_.least_jobs, static_cast<std::size_t>(options_.batch / seconds));
  const auto batch = std::span(jobs_).last(std::min(wanted, jobs_.size()));
  const auto results = scheduler_.run<HardFindings>({
      .count = batch.size(),
      .key =
          [&](std::size_t i) {
            const Window& window = batch[i].window;
            return fmt::format("hard {} {:x} {:x} {:x} {:a} {:d}", goal_.bits,
                               fmt::join(goal_.curve.input(window.inputs.first), ","),
                               window.inputs.last, window.start, seconds, window.may_scatter);
          },
      .run = [&](std::size_t i, int) { return std::vector{examine(goal_, batch[i].window)}; },
      .on_progress =
          [&](double done) { on_progress(done * seconds * static_cast<double>(batch.size())); },
  });
  HardFindings all;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const HardFindings& found = results[i].empty() ? HardFindings{} : results[i][0];
    strata_[batch[i].stratum].give_back(batch[i].window.inputs, found);
    all.append(found);
  }
  jobs_.resize(jobs_.size() - batch.size());
  return all;
}

}  // namespace fpmath::inline hard
