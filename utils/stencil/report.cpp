#include "fpmath/utils/stencil/report.h"

#include <fmt/format.h>

#include <cstddef>
#include <optional>

#include "fpmath/utils/support/machine.h"
#include "fpmath/utils/support/measurement_json.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::stencil {
namespace {

constexpr Table::Align right = Table::Align::right;

double updates_a_second(const Problem& problem, const Run& run) {
  return static_cast<double>(problem.cells() * problem.steps) / run.seconds;
}

std::optional<std::uint64_t> count_of(const std::optional<Reading>& reading) {
  return reading ? reading->count : std::nullopt;
}

std::optional<double> instructions_a_cycle(const Run& run) {
  const auto instructions = count_of(run.instructions);
  const auto cycles = count_of(run.cycles);
  if (!instructions || !cycles || *cycles == 0) return std::nullopt;
  return static_cast<double>(*instructions) / static_cast<double>(*cycles);
}

std::string why_no_ipc(const Run& run) {
  for (const auto& reading : {run.instructions, run.cycles}) {
    if (reading && !reading->count) return reading->why_not;
  }
  return "the counter saw no cycles";
}

std::string timing_text(const Problem& problem, const ExperimentResult& findings) {
  Table table({{"denormals"},
               {"seconds", right},
               {"spread", right},
               {"Mcells/s", right},
               {"subnormal mean", right},
               {"peak", right},
               {"IPC", right},
               {"assists", right}});
  for (const Run& run : findings.runs) {
    const auto ipc = instructions_a_cycle(run);
    const auto assists = count_of(run.assists);
    table.add({std::string(name(run.mode)), fmt::format("{:.4f}", run.seconds),
               run.times.size() > 1 ? fmt::format("{:.0f}%", 100 * spread(run.times)) : "-",
               fmt::format("{:.1f}", updates_a_second(problem, run) / 1e6),
               fmt::format("{:.3f}%", 100 * run.mean_share),
               fmt::format("{:.3f}%", 100 * run.peak_share),
               ipc ? fmt::format("{:.2f}", *ipc) : "-", assists ? with_commas(*assists) : "-"});
  }
  std::string text = table.text();
  const Run& first = findings.runs.front();
  if (first.times.size() > 1) {
    text += fmt::format("  Each time is the median of {} turns.\n", first.times.size());
  }
  if (findings.busy) text += fmt::format("  {}\n", *findings.busy);
  if (first.cycles && !instructions_a_cycle(first)) {
    text += fmt::format("  No IPC: {}.\n", why_no_ipc(first));
  }
  if (first.assists && !first.assists->count) {
    text += fmt::format("  No assists: {}.\n", first.assists->why_not);
  }
  return text;
}

/// A table whose rows end in the largest difference of each output.
Table difference_table(std::vector<Table::Column> columns) {
  for (const auto output : output_names) columns.push_back({std::string(output), right});
  return Table(std::move(columns));
}

void add_differences(Table& table, std::vector<std::string> cells, const Differences& differences) {
  for (const Difference& d : differences) cells.push_back(fmt::format("{:.2g}", d.relative()));
  table.add(std::move(cells));
}

std::string verification_text(const ExperimentResult& findings) {
  Table table = difference_table({{"denormals"}, {"binary32 model"}});
  for (const Run& run : findings.runs) {
    if (!run.verification) return "";
    const std::int64_t wrong = differing(run.verification->from_model);
    add_differences(table,
                    {std::string(name(run.mode)),
                     wrong == 0 ? "same bits" : with_commas(wrong) + " values DIFFER"},
                    run.verification->true_error);
  }
  return "\nAgainst MPFR, with each output's largest error from a 256-bit run, over its peak:\n" +
         table.text();
}

std::string comparison_text(const ExperimentResult& findings) {
  if (findings.runs.size() < 2) return "";
  const Run& baseline = findings.runs.front();
  Table table = difference_table({{"denormals"},
                                  {fmt::format("slowdown of {}", name(baseline.mode))},
                                  {"values changed", right}});
  for (const Run& run : findings.runs) {
    if (!run.from_baseline) continue;
    add_differences(table,
                    {std::string(name(run.mode)), ratio_text(ratio_of(baseline.times, run.times)),
                     with_commas(differing(*run.from_baseline))},
                    *run.from_baseline);
  }
  return fmt::format("\nAgainst {}, with each output's largest difference, over its peak:\n{}",
                     name(baseline.mode), table.text());
}

Json to_json(Node node) { return Json::array({node.x, node.y}); }

Json to_json(const Differences& differences) {
  Json json;
  for (std::size_t k = 0; k < differences.size(); ++k) {
    json[std::string(output_names[k])] = difference_json(differences[k]);
  }
  return json;
}

Json counters_json(const Run& run) {
  Json json = Json::object();
  const auto add = [&](const char* key, const std::optional<Reading>& reading) {
    if (!reading) return;
    json[key] = reading->count ? Json(*reading->count) : Json();
    if (!reading->count) json["unavailable"][key] = reading->why_not;
  };
  add("instructions", run.instructions);
  add("cycles", run.cycles);
  add("assists", run.assists);
  if (const auto ipc = instructions_a_cycle(run)) json["ipc"] = *ipc;
  return json;
}

Json run_json(const Problem& problem, const Run& run, const Run& baseline) {
  Json json{{"denormals", name(run.mode)},
            {"seconds", run.seconds},
            {"times", run.times},
            {"spread", spread(run.times)},
            {"cells_per_second", json_figure(updates_a_second(problem, run))},
            {"subnormal_share", run.mean_share},
            {"peak_subnormal_share", run.peak_share},
            {"finite", run.finite},
            {"counters", counters_json(run)}};
  if (run.from_baseline) {
    json["baseline"] = name(baseline.mode);
    json.update(slowdown_json(ratio_of(baseline.times, run.times)));
    json["difference"] = to_json(*run.from_baseline);
  }
  if (run.verification) {
    json["model_mismatches"] = differing(run.verification->from_model);
    json["true_error"] = to_json(run.verification->true_error);
  }
  Json& samples = json["samples"] = Json::array();
  for (const Sample& sample : run.samples) {
    samples.push_back({{"step", sample.step},
                       {"steps", sample.steps},
                       {"seconds", sample.seconds},
                       {"vzx", sample.of_velocity.in_x},
                       {"vzy", sample.of_velocity.in_y},
                       {"sxz_x", sample.of_stress.in_x},
                       {"syz_y", sample.of_stress.in_y}});
  }
  Json& traces = json["seismograms"] = Json::array();
  for (std::size_t i = 0; i < run.seismograms.size(); ++i) {
    traces[i / problem.steps].push_back(hex(run.seismograms[i]));
  }
  return json;
}

}  // namespace

