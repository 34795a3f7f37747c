// fpmath explain: one input in full.
#include <CLI/CLI.hpp>
#include <memory>
#include <utility>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/reference_options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/report/text/explanation_report.h"
#include "fpmath/utils/subject/recorded.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

struct ExplainArguments {
  std::string function;
  std::vector<std::string> arguments;
  Notation notation = Notation::numbers;
  ReferenceOptions reference;
  SubjectOptions subjects;
  std::string results;
  TableOptions table;
  std::vector<Rounding> roundings;
  std::vector<Denormals> denormals;
  std::optional<OutputFile> json;
};

Input parse_input(const Operation& operation, const std::vector<std::string>& arguments,
                  Notation notation) {
  if (std::ssize(arguments) != operation.arity()) {
    constexpr std::array counts{"one argument", "two arguments", "three arguments",
                                "four arguments"};
    throw Error("{} takes {}", operation.name(), counts.at(operation.arity() - 1));
  }
  Input input{};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    input[i] = parse_argument(arguments[i], operation.argument_type(i), notation);
  }
  return input;
}

/// With a reference, what was read as FUNC is the first argument.
void name_function(ExplainArguments& options) {
  if (options.reference.is_given() && !options.function.empty())
    options.arguments.insert(options.arguments.begin(), std::exchange(options.function, {}));
  options.function = options.reference.function(options.function);
}

ExitStatus run(const ExplainArguments& options) {
  const bool recorded = !options.results.empty();
  // With a recording, --encodings speaks of the file.
  const Notation notation = recorded ? Notation::numbers : options.notation;
  (void)parse_input(find_operation(options.function), options.arguments, notation);
  const Selection selection = recorded ? select_recorded(options.results, {&options.function, 1},
                                                         options.notation, options.table)
                                       : options.subjects.select({options.function});
  std::vector<Explanation> explanations;
  ExitStatus status = ExitStatus::done;
  for (const auto& subject : selection.subjects) {
    // A library may have the function with narrower integers.
    const Input input = parse_input(subject->operation(), options.arguments, notation);
    for (const Denormals denormals : options.denormals) {
      for (const Rounding rounding : options.roundings) {
        try {
          explanations.push_back(explain(*subject, input, {rounding, denormals}));
        } catch (const SubjectFailure& failure) {
          fmt::print(stderr, "fpmath: {}",
                     report::crash_text(
                         report::stored_crash(subject->operation(), subject->info(), failure)));
          status = ExitStatus::subject_crashed;
        }
      }
    }
  }
  if (explanations.empty()) return status;
  print_unless_json(options.json, report::explanation_text(explanations));
  if (options.json) options.json->write(json_text(report::explanation_json(explanations)));
  return status;
}

}  // namespace

Command add_explain_command(CLI::App& app) {
  const auto options = std::make_shared<ExplainArguments>();
  CLI::App* command = app.add_subcommand("explain", "Show one call in full, with a C reproducer");
  add_positional(*command, "FUNC", options->function, "A C name such as expf");
  add_positional(*command, "X", options->arguments,
                 "The arguments: decimal, hex, inf, nan or snan. Put -- before -inf or -nan");
  add_encodings_option(*command, options->notation);
  options->reference.add_with_format_to(*command);
  options->subjects.add_to(*command);
  options->subjects.allow_ported_files();
  CLI::Option* results = add_results_option(*command, options->results);
  add_table_options(*command, options->table, "With --results: an argument's or a result's column")
      ->needs(results);
  add_rounding_option(*command, options->roundings);
  add_denormals_option(*command, options->denormals);
  add_json_option(*command, options->json);
  return {command, [options] {
            name_function(*options);
            return run(*options);
          }};
}

}  // namespace fpmath
