// fpmath bench: every benchmark, under Google Benchmark.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

#include "fpmath/benchmarks/run.h"
#include "fpmath/benchmarks/subjects.h"
#include "fpmath/tools/commands.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {

namespace {

struct BenchArguments {
  BenchmarkOptions benchmarks;
  SubjectOptions libraries;
  std::vector<std::string> functions{"expf"};
  std::vector<std::string> formats;
  AuditOptions inputs;
};

/// What the function rows time when nothing is named.
Selection own_expf_beside_the_systems() {
  const std::vector<std::string> specs{"glibc", "fpmath", "fpmath:simd"};
  std::vector<std::unique_ptr<Library>> libraries;
  libraries.reserve(specs.size());
  for (const std::string& spec : specs) libraries.push_back(open_library(spec));
  return select_subjects(specs, libraries, std::vector<std::string>{"expf"});
}

ExitStatus run(const CLI::App& command, const BenchArguments& options) {
  const bool named = command.count("--function") + command.count("--lib") +
                         command.count("--symbol") + command.count("--inputs") +
                         command.count("--target") >
                     0;
  const Plan plan = plan_audits(named ? options.libraries.select(options.functions, options.formats)
                                      : own_expf_beside_the_systems(),
                                options.inputs);
  for (const PlannedAudit& one : plan.audits) {
    if (const std::string emulator = emulator_of(*one.subject); !emulator.empty()) {
      throw Error("{} runs under {}, where times say nothing of its speed",
                  one.subject->info().library, emulator);
    }
  }
  const auto has_rival = [](const Rivals& rivals) { return rivals.size() > 1; };
  if (options.benchmarks.markdown && (!named || std::ranges::none_of(rivals_in(plan), has_rival))) {
    throw Error("--markdown needs two libraries with the function: --lib BEFORE --lib AFTER");
  }
  print_notes(plan.notes);
  print_notes(left_out_notes(plan.left_out));
  BenchmarkOptions benchmarks = options.benchmarks;
  benchmarks.subjects = &plan;
  benchmarks.only_subjects = named;
  benchmarks.flags = command.remaining();
  try {
    run_benchmarks(benchmarks);
  } catch (const SubjectCrash& crash) {
    fmt::print(stderr, "fpmath: {}\n", crash.what());
    return ExitStatus::subject_crashed;
  }
  return ExitStatus::done;
}

}  // namespace

Command add_bench_command(CLI::App& app) {
  const auto options = std::make_shared<BenchArguments>();
  CLI::App* command = app.add_subcommand("bench", "Run the benchmarks, CPU and GPU");
  add_threads_option(*command, options->benchmarks.threads);
  add_value(*command, "--function", "FUNC,...", options->functions,
            "Time only these functions, or all, and their audits (default: expf)")
      ->delimiter(',');
  options->libraries.add_to(*command);
  add_value(*command, "--range", "NAME|LO:HI", options->inputs.ranges,
            "Once for each argument (default: each named range)");
  add_value(*command, "--inputs", "FILE", options->inputs.case_files,
            "Time these hard cases, as audit reads them");
  add_encodings_option(*command, options->inputs.notation);
  add_table_options(*command, options->inputs.table,
                    "The column of a table that holds an argument; once for each");
  add_format_option(*command, options->formats);
  add_rounding_option(*command, options->inputs.roundings);
  options->inputs.request.search.count = 1 << 20;
  CLI::Option* markdown = add_output_option(
      *command, "--markdown", options->benchmarks.markdown,
      "Write a table of accuracy and speed, of the first --lib against the others; - "
      "prints it");
  add_positive(*command, "--count", "N", options->inputs.request.search.count,
               "The inputs of each search for that table (default: 2^20)")
      ->needs(markdown);
  add_denormals_option(*command, options->inputs.denormals);
  add_output_option(*command, "--benchmark_out", options->benchmarks.output,
                    "Also write Google Benchmark's JSON to this file")
      ->envname("BENCHMARK_OUT");
  command->allow_extras()->footer(
      "Google Benchmark's other flags work too, among them:\n"
      "  --benchmark_list_tests        Name the rows and run none\n"
      "  --benchmark_filter=REGEX      Run only these rows; -REGEX runs the others\n"
      "  --benchmark_repetitions=N     Repeat each row, and add its median and spread\n"
      "  --benchmark_min_time=SECONDS  Time each row for at least this long\n"
      "  --benchmark_format=json       Print JSON in place of the table");
  return {command, [command, options] { return run(*command, *options); }};
}

}  // namespace fpmath