std::string sample_text(Denormals mode, const Sample& sample) {
  constexpr const char* layout = "  {:<9}  {:>7}  {:>11}  {:>9}  {:>9}  {:>9}  {:>9}\n";
  const std::string heading =
      sample.step == sample.steps
          ? fmt::format(layout, "denormals", "step", "ms a step", "vzx", "vzy", "sxz_x", "syz_y")
          : "";
  return heading + fmt::format(layout, name(mode), sample.step,
                               fmt::format("{:.4f}", 1e3 * sample.seconds / sample.steps),
                               sample.of_velocity.in_x, sample.of_velocity.in_y,
                               sample.of_stress.in_x, sample.of_stress.in_y);
}

std::string summary_text(const Experiment& experiment, const ExperimentResult& findings) {
  const Problem& problem = experiment.problem;
  std::string text = fmt::format(
      "SH stencil, {}x{}, order {}, {} steps of {:.6g} s; {} kernel, {} thread{}\n{}, {}\n",
      problem.nx, problem.ny, problem.order, problem.steps, findings.scales.time_step,
      name(experiment.kernel), experiment.threads, experiment.threads == 1 ? "" : "s", cpu_name(),
      simd_target());
  text += timing_text(problem, findings) + verification_text(findings) + comparison_text(findings);
  for (const Run& run : findings.runs) {
    if (run.finite) continue;
    text += fmt::format(
        "The {} run overflowed: lower --amplitude, or --dt if the density has "
        "strong contrasts.\n",
        name(run.mode));
  }
  return text;
}

std::string findings_json(const Experiment& experiment, const std::string& material,
                          const ExperimentResult& findings) {
  const Problem& problem = experiment.problem;
  Json receivers = Json::array();
  for (const Node receiver : problem.receivers) receivers.push_back(to_json(receiver));
  Json document = json_document("stencil");
  document["problem"] = {{"nx", problem.nx},
                         {"ny", problem.ny},
                         {"order", problem.order},
                         {"steps", problem.steps},
                         {"spacing", problem.spacing},
                         {"dt", findings.scales.time_step},
                         {"stable_dt", findings.scales.stable_time_step},
                         {"material", material},
                         {"max_speed", findings.scales.max_speed},
                         {"pml", problem.pml},
                         {"k_max", problem.k_max},
                         {"free_surface", problem.free_surface},
                         {"source", to_json(problem.source)},
                         {"frequency", problem.frequency},
                         {"amplitude", problem.amplitude},
                         {"receivers", receivers}};
  document["kernel"] = name(experiment.kernel);
  document["threads"] = experiment.threads;
  document["repeats"] = findings.runs.front().times.size();
  document["busy"] = findings.busy.has_value();
  if (experiment.count_assists) {
    Json& events = document["assist_events"] = Json::array();
    for (const Event& event : events_for(Quantity::assists)) {
      events.push_back({{"name", event.name}, {"config", fmt::format("{:#x}", event.config)}});
    }
  }
  for (const Run& run : findings.runs) {
    document["results"].push_back(run_json(problem, run, findings.runs.front()));
  }
  return json_text(document);
}

}  // namespace fpmath::stencil
