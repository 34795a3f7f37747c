// fpmath hard: lists the inputs that are hard to round.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "fpmath/gpu/hard/device_scan.h"
#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/reference_options.h"
#include "fpmath/utils/hard/estimate.h"
#include "fpmath/utils/hard/hard_search.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/jobs/checkpoint.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/text/hard_report.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/progress.h"

namespace fpmath {
namespace {

struct HardArguments {
  std::string function;
  ReferenceOptions reference;
  std::vector<std::string> ranges;
  int bits = 0;
  std::optional<double> budget;
  std::uint64_t seed = 1;
  std::optional<GpuPlatform> device;
  int threads = 1;
  std::string checkpoint;
  std::optional<OutputFile> json;
  std::optional<OutputFile> cases;
};

/// The range of the first argument, and the values of the others.
std::pair<Range, Input> hard_ranges(const Operation& operation, std::vector<std::string> texts) {
  if (texts.empty() && operation.arity() == 1) texts.emplace_back("all");
  if (std::ssize(texts) != operation.arity()) {
    throw operation.arity() == 1
        ? Error("{} takes one --range", operation.name())
        : Error(
              "{} needs a --range for each argument, and one value for each but the first, as in "
              "--range 1:2 --range 2.5",
              operation.name());
  }
  Input fixed{};
  for (int i = 1; i < operation.arity(); ++i) {
    const std::string first = texts[i].substr(0, texts[i].find(':'));
    const std::optional<Real> value = parse_real(first);
    if (!value || (texts[i] != first && texts[i] != fmt::format("{0}:{0}", first))) {
      throw Error("only the first argument of {} can vary, and '{}' is not one number",
                  operation.name(), texts[i]);
    }
    const NumberLine line(operation.argument_type(i));
    fixed.at(i) = line.encoding(line.round(*value));
  }
  return {parse_range(operation, texts[0]), fixed};
}

/// A list is that of one real result.
void refuse_several_results(const Operation& operation) {
  std::vector<std::string> names;
  for (const Operation& one : operation.outputs()) {
    if (!one.result_type().is_integer()) names.emplace_back(one.function->output);
  }
  if (names.size() < 2) return;
  // Such a name joins those of its results: sincospif gives sinpif and cospif.
  const std::string ending = operation.name().substr(names[0].size() + names[1].size());
  throw Error("{0} has two results, each with its own hard cases; ask for {1}{3} and for {2}{3}",
              operation.name(), names[0], names[1], ending);
}

struct HardSearchPlan {
  bool sample = true;
  double nominal_seconds = 0;
};

/// Refuses what would be too much, and says so if it will take long.
HardSearchPlan plan_hard_search(const HardArguments& options, const HardGoal& goal,
                                const std::vector<Stretch>& strata, const Ranks& ranks) {
  if (options.bits == 0) return {};
  // A few strata may hold all the work, such as those near 1, so without a budget each gets a look.
  const HardSearchEstimate estimate =
      estimate_hard_search(goal, strata, options.budget ? 128 : 8192);
  const double seconds =
      estimate.seconds(options.threads * ranks.size(), options.device ? ranks.size() : 0);
  const double share = std::min(1.0, options.budget.value_or(seconds) / seconds);
  if (const double cases = estimate.cases * share; cases > most_hard_cases) {
    throw Error(
        "about {:.2g} inputs have {} bits, and at most 10 million are listed; use --bits {} or "
        "more",
        cases, options.bits, options.bits + std::ilogb(cases / most_hard_cases) + 1);
  }
  constexpr double day = 24 * 60 * 60;
  if (!options.budget && options.checkpoint.empty() && seconds > day) {
    throw Error(
        "this would take about {}; give --budget to sample the range, or --resume to go through it",
        duration_text(seconds));
  }
  if (!options.budget && ranks.rank() == 0) announce_duration(seconds);
  return {share < 1, estimate.nominal_seconds};
}

/// Until every input is examined, the budget is spent or the user interrupts.
HardList run_hard_search(const HardArguments& options, const HardGoal& goal,
                         const std::vector<Stretch>& strata, const HardSearchPlan& plan,
                         Scheduler& scheduler, Progress& progress) {
  HardSearchOptions pace{.sample = scheduler.any(plan.sample), .seed = options.seed};
  if (options.budget) {
    // The ranks may differ in their threads, but must agree on the batches.
    const int cores = options.threads * scheduler.workers().ranks->size();
    while (scheduler.any(static_cast<int>(pace.least_jobs) < 2 * cores)) pace.least_jobs *= 2;
    pace.longest_job = std::ldexp(1, std::clamp(std::ilogb(*options.budget) - 6, -10, 1));
    pace.batch = pace.longest_job * static_cast<double>(pace.least_jobs);
  }
  if (options.device) pace.longest_job *= 8, pace.batch *= 8;

  HardSearch search(goal, strata, pace, scheduler);
  HardFindings found;
  const auto spent = [&] { return options.budget ? progress.seconds() / *options.budget : 0; };
  do {
    found.append(search.advance([&](double more) {
      const double work = pace.sample ? 0 : (found.nominal_seconds + more) / plan.nominal_seconds;
      progress.show(std::min(std::max(spent(), work), 0.99));
    }));
    refuse_long_list(goal, found.cases.size() + found.families.size());
  } while (!search.is_done() && !scheduler.stopped() && !scheduler.any(spent() >= 1));
  return list_of(goal, std::move(found), search.is_done());
}

std::string machine_text(const HardArguments& options, const Ranks& ranks) {
  const std::string each = options.device ? gpu_info(*options.device).name
                                          : report::count_text(options.threads, "thread");
  return ranks.size() > 1 ? fmt::format("{} ranks with {}", ranks.size(), each) : each;
}

ExitStatus run_hard(const HardArguments& options) {
  Ranks ranks;
  const bool leads = ranks.rank() == 0;
  std::optional<Curve> curve;
  std::optional<HardGoal> goal;
  std::optional<Checkpoint> checkpoint;
  std::vector<Stretch> strata;
  std::string bounds;
  HardSearchPlan plan;
  const bool ready = ranks.all_succeed([&] {
    const Operation operation = find_operation(options.reference.function(options.function));
    curve.emplace(operation);
    refuse_several_results(operation);
    const auto [range, fixed] = hard_ranges(operation, options.ranges);
    if (options.bits == 0 && !options.budget) throw Error("give --bits, --budget or both");
    bounds = describe(range, operation.argument_type());
    strata = curve.emplace(operation, fixed).strata(range.stretches);
    if (strata.empty()) throw Error("the range '{}' holds no finite number", range.name);
    goal.emplace(HardGoal{*curve, options.bits});
    plan = plan_hard_search(options, *goal, strata, ranks);
    if (options.device) {
      goal->scanner = device_scanner(*options.device);
      goal->scans_at_once = Scan::most_at_once;
    }
    if (leads && !options.checkpoint.empty()) {
      const Json task{{"function", operation.name()},
                      {"command", "hard"},
                      {"range", bounds},
                      {"fixed argument", operation.arguments(fixed)},
                      {"number of bits", options.bits},
                      {"seed", options.seed}};
      checkpoint.emplace(options.checkpoint, std::vector<Json>(1, task));
    }
  });
  if (!ready || !curve || !goal) return ExitStatus::done;

  defer_interrupts();
  const std::string label = curve->operation().name();
  Scheduler scheduler({options.threads, &ranks, checkpoint ? &*checkpoint : nullptr, leads},
                      label + ' ');
  UInt128 size = 0;
  for (const Stretch& stratum : strata) size += UInt128{stratum.width()} + 1;
  report::HardReport found{*curve, bounds, size, options.bits, machine_text(options, ranks)};
  {
    Progress progress(label, leads);
    found.list = run_hard_search(options, *goal, strata, plan, scheduler, progress);
    found.interrupted = scheduler.stopped() && !found.list.complete;
    found.seconds = progress.seconds();
  }
  if (!leads) return ExitStatus::done;

  if (options.json) options.json->write(json_text(report::hard_json(found)));
  if (options.cases) options.cases->write(report::hard_wc(found));
  if (!is_printed(options.cases))
    print_unless_json(options.json,
                      report::hard_text(found, options.json || options.cases ? 10 : 100));
  return found.interrupted ? ExitStatus::interrupted : ExitStatus::done;
}

}  // namespace

Command add_hard_command(CLI::App& app) {
  const auto options = std::make_shared<HardArguments>();
  CLI::App* command = app.add_subcommand("hard", "List the inputs that are hard to round");
  add_positional(*command, "FUNC", options->function, "A C name such as exp");
  options->reference.add_with_format_to(*command);
  add_value(*command, "--range", "NAME|LO:HI", options->ranges,
            "A named range, or inclusive bounds; then one number for each further argument");
  add_integer(*command, "--bits", options->bits, 2, HardGoal::most_bits,
              "List inputs with at least so many identical bits after the round bit");
  add_positive(*command, "--budget", "SECONDS", options->budget,
               "Stop after this time, having sampled every binade of the range");
  add_amount(*command, "--seed", "N", options->seed, "Chooses the samples (default: 1)");
  add_choice<std::optional<GpuPlatform>>(
      *command, "--device", options->device,
      {{"cpu", std::nullopt}, {"cuda", GpuPlatform::cuda}, {"hip", GpuPlatform::hip}},
      "Where the inputs are scanned: cpu (the default), cuda or hip");
  add_threads_option(*command, options->threads);
  add_resume_option(*command, options->checkpoint);
  add_output_option(*command, "-o,--output", options->cases, "Write the cases to this .wc file");
  add_json_option(*command, options->json);
  return {command, [options] { return run_hard(*options); }};
}

}  // namespace fpmath
