// fpmath stencil: what subnormals cost a wave simulation, and what flushing them changes.
#include <CLI/CLI.hpp>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "fpmath/math/fp/environment.h"
#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/stencil/experiment.h"
#include "fpmath/utils/stencil/materials.h"
#include "fpmath/utils/stencil/report.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

using stencil::Node;

/// Enough steps in a sample for the tuned kernel's full depth, and for cheap counting.
constexpr int quiet_every = 16;

struct StencilArguments {
  stencil::Experiment experiment;
  std::string grid = "512";
  std::string source;
  std::vector<std::string> receivers;
  std::string material = "layered";
  stencil::Material top;
  std::string counters = "all";
  std::optional<int> every;
  bool quiet = false;
  std::optional<OutputFile> json;
};

/// Two decimal integers with a comma or an x between them.
std::optional<Node> parse_pair(const std::string& text) {
  std::istringstream stream(lower_case(text));
  Node pair;
  char separator = 0;
  stream >> pair.x >> separator >> pair.y;
  if (stream.fail() || !stream.eof() || (separator != ',' && separator != 'x')) return std::nullopt;
  return pair;
}

Node parse_node(const char* option, const std::string& text) {
  if (const auto node = parse_pair(text)) return *node;
  throw Error("{} takes a column and a row, as in 100,20, not '{}'", option, text);
}

/// Completes the problem from the options that are not plain numbers.
void complete_problem(StencilArguments& options) {
  stencil::Problem& problem = options.experiment.problem;
  auto size = parse_pair(options.grid);
  if (!size) size = parse_pair(options.grid + 'x' + options.grid);
  if (!size) {
    throw Error("--grid takes N or NXxNY, up to {} a side, not '{}'", stencil::max_side,
                options.grid);
  }
  problem.nx = size->x;
  problem.ny = size->y;
  problem.source = options.source.empty() ? Node{problem.nx / 2, problem.ny / 2}
                                          : parse_node("--source", options.source);
  for (const std::string& text : options.receivers) {
    problem.receivers.push_back(parse_node("--receiver", text));
  }
  stencil::validate_grid(problem);
  if (problem.receivers.empty()) {
    for (int i = 1; i < 8; ++i)
      problem.receivers.push_back({problem.nx * i / 8, problem.ny * 3 / 8});
  }
  problem.material = stencil::load_material(options.material, options.top, problem);
}

ExitStatus run(StencilArguments& options) {
  complete_problem(options);
  stencil::Experiment& experiment = options.experiment;
  experiment.every = options.every.value_or(options.quiet ? quiet_every : 1);
  experiment.count_instructions = options.counters == "all" || options.counters == "ipc";
  experiment.count_assists = options.counters == "all" || options.counters == "assists";

  const stencil::ExperimentResult findings =
      conduct(experiment, [&](Denormals mode, const stencil::Sample& sample) {
        if (!options.quiet) print_unless_json(options.json, sample_text(mode, sample));
      });
  print_unless_json(options.json, (options.quiet ? "" : "\n") + summary_text(experiment, findings));
  if (options.json) options.json->write(findings_json(experiment, options.material, findings));
  return findings.sound() ? ExitStatus::done : ExitStatus::limit_broken;
}

void add_problem_options(CLI::App& command, StencilArguments& options) {
  stencil::Problem& problem = options.experiment.problem;
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->group("Problem");
  };
  add("--grid", "N|NXxNY", options.grid, "Nodes, with the layers (default: 512)");
  add("--order", "N", problem.order, "Of the differences: 2, 4, 6, 8 (default), 10 or 12");
  add("--steps", "N", problem.steps, "Time steps (default: 400)");
  add("--spacing", "METRES", problem.spacing, "Between nodes (default: 5)");
  add("--dt", "SECONDS", problem.time_step, "Time step (default: 0.8 of the stable limit)");
  add("--material", "NAME", options.material,
      "layered (default), uniform, or the PREFIX of DENISE's PREFIX.vs and PREFIX.rho");
  add("--speed", "M/S", options.top.speed, "Of uniform, or of the top layer (default: 2000)");
  add("--density", "KG/M3", options.top.density, "Of uniform, or of the top layer (default: 2000)");
  add("--pml", "N", problem.pml, "Nodes in each absorbing layer (default: 10)");
  add("--k-max", "K", problem.k_max, "The layers' largest stretch (default: 1)");
  command.add_flag("--free-surface", problem.free_surface, "Reflect at the top")->group("Problem");
  add("--source", "X,Y", options.source,
      "Its node, from 0,0 at the top left (default: the centre)");
  add("--frequency", "HZ", problem.frequency, "Of the Ricker wavelet (default: 25)");
  add("--amplitude", "A", problem.amplitude, "Of the Ricker wavelet (default: 1)");
  add("--receiver", "X,Y", options.receivers, "May be repeated (default: a row of seven)")
      ->take_all();
}

}  // namespace

Command add_stencil_command(CLI::App& app) {
  const auto options = std::make_shared<StencilArguments>();
  stencil::Experiment& experiment = options->experiment;
  CLI::App* command =
      app.add_subcommand("stencil", "Measure subnormals and flushing in an SH-wave simulation");
  // A later option overrides an earlier one, such as a preset of the kernel_* entries.
  command->option_defaults()->take_last();
  add_denormals_option(*command, experiment.modes);
  command->get_option("--denormals")->take_all();
  // Like any program, it runs in the mode that `fpmath trace` starts it in.
  experiment.modes = {current_mode().denormals};
  add_threads_option(*command, experiment.threads);
  add_choice(*command, "--kernel", experiment.kernel,
             {{"tuned", stencil::Kernel::tuned}, {"plain", stencil::Kernel::plain}},
             "tuned (default) or plain; the bits are the same");
  command->add_flag("--quiet", options->quiet, "Print only the summary");
  add_integer(*command, "--every", options->every, 1, stencil::max_steps,
              "Time and count once in N steps (default: 1, or 16 with --quiet)");
  add_value(*command, "--counters", "WHICH", options->counters,
            "Hardware counters: all (default), ipc, assists or none")
      ->transform(
          CLI::IsMember({"all", "ipc", "assists", "none"}, CLI::ignore_case).description(""));
  add_integer(*command, "--repeat", experiment.repeats, 1, 1000,
              "Time the modes in N turns (default: 5 to 15 for several modes)");
  command->add_flag("--verify", experiment.verify,
                    "Check the bits and measure the true error with MPFR; for small grids");
  CLI::Option* picture = add_value(*command, "--picture", "FILE.png", experiment.picture,
                                   "Draw the wave and its subnormals");
  command
      ->add_option("--picture-at", experiment.picture_steps,
                   "Draw after each of these steps (default: the last)")
      ->type_name("STEPS")
      ->delimiter(',')
      ->take_all()
      ->needs(picture);
  add_json_option(*command, options->json);
  add_problem_options(*command, *options);
  return {command, [options] { return run(*options); }};
}

}  // namespace fpmath
