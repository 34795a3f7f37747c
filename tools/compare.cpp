// fpmath compare: the regression gate.
#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/report/compare/comparison_report.h"
#include "fpmath/utils/report/schema/reader.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

struct CompareArguments {
  std::string old_file;
  std::string new_file;
  report::CompareOptions rules;
  double tolerance_percent = 100 * rules.tolerance;
  bool everything = false;
  std::optional<OutputFile> json;
  std::optional<OutputFile> junit;
};

ExitStatus run_compare(const CompareArguments& arguments) {
  if (!std::isfinite(arguments.tolerance_percent) || arguments.tolerance_percent < 0)
    throw Error("--tolerance takes a percentage from 0 up");

  report::CompareOptions rules = arguments.rules;
  rules.tolerance = arguments.tolerance_percent / 100;
  const report::Document before = report::read_document(arguments.old_file);
  const report::Comparison comparison =
      compare(before, report::read_document(arguments.new_file), rules);
  if (!is_printed(arguments.junit))
    print_unless_json(arguments.json, comparison_text(comparison, arguments.everything));
  if (arguments.json) arguments.json->write(comparison_json(comparison));
  if (arguments.junit) arguments.junit->write(comparison_junit(comparison));
  return comparison.failures() > 0 ? ExitStatus::limit_broken : ExitStatus::done;
}

}  // namespace

Command add_compare_command(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App* command = app.add_subcommand(
      "compare", "Show what changed; exit with 1 unless it is shown to be no worse");
  add_positional(*command, "OLD", arguments->old_file,
                 "The baseline: JSON of audit, conform or bench")
      ->required();
  add_positional(*command, "NEW", arguments->new_file, "JSON of the same kind; - is standard input")
      ->required();
  add_value(*command, "--pair", "LIB LIB", arguments->rules.pairs,
            "Compare only this library of OLD with that of NEW; may be repeated");
  command->add_flag("--overall", arguments->rules.overall,
                    "Judge an audit by its totals, and let single inputs get worse");
  add_value(*command, "--tolerance", "PERCENT", arguments->tolerance_percent,
            "A benchmark may always slow down this much (default: 5)");
  command->add_flag("--strict", arguments->rules.strict, "Fail on an inconclusive result too");
  command->add_flag("--all", arguments->everything, "Print every result and every difference");
  add_output_option(
      *command, "--junit", arguments->junit,
      "Write JUnit XML to this file; - writes it to standard output, in place of the text");
  add_json_option(*command, arguments->json);
  return {command, [arguments] { return run_compare(*arguments); }};
}

}  // namespace fpmath
