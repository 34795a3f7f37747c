// fpmath diff: do two subjects give the same bits?
#include <CLI/CLI.hpp>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/input_options.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/reference_options.h"
#include "fpmath/tools/side_options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/diff/report/diff_report.h"
#include "fpmath/utils/support/interrupt.h"

namespace fpmath {
namespace {

struct DiffArguments {
  std::vector<std::string> functions;
  std::vector<std::string> formats;
  ReferenceOptions reference;
  SideOptions sides;
  AuditOptions inputs;
  bool no_worse = false;
  bool any_nan = false;
  int threads = 1;
  std::optional<OutputFile> json;
  std::optional<OutputFile> markdown;
  std::optional<OutputFile> junit;

  /// Prints `text`, unless a file goes to standard output in its place.
  void print(const std::string& text) const {
    if (!is_printed(markdown) && !is_printed(junit)) print_unless_json(json, text);
  }
};

ExitStatus run(const DiffArguments& options) {
  Ranks ranks;
  ranks.share_standard_input(options.inputs.case_files);
  const bool leads = ranks.rank() == 0;
  diff::DiffPlan planned;
  const bool ready = ranks.all_succeed([&] {
    planned = diff::plan_diffs(options.sides.select(options.functions, options.formats),
                               options.sides.specs(), options.inputs);
  });
  if (!ready) return ExitStatus::done;
  if (leads) print_notes(planned.plan.notes);

  defer_interrupts();
  diff::DiffReport report{options.no_worse, {}, planned.unmatched, planned.plan.left_out};
  for (diff::Pair& pair : planned.pairs) {
    pair.any_nan = options.any_nan;
    diff::Diff found = diff::run_diff(pair, {options.threads, &ranks, nullptr, leads});
    if (leads)
      options.print(diff::diff_text(found, report.diffs.empty() ? nullptr : &report.diffs.back()));
    if (report.diffs.emplace_back(std::move(found)).interrupted) break;
  }
  // The job's status is that of rank 0.
  if (!leads) return ExitStatus::done;

  options.print(diff::closing_text(report));
  if (options.json) options.json->write(diff::diff_json(report));
  if (options.markdown) options.markdown->write(diff::diff_markdown(report));
  if (options.junit) options.junit->write(diff::diff_junit(report));
  for (const diff::Diff& one : report.diffs) {
    if (one.failure) fmt::print(stderr, "fpmath: {}\n", one.failure->what());
  }
  return report.status();
}

void add_weighing_options(CLI::App& command, DiffArguments& options) {
  command.add_flag("--no-worse", options.no_worse,
                   "Exit with 1 only on a loss, and not on any difference");
  command.add_flag("--any-nan", options.any_nan,
                   "Count all NaNs as one result, whatever their signs and payloads");
  AuditRequest& request = options.inputs.request;
  auto* flags = command.add_flag("--flags", request.flags.judged,
                                 "Compare each call's exception flags and errno too");
  command
      .add_flag("--strict", request.flags.strict,
                "Compare inexact too, and judge all that C leaves open")
      ->needs(flags);
  add_choice(command, "--errno", request.flags.errno_policy,
             {{"required", ErrnoPolicy::required}, {"ignored", ErrnoPolicy::ignored}},
             "ignored compares only the flags (default: required)")
      ->type_name("required|ignored")
      ->needs(flags);
  add_choice(command, "--oracle", request.oracle,
             {{"certified", Oracle::certified}, {"mpfr", Oracle::mpfr}},
             "mpfr makes one MPFR call for each difference (default: certified)")
      ->type_name("certified|mpfr");
}

}  // namespace

Command add_diff_command(CLI::App& app) {
  const auto options = std::make_shared<DiffArguments>();
  CLI::App* command =
      app.add_subcommand("diff", "Find the inputs at which two subjects give other bits");
  add_positional(*command, "FUNC", options->functions, "C names such as expf, or all");
  options->reference.add_to(*command);
  options->sides.add_to(*command);
  add_format_option(*command, options->formats);
  add_input_options(*command, options->inputs);
  command->get_option("--budget")
      ->description("How long each search runs (default: 2^24 inputs, or 2^18 differences)");
  add_rounding_option(*command, options->inputs.roundings);
  add_denormals_option(*command, options->inputs.denormals);
  add_weighing_options(*command, *options);
  add_threads_option(*command, options->threads);
  add_json_option(*command, options->json);
  add_output_option(*command, "--markdown", options->markdown,
                    "Write a comment for a pull request to this file");
  add_output_option(*command, "--junit", options->junit, "Write JUnit XML to this file");
  command->footer(
      "An option that chooses a subject serves both if it is given once. Given twice, the first\n"
      "is the old subject's: --lib f.c --cflags -O2 --cflags -Ofast");
  return {command, [command, options] {
            options->inputs.request.search.wanted =
                command->count("--budget") + command->count("--count") > 0;
            options->functions = options->reference.functions(options->functions, options->formats);
            return run(*options);
          }};
}

}  // namespace fpmath
