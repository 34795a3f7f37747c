// fpmath check: a whole library against one file of limits and known failures.
#include "fpmath/utils/check/check.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/check/check_text.h"
#include "fpmath/utils/check/update.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/audit_checkpoint.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath {
namespace {

struct CheckArguments {
  std::string file;
  SubjectOptions subjects;
  DataModel model;
  std::vector<std::string> only;
  std::vector<std::string> formats;
  std::vector<Rounding> roundings;
  std::vector<Denormals> denormals;
  check::CheckOptions check;
  std::string checkpoint;
  std::optional<OutputFile> markdown;
  std::optional<OutputFile> junit;

  [[nodiscard]] bool asks_for(const std::string& function) const {
    return (only.empty() || std::ranges::count(only, function) > 0) &&
           (formats.empty() ||
            std::ranges::count(formats, in_model(find_operation(function), model).format,
                               find_format) > 0);
  }
};

/// At least those of the library's functions that were asked for. `named` gets the names that
/// they were selected by.
Selection library_functions(const CheckArguments& options, const Profile& file,
                            std::vector<std::string>& named) {
  const SubjectOptions& subjects = options.subjects;
  if (!options.only.empty()) {
    try {
      return subjects.select(named = options.only, options.formats);
    } catch (const Error&) {
      // One that the file knows may have vanished.
      const auto is_new = [&](const std::string& one) { return file.lines_of(one).empty(); };
      if (std::ranges::all_of(options.only, is_new)) throw;
    }
  }
  Selection selection = subjects.select(named = {"all"}, options.formats);
  // `all` leaves out the functions that no C library has, such as sigmoidf.
  for (const std::string& function : options.only.empty() ? file.functions() : options.only) {
    if (!options.asks_for(function) || file.skips(function) ||
        std::ranges::count(all_operations(), function, &Operation::name) > 0)
      continue;
    try {
      std::ranges::move(subjects.select({function}).subjects,
                        std::back_inserter(selection.subjects));
    } catch (const Error& missing) {
      selection.notes.emplace_back(missing.what());
    }
  }
  return selection;
}

/// Keeps the subjects that are to be measured, and tells what became of the other functions.
check::Absent narrow(const CheckArguments& options, const Profile& file, Selection& selection) {
  const auto is_unwanted = [&](const std::string& function) {
    return !options.asks_for(function) || file.skips(function);
  };
  std::erase_if(selection.subjects,
                [&](const auto& subject) { return is_unwanted(subject->operation().name()); });
  std::erase_if(selection.left_out, [&](const LeftOut& one) { return is_unwanted(one.function); });

  std::map<std::string, std::string> libraries;
  for (const auto& subject : selection.subjects) {
    const std::string& function = subject->operation().name();
    const std::string& library = subject->info().library;
    const std::string& first = libraries.try_emplace(function, library).first->second;
    if (first != library)
      throw Error("a file is for one library, but {} and {} both have {}", first, library,
                  function);
  }
  for (const LeftOut& one : selection.left_out) libraries.try_emplace(one.function);
  for (const std::string& function : options.only) {
    if (!libraries.contains(function) && file.lines_of(function).empty())
      throw Error("neither the library nor '{}' has {}", options.file, function);
  }

  check::Absent absent{{}, {}, selection.left_out};
  for (const std::string& function : file.functions()) {
    if (!options.asks_for(function) || libraries.contains(function)) continue;
    (file.skips(function) ? absent.skipped : absent.vanished).push_back(function);
  }
  if (libraries.empty() && absent.vanished.empty()) throw Error("every function is skipped");
  return absent;
}

/// The file, and under --update the means to write it again.
struct GateFile {
  GateFile(const std::string& path, bool update, DataModel model) : profile(model) {
    if (update && path == "-") throw Error("--update needs a file, not standard input");
    const bool is_missing = path != "-" && !std::filesystem::exists(path);
    if (is_missing && !update) throw Error("there is no file '{}'; --update makes it", path);
    if (!is_missing) profile = Profile::read(path, model);
    if (!update) return;
    if (profile.is_from_glibc()) throw Error("--update cannot write '{}', which is glibc's", path);
    if (!is_missing && !std::filesystem::is_regular_file(path))
      throw Error("--update cannot write '{}', which is no regular file", path);
    bytes = content_of(path);
    output.emplace(path);
  }

