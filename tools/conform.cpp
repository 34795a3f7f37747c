// fpmath conform: special values, flags, errno, environment and lanes.
#include <CLI/CLI.hpp>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/conform/conform.h"
#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/report/text/conformance_report.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

struct ConformArguments {
  std::vector<std::string> functions{"all"};
  std::vector<std::string> formats;
  SubjectOptions subjects;
  ConformOptions conform;
  std::optional<OutputFile> json;
};

ExitStatus run(const ConformArguments& options, bool modes_named) {
  const Selection selection = options.subjects.select(options.functions, options.formats);
  for (const auto& subject : selection.subjects) {
    if (!subject->operation().has_flag_rules())
      throw Error("C has no rules for {}; audit it instead", subject->operation().name());
    for (const Rounding rounding : options.conform.roundings) {
      if (modes_named) subject->require({rounding});
    }
  }
  print_notes(selection.notes);
  print_notes(left_out_notes(selection.left_out));
  ConformOptions rules = options.conform;
  if (rules.errno_policy == ErrnoPolicy::automatic)
    rules.errno_users = options.subjects.errno_users(selection, options.functions);
  const std::vector<Conformance> reports = check_conformance(selection.subjects, rules);
  report::Document document = report::stored_conformance(reports);
  report::add_not_judged(document, selection.left_out, /*has_limit=*/true);
  print_unless_json(options.json, report::conformance_text(
                                      document, options.conform.strict || !selection.is_all));
  if (options.json) options.json->write(json_text(report::document_json(document)));
  return report::exit_status(document);
}

}  // namespace

Command add_conform_command(CLI::App& app) {
  const auto options = std::make_shared<ConformArguments>();
  CLI::App* command = app.add_subcommand(
      "conform", "Check special values, flags, errno, the environment and lanes");
  add_positional(*command, "FUNC", options->functions, "C names such as expf (default: all)");
  options->subjects.add_to(*command);
  add_format_option(*command, options->formats);
  add_rounding_option(*command, options->conform.roundings);
  command->get_option("--rounding")
      ->description("nearest, up, down, zero, a list of them, or all (default)");
  options->conform.roundings = ConformOptions().roundings;
  add_errno_option(*command, options->conform.errno_policy);
  command->add_flag("--strict", options->conform.strict, "Fail on what C leaves open too");
  add_threads_option(*command, options->conform.threads);
  add_json_option(*command, options->json);
  return {command, [command, options] { return run(*options, command->count("--rounding") > 0); }};
}

}  // namespace fpmath
