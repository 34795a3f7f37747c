// One problem run in several denormal modes: timed, counted, pictured and compared.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/math/stencil/subnormals.h"
#include "fpmath/utils/stencil/counters.h"
#include "fpmath/utils/stencil/outputs.h"

namespace fpmath::stencil {

struct Experiment {
  Problem problem;
  Kernel kernel = Kernel::tuned;
  int threads = 1;
  /// Modes that this processor has. The first is the baseline for the others.
  std::vector<Denormals> modes{Denormals::ieee};
  /// The steps in a sample.
  int every = 1;
  /// How often the modes are run, in turns. By default it is as `wants_another_turn` decides, but
  /// a single mode is repeated only while that is quick.
  std::optional<int> repeats;
  bool count_instructions = true;
  bool count_assists = true;
  /// Whether to run the MPFR oracles.
  bool verify = false;
  /// A PNG file, or nothing; and the steps after which it is drawn, by default the last. Several
  /// modes or steps add theirs to the name: wave-ftz-0200.png.
  std::string picture;
  std::vector<int> picture_steps;
};

/// Consecutive steps that were timed together.
struct Sample {
  /// The last of them, counted from 1, and their number.
  int step;
  int steps;
  double seconds;
  /// vzx and vzy in the last step; sxz_x and syz_y in the first.
  SubnormalCount of_velocity, of_stress;

  /// The share of the four derivatives that is subnormal.
  [[nodiscard]] double share(const Problem& problem) const;
};

struct Verification {
  /// From the binary32 model, which allows no difference; and from the 256-bit run.
  Differences from_model, true_error;
};

struct Run {
  Denormals mode = Denormals::ieee;
  /// With their times in the median turn.
  std::vector<Sample> samples;
  /// In the kernel alone: in that turn, and in each.
  double seconds = 0;
  std::vector<double> times;
  double mean_share = 0;
  double peak_share = 0;
  /// Absent unless they were asked for.
  std::optional<Reading> instructions, cycles, assists;
  std::vector<float> seismograms;
  bool finite = true;
  /// Absent for the baseline itself.
  std::optional<Differences> from_baseline;
  std::optional<Verification> verification;
};

struct ExperimentResult {
  Scales scales{};
  /// One for each mode.
  std::vector<Run> runs;
  /// A warning, if threads had to wait for cores.
  std::optional<std::string> busy;

  /// Whether all outputs are finite and, where they were verified, equal to the model's.
  [[nodiscard]] bool sound() const;
};

/// Calls `on_sample` after each sample of the first turn, outside the timed region. Before any step
/// is taken it throws `Error` or `std::invalid_argument` for an experiment that cannot be run.
[[nodiscard]] ExperimentResult conduct(
    const Experiment& experiment, const std::function<void(Denormals, const Sample&)>& on_sample);

}  // namespace fpmath::stencil