  Profile profile;
  std::string bytes;
  std::optional<OutputFile> output;
};

std::string update_text(const std::string& path, const check::Update& update,
                        const check::Findings& findings) {
  std::string text;
  for (const std::string& change : update.changes) text += change + '\n';
  return fmt::format("{}{}{} {}: {}, with {}\n{}", text, text.empty() ? "" : "\n", path,
                     text.empty() ? "is up to date" : "was written",
                     report::count_text(findings.functions.size(), "function"),
                     report::count_text(findings.known, "known failure"),
                     check::evidence_text(findings));
}

ExitStatus conclude(const CheckArguments& options, const GateFile& file,
                    const check::Measurements& measured, const check::Absent& absent) {
  const check::Findings findings =
      check::findings_of(file.profile, measured, absent, file.output.has_value());
  const ExitStatus status = findings.exit_status();
  std::string text = check::findings_text(findings);
  if (file.output && status == ExitStatus::done) {
    if (content_of(options.file) != file.bytes)
      throw Error("'{}' changed during the run, and is left as it is", options.file);
    const ConformOptions& rules = options.check.rules;
    const check::Update update =
        check::updated(file.profile, file.bytes, measured, absent,
                       rules.errno_policy == ErrnoPolicy::required || !rules.errno_users.empty());
    if (!update.changes.empty()) file.output->write(update.text);
    text = update_text(options.file, update, findings);
  } else if (file.output) {
    text += options.file + " is left as it is, since it could not tell the whole state.\n";
  }
  if (!is_printed(options.markdown)) print_unless_json(options.junit, text);
  if (options.markdown) options.markdown->write(check::findings_markdown(findings));
  if (options.junit) options.junit->write(check::findings_junit(findings));
  return status;
}

ExitStatus run(CheckArguments& options) {
  Ranks ranks;
  ranks.share_standard_input({options.file});
  const bool leads = ranks.rank() == 0;
  const bool update = options.check.measure.update;
  std::optional<GateFile> file;
  check::Absent absent;
  std::unique_ptr<check::Check> work;
  std::vector<PlannedAudit> identity;
  std::optional<report::AuditCheckpoint> checkpoint;
  const bool ready = ranks.all_succeed([&] {
    for (std::string& function : options.only) function = find_operation(function).name();
    options.model = options.subjects.data_model();
    const Profile& profile = file.emplace(options.file, update, options.model).profile;
    std::vector<std::string> named;
    Selection selection = library_functions(options, profile, named);
    absent = narrow(options, profile, selection);
    if (leads) print_notes(selection.notes);
    if (update && !absent.left_out.empty()) {
      const LeftOut& one = absent.left_out.front();
      throw Error("{0} cannot be judged: {1}; the line '{0} skip' would leave it out", one.function,
                  one.cause);
    }
    for (const Denormals denormals : options.denormals) {
      for (const Rounding rounding : options.roundings)
        options.check.modes.push_back({rounding, denormals});
    }
    ConformOptions& rules = options.check.rules;
    // C lets a library do without errno, so only the file can tell that this one has stopped.
    if (rules.errno_policy == ErrnoPolicy::automatic && profile.requires_errno())
      rules.errno_policy = ErrnoPolicy::required;
    if (rules.errno_policy == ErrnoPolicy::automatic)
      rules.errno_users = options.subjects.errno_users(selection, named);
    work = std::make_unique<check::Check>(std::move(selection.subjects), profile, options.check);
    identity = work->identity();
    if (leads && !options.checkpoint.empty()) checkpoint.emplace(options.checkpoint, identity);
  });
  if (!ready || !file) return ExitStatus::done;

  defer_interrupts();
  const check::Measurements measured = work->run(
      {options.check.measure.threads, &ranks, checkpoint ? &*checkpoint : nullptr, leads});
  // The job's status is that of rank 0.
  return leads ? conclude(options, *file, measured, absent) : ExitStatus::done;
}

}  // namespace

Command add_check_command(CLI::App& app) {
  const auto options = std::make_shared<CheckArguments>();
  check::MeasureOptions& measure = options->check.measure;
  CLI::App* command = app.add_subcommand(
      "check", "Check a whole library against a file of limits and known failures");
  add_positional(*command, "FILE", options->file, "The limits and known failures")->required();
  options->subjects.add_to(*command);
  // By default glibc would pass in the place of a worse library, or overwrite its file.
  command->get_option("--lib")->required()->description("The library, as `audit` takes it");
  CLI::Option* update =
      command->add_flag("--update", measure.update, "Write what is measured into FILE");
  command->add_flag("--quick", measure.quick,
                    "Try a fixed sample, in place of sweeps and searches");
  command->add_option("--only", options->only, "Keep to these functions")
      ->type_name("FUNC")
      ->delimiter(',');
  add_format_option(*command, options->formats);
  command->get_option("--format")->description("Keep to the functions of these formats");
  add_rounding_option(*command, options->roundings);
  command->get_option("--rounding")
      ->description("Beside nearest and the file's modes: up, down, zero, a list of them, or all");
  add_denormals_option(*command, options->denormals);
  command->get_option("--denormals")
      ->description("Beside ieee and the file's modes: ftz, daz, ftz-daz, a list of them, or all");
  add_errno_option(*command, options->check.rules.errno_policy);
  add_threads_option(*command, measure.threads);
  add_resume_option(*command, options->checkpoint);
  add_output_option(*command, "--markdown", options->markdown,
                    "Write a comment for a pull request to this file, or -")
      ->excludes(update);
  add_output_option(*command, "--junit", options->junit, "Write JUnit XML to this file, or -")
      ->excludes(update);
  return {command, [options] { return run(*options); }};
}

}  // namespace fpmath
