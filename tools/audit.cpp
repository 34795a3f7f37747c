// fpmath audit: the ULP audit.
#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/input_options.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/plot_options.h"
#include "fpmath/tools/reference_options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/audit/flags/flag_watch.h"
#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/audit_checkpoint.h"
#include "fpmath/utils/report/schema/reader.h"
#include "fpmath/utils/report/schema/worst_cases.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/report/text/audit_text.h"
#include "fpmath/utils/subject/recorded.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/interrupt.h"

namespace fpmath {
namespace {

struct AuditArguments {
  std::vector<std::string> functions;
  std::vector<std::string> formats;
  ReferenceOptions reference;
  SubjectOptions subjects;
  std::string results;
  AuditOptions audit;
  int threads = 1;
  bool binades = false;
  std::string checkpoint;
  std::string baseline;
  std::optional<OutputFile> json;
  std::optional<OutputFile> found_cases;
  PlotFiles plots;
};

}  // namespace

void add_input_options(CLI::App& command, AuditOptions& audit) {
  add_value(command, "--range", "NAME|LO:HI|X", audit.ranges,
            "A named range, inclusive bounds or one value; once for all real arguments, or "
            "once for each");
  add_value(command, "--inputs", "FILE", audit.case_files,
            "Hard cases: .wc, libc-test .h, Arm .tst, auto-libm-test-in, NumPy's .csv or a list");
  command
      .add_flag("--mirror", audit.mirrored, "Also try each hard case with all signs, and swapped")
      ->needs("--inputs");
  add_encodings_option(command, audit.notation);
  add_table_options(
      command, audit.table,
      "The column of a table that holds an argument or a recorded result; once for each");
  add_value(command, "--exclude", "EXPR", audit.excluded,
            "Leave out the inputs where this holds, such as 'abs(x)==1 && isinf(y)'");
  SearchOptions& search = audit.request.search;
  CLI::Option* budget = add_positive(command, "--budget", "SECONDS", search.seconds,
                                     "How long each search runs (default: 5)");
  add_positive(command, "--count", "N", search.count,
               "Search this many inputs instead, which is repeatable")
      ->excludes(budget);
  command.add_flag("--sweep", audit.request.sweep, "Try every input, even past 2^32 of them")
      ->excludes("--budget", "--count");
  add_amount(command, "--seed", "N", search.seed, "The search's seed (default: 1)");
}

namespace {

/// Lets an amount be written as a power of two, such as 2^-68.5.
std::string without_power(const std::string& text) {
  double exponent = 0;
  const bool is_power =
      text.starts_with("2^") && CLI::detail::lexical_cast(text.substr(2), exponent);
  return is_power ? fmt::format("{:a}", std::exp2(exponent)) : text;
}

void add_judging_options(CLI::App& command, AuditOptions& audit) {
  add_rounding_option(command, audit.roundings);
  add_denormals_option(command, audit.denormals);
  CLI::Option* profile = add_value(command, "--profile", "NAME", audit.profile,
                                   "Limits: correctly-rounded, cuda, opencl or a file");
  add_amount(command, "--max-ulp", "X", audit.limit.max_ulp, "Exit with 1 if any error is larger")
      ->excludes(profile);
  add_amount(command, "--max-abs", "X", audit.limit.max_abs,
             "A limit on the absolute error; a result passes if it meets any --max option")
      ->transform(without_power)
      ->excludes(profile);
  add_amount(command, "--max-rel", "X", audit.limit.max_rel,
             "A limit on the relative error, such as 1e-6 or 2^-68")
      ->transform(without_power)
      ->excludes(profile);
  command
      .add_flag("--correctly-rounded", audit.limit.correctly_rounded,
                "Exit with 1 if any result is misrounded")
      ->excludes(profile);
  add_choice(command, "--oracle", audit.request.oracle,
             {{"certified", Oracle::certified}, {"mpfr", Oracle::mpfr}},
             "mpfr makes one MPFR call for each input (default: certified)")
      ->type_name("certified|mpfr");
  command.add_flag("--shape", audit.request.shape,
                   "Count breaks in monotonicity and symmetry; exit with 1 if a result is outside "
                   "the function's range");
  FlagOptions& flags = audit.request.flags;
  auto* judged =
      command.add_flag("--flags", flags.judged,
                       "Judge each call's flags and errno too; with a limit, they can fail");
  command.add_flag("--strict", flags.strict, "Judge inexact too, and all else that C leaves open")
      ->needs(judged);
  add_errno_option(command, flags.errno_policy)->needs(judged);
  command.add_flag("--judge-on-host", audit.request.judge_on_host,
                   "Bring all of a GPU's results back to be judged");
}

void recall_worst_cases(const std::string& path, Plan& plan) {
  const report::Document baseline = report::read_document(path);
  for (PlannedAudit& audit : plan.audits) {
    const Operation& operation = audit.subject->operation();
    audit.request.search.recalled = report::worst_cases(baseline, operation);
    if (audit.request.search.recalled.empty())
      plan.notes.push_back(fmt::format("'{}' has no case of {}", path, operation.name()));
  }
}

Selection chosen_subjects(const AuditArguments& options) {
  if (options.results.empty()) return options.subjects.select(options.functions, options.formats);
  const AuditOptions& audit = options.audit;
  if (audit.roundings.size() * audit.denormals.size() > 1)
    throw Error("--results needs the one mode that the calls were made in");
  return select_recorded(options.results, options.functions, audit.notation, audit.table);
}

ExitStatus run(const AuditArguments& options) {
  Ranks ranks;
  std::vector<std::string> read_files = options.audit.case_files;
  read_files.insert(read_files.end(), {options.results, options.baseline, options.audit.profile});
  ranks.share_standard_input(read_files);
  const bool leads = ranks.rank() == 0;
  Plan plan;
  std::optional<report::AuditCheckpoint> checkpoint;
  const bool ready = ranks.all_succeed([&] {
    if (options.found_cases && (options.functions.size() > 1 || options.functions[0] == "all")) {
      throw Error("--export needs exactly one function");
    }
    Selection selection = chosen_subjects(options);
    const FlagOptions& flags = options.audit.request.flags;
    const auto errno_users = flags.judged && flags.errno_policy == ErrnoPolicy::automatic
                                 ? options.subjects.errno_users(selection, options.functions)
                                 : std::set<std::string>{};
    plan = plan_audits(std::move(selection), options.audit);
    for (PlannedAudit& planned : plan.audits) {
      if (errno_users.contains(planned.subject->info().library))
        planned.request.flags.errno_policy = ErrnoPolicy::required;
      if (planned.request.flags.judged) require_flags(planned.trial);
    }
    if (!options.baseline.empty()) recall_worst_cases(options.baseline, plan);
    if (leads && !options.checkpoint.empty()) checkpoint.emplace(options.checkpoint, plan.audits);
  });
  if (!ready) return ExitStatus::done;
  if (leads) {
    print_notes(plan.notes);
    print_notes(left_out_notes(plan.left_out));
  }

  defer_interrupts();
  const Workers workers{options.threads, &ranks, checkpoint ? &*checkpoint : nullptr, leads};
  const bool several = plan.audits.size() > 1;
  const report::Detail detail = options.binades          ? report::Detail::binades
                                : plan.audits.size() > 4 ? report::Detail::brief
                                                         : report::Detail::normal;
  report::Document document;
  report::add_not_judged(document, plan.left_out, options.audit.has_limit());
  for (const PlannedAudit& planned : plan.audits) {
    const Audit audit = run_audit(planned.trial, planned.request, workers);
    if (leads) {
      const report::Document stored = report::stored_audit(audit);
      print_unless_json(options.json, report::audit_text(stored, detail) + (several ? "\n" : ""));
      report::append_audits(document, stored);
    }
    if (audit.interrupted) break;
  }
  // The job's status is that of rank 0.
  if (!leads) return ExitStatus::done;

  print_unless_json(options.json, (several ? report::summary_text(document) : "") +
                                      report::not_judged_text(document));
  if (options.json) options.json->write(json_text(report::document_json(document)));
  if (options.found_cases) options.found_cases->write(report::found_cases_text(document));
  options.plots.write(document.audits);
  if (document.interrupted) fmt::print(stderr, "fpmath: interrupted; the report is partial\n");
  for (const report::Crash& crash : document.crashes) {
    fmt::print(stderr, "fpmath: {} of {} {}\n", report::call_text(crash.function, crash.input),
               crash.library, crash.cause);
  }
  return report::exit_status(document);
}

}  // namespace

Command add_audit_command(CLI::App& app) {
  const auto options = std::make_shared<AuditArguments>();
  CLI::App* command = app.add_subcommand("audit", "Measure functions' errors in ULPs");
  add_positional(*command, "FUNC", options->functions, "C names such as expf, or all");
  options->reference.add_to(*command);
  options->subjects.add_to(*command);
  options->subjects.allow_ported_files();
  add_format_option(*command, options->formats);
  add_input_options(*command, options->audit);
  add_value(*command, "--baseline", "FILE", options->baseline,
            "A search judges this report's worst cases again, for `compare`");
  add_judging_options(*command, options->audit);
  command
      ->add_flag("--quick", options->audit.request.search.quick,
                 "Try a fixed sample, in place of a sweep or a search")
      ->excludes("--budget", "--count", "--sweep");
  command
      ->add_flag("--search", options->audit.request.search.forced,
                 "Search, even where a long sweep could try every input")
      ->excludes("--quick", "--sweep");
  add_threads_option(*command, options->threads);
  add_resume_option(*command, options->checkpoint);
  CLI::Option* results = add_results_option(*command, options->results);
  for (const char* other : {"--range", "--inputs", "--budget", "--count", "--quick", "--search",
                            "--sweep", "--baseline", "--resume"})
    results->excludes(other);
  command->add_flag("--binades", options->binades, "Print the error of every binade");
  options->plots.add_to(*command, options->audit.request.plot);
  add_json_option(*command, options->json);
  add_output_option(*command, "--export", options->found_cases,
                    "Write the worst cases, and inputs that cover the branches, to this .wc file");
  return {
      command, [command, options] {
        options->audit.request.search.wanted =
            command->count("--budget") + command->count("--count") + command->count("--search") > 0;
        options->functions = options->reference.functions(options->functions, options->formats);
        return run(*options);
      }};
}

}  // namespace fpmath
