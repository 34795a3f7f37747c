#include "fpmath/utils/stencil/experiment.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <new>
#include <numeric>
#include <set>
#include <utility>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/stencil/model.h"
#include "fpmath/utils/stencil/picture.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/output_file.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/timing.h"
#include "fpmath/utils/support/turns.h"

namespace fpmath::stencil {
namespace {

/// The file for each step after which a picture is drawn.
using Pictures = std::map<int, OutputFile>;

Pictures plan_pictures(const Experiment& experiment, Denormals mode) {
  if (experiment.picture.empty()) return {};
  const std::filesystem::path path = experiment.picture;
  if (lower_case(path.extension().string()) != ".png") {
    throw Error("a picture's name must end in .png, unlike '{}'", experiment.picture);
  }
  const int last = experiment.problem.steps;
  std::set<int> steps(experiment.picture_steps.begin(), experiment.picture_steps.end());
  if (steps.empty()) steps = {last};
  Pictures pictures;
  for (const int step : steps) {
    if (step < 1 || step > last) {
      throw Error("no picture after step {}: the steps run from 1 to {}", step, last);
    }
    std::string stem = (path.parent_path() / path.stem()).string();
    if (experiment.modes.size() > 1) stem += fmt::format("-{}", name(mode));
    if (steps.size() > 1) stem += fmt::format("-{:04}", step);
    pictures.emplace(step, stem + path.extension().string());
  }
  return pictures;
}

/// Takes all the steps of `simulation`.
Run measure(const Experiment& experiment, Simulation& simulation, Denormals mode,
            const Pictures& pictures,
            const std::function<void(Denormals, const Sample&)>& on_sample) {
  const Execution execution{experiment.kernel, experiment.threads, mode};
  std::map<Quantity, TeamCounter> counters;
  for (const Quantity quantity : {Quantity::assists, Quantity::instructions, Quantity::cycles}) {
    if (quantity == Quantity::assists ? experiment.count_assists : experiment.count_instructions) {
      counters.try_emplace(quantity, events_for(quantity), experiment.threads);
    }
  }

  Run run;
  run.mode = mode;
  const int last = simulation.problem.steps;
  while (simulation.step < last) {
    const auto next_picture = pictures.upper_bound(simulation.step);
    const int stop = next_picture == pictures.end() ? last : next_picture->first;
    const int steps =
        std::min(experiment.every - simulation.step % experiment.every, stop - simulation.step);
    const SubnormalCount of_stress =
        count_subnormals(simulation, Derivatives::of_stress, execution);

    for (const auto& [quantity, counter] : counters) counter.start();
    const double seconds = seconds_of([&] { advance(simulation, steps, execution); });
    for (const auto& [quantity, counter] : counters) counter.stop();

    const Sample sample{simulation.step, steps, seconds,
                        count_subnormals(simulation, Derivatives::of_velocity, execution),
                        of_stress};
    run.samples.push_back(sample);
    run.mean_share += sample.share(simulation.problem) * steps / last;
    run.peak_share = std::max(run.peak_share, sample.share(simulation.problem));
    on_sample(mode, sample);
    if (pictures.contains(sample.step)) {
      pictures.at(sample.step).write(picture(simulation, execution));
    }
  }

  const auto reading = [&](Quantity quantity) {
    return counters.contains(quantity) ? std::optional(counters.at(quantity).read()) : std::nullopt;
  };
  run.instructions = reading(Quantity::instructions);
  run.cycles = reading(Quantity::cycles);
  run.assists = reading(Quantity::assists);
  run.seismograms = simulation.seismograms;
  return run;
}

/// The time of each sample in one turn.
using Turn = std::vector<double>;

double total_of(const Turn& turn) { return std::reduce(turn.begin(), turn.end()); }

Turn repeat(const Experiment& experiment, const Run& run) {
  Simulation simulation(experiment.problem, experiment.threads);
  const Execution execution{experiment.kernel, experiment.threads, run.mode};
  Turn turn;
  for (const Sample& sample : run.samples) {
    turn.push_back(seconds_of([&] { advance(simulation, sample.steps, execution); }));
  }
  return turn;
}

/// `runs` hold the first turn, and get the times of the median one.
void take_turns(const Experiment& experiment, std::vector<Run>& runs) {
  std::vector<std::vector<Turn>> turns(runs.size(), {Turn{}});
  double seconds = 0;
  for (std::size_t k = 0; k < runs.size(); ++k) {
    for (const Sample& sample : runs[k].samples) turns[k][0].push_back(sample.seconds);
    seconds += total_of(turns[k][0]);
  }
  const bool has_rival = runs.size() > 1 || experiment.repeats;
  for (int taken = 1;
       wants_another_turn(taken, seconds, experiment.repeats) && (has_rival || seconds < 0.5);
       ++taken) {
    for (std::size_t k = 0; k < runs.size(); ++k) {
      seconds += total_of(turns[k].emplace_back(repeat(experiment, runs[k])));
    }
  }
  for (std::size_t k = 0; k < runs.size(); ++k) {
    for (const Turn& turn : turns[k]) runs[k].times.push_back(total_of(turn));
    std::ranges::sort(turns[k], {}, total_of);
    const Turn& middle = turns[k][(turns[k].size() - 1) / 2];
    for (std::size_t i = 0; i < middle.size(); ++i) runs[k].samples[i].seconds = middle[i];
    runs[k].seconds = total_of(middle);
  }
}

}  // namespace

double Sample::share(const Problem& problem) const {
  return static_cast<double>(of_velocity.in_x + of_velocity.in_y + of_stress.in_x +
                             of_stress.in_y) /
         static_cast<double>(4 * problem.cells());
}

bool ExperimentResult::sound() const {
  return std::ranges::all_of(runs, [](const Run& run) {
    return run.finite && (!run.verification || differing(run.verification->from_model) == 0);
  });
}

ExperimentResult conduct(const Experiment& experiment,
                         const std::function<void(Denormals, const Sample&)>& on_sample) try {
  validate_grid(experiment.problem);
  if (experiment.verify) require_small_enough_for_model(experiment.problem);
  std::map<Denormals, Pictures> pictures;
  for (const Denormals mode : experiment.modes) {
    if (!cpu_supports(mode)) throw Error("this processor has no {} mode", name(mode));
    pictures[mode] = plan_pictures(experiment, mode);
  }

  ExperimentResult findings;
  const CoreWatch cores;
  Outputs<float> baseline;
  Outputs<Real> precise;
  for (const Denormals mode : experiment.modes) {
    Simulation simulation(experiment.problem, experiment.threads);
    findings.scales = simulation.scales;
    Run run = measure(experiment, simulation, mode, pictures[mode], on_sample);
    run.finite = all_finite(simulation);
    const bool first = findings.runs.empty();
    if (experiment.verify) {
      if (first) precise = run_precise_model(simulation);
      const Outputs<float> outputs = outputs_of(simulation);
      run.verification = {compare(outputs, run_binary32_model(simulation, mode).outputs),
                          compare(outputs, precise)};
    }
    if (!first) {
      run.from_baseline = compare(outputs_of(simulation), baseline);
    } else if (experiment.modes.size() > 1) {
      baseline = outputs_of(simulation);
    }
    findings.runs.push_back(std::move(run));
  }
  take_turns(experiment, findings.runs);
  findings.busy = cores.warning();
  return findings;
} catch (const std::bad_alloc&) {
  throw Error("not enough memory for a grid of {}x{}", experiment.problem.nx,
              experiment.problem.ny);
}

}  // namespace fpmath::stencil
