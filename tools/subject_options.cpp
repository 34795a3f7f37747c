#include "fpmath/tools/subject_options.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "fpmath/tools/device_libraries.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/conform/conform.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/subject/cross/cross_library.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/survey.h"
#include "fpmath/utils/subject/program/program_library.h"
#include "fpmath/utils/subject/recorded.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

Error nothing_to_judge(std::string text, const Selection& selection) {
  for (const auto& notes : {selection.notes, left_out_notes(selection.left_out)}) {
    for (const std::string& note : notes) text += "\n  note: " + note;
  }
  return Error("{}", text);
}

/// Adds what the libraries' exports show to be missing among the subjects of `all`, and throws
/// `Error` if there is no subject in one of the `formats`.
void add_gaps(const Selection& surveyed, const std::vector<std::string>& formats, DataModel model,
              Selection& selection) {
  const auto has = [&](const auto& fits) {
    return std::ranges::any_of(selection.subjects, [&](const auto& one) { return fits(*one); });
  };
  for (const LeftOut& one : surveyed.left_out) {
    const Type format = in_model(find_operation(one.function), model).type;
    const bool is_asked = formats.empty() || std::ranges::count(formats, format, find_format) > 0;
    // Another symbol of the library may stand for the function.
    if (is_asked && !has([&](const Subject& subject) {
          return subject.operation().name() == one.function &&
                 subject.info().library == one.library;
        })) {
      selection.left_out.push_back(one);
    }
  }
  for (const std::string& text : formats) {
    const Type format = find_format(text);
    if (!has([&](const Subject& subject) { return subject.operation().type == format; }))
      throw nothing_to_judge(fmt::format("no library has a function in {}", format.format_name()),
                             selection);
  }
}

/// Does for another processor's subjects what `select_subjects` does by this machine's formats.
void keep_formats(const std::vector<std::string>& formats, DataModel model, Selection& selection) {
  const auto is_dropped = [&](const Operation& operation) {
    if (formats.empty() || std::ranges::count(formats, operation.type, find_format) > 0)
      return false;
    if (selection.is_all) return true;
    throw Error("{} is {}, which --format leaves out", operation.name(),
                operation.type.format_name());
  };
  std::erase_if(selection.subjects, [&](const auto& one) { return is_dropped(one->operation()); });
  std::erase_if(selection.left_out, [&](const LeftOut& one) {
    return is_dropped(in_model(find_operation(one.function), model));
  });
}

}  // namespace

void SubjectOptions::add_to(CLI::App& command) {
  add_value(command, "--lib", "SPEC", specs_,
            "A library from `fpmath list`, a .so, .a, .c, .cpp, .h, .cu or .py file, or "
            "exec:COMMAND; may be repeated (default: glibc)");
  add_value(command, "--symbol", "NAME", symbols_,
            "The symbol to call, where it is not FUNC, or a pattern such as 'cr_{}'; may be "
            "repeated, with LIB=, FUNC= or LIB:FUNC= in front");
  add_value(command, "--signature", "TYPE", library_.signature,
            "The function's type in C, where the library does not tell");
  add_value(command, "--cflags", "FLAGS", flags_, "Compiler flags for a source file or for OpenCL");
  add_target_option(command, target_);
  add_value(command, "--python", "PROGRAM", python_,
            "The interpreter for a --lib in Python (default: python3)");
  add_amount(command, "--platform", "N", library_.platform, "The OpenCL platform (default: 0)");
  add_amount(command, "--device", "N", library_.device, "The OpenCL device (default: 0)");
  command
      .add_option_function<double>("--timeout", set_hang_timeout,
                                   "When a subject counts as hung (default: 5)")
      ->check(finite_number(false))
      ->type_name("SECONDS");
}

std::unique_ptr<Library> SubjectOptions::open_one(const std::string& spec,
                                                  const std::string& symbol) const {
  LibraryOptions options = library_;
  options.symbol = symbol;
  options.flags = CLI::detail::split_up(flags_);
  if (auto ported = takes_ported_files_ ? open_if_ported(spec, options) : nullptr) return ported;
  return open_library(spec, options, python_, target_);
}

DataModel SubjectOptions::data_model() const {
  for (const std::string& spec : specs_) {
    if (const CrossTarget* target = target_of(spec, target_)) return target->model;
  }
  return model_of(find_target(target_));
}

SubjectOptions::Opened SubjectOptions::open(const std::vector<std::string>& functions) const {
  for (const std::string& function : functions) {
    if (function != "all") (void)find_operation(function);
  }
  if (refuses_unused_ && !python_.empty() && std::ranges::none_of(specs_, is_python_library))
    throw Error("--python needs a --lib that is a .py file, or such as python:numpy");
  std::vector<std::string> specs;
  for (const std::string& spec : specs_) {
    if (std::ranges::count(specs, spec) == 0) specs.push_back(spec);
  }
  if (specs.empty()) specs.emplace_back(system_library);
  Opened opened{specs, {}, {symbols_, specs, functions}};
  for (const std::string& spec : specs) {
    opened.libraries.push_back(opened.symbols.open(
        spec, [&](const std::string& symbol) { return open_one(spec, symbol); }));
  }
  if (refuses_unused_ && !flags_.empty() &&
      std::ranges::none_of(opened.libraries, &Library::is_compiled)) {
    throw Error("--cflags needs a --lib that is compiled: a source file, cuda, hip or opencl");
  }
  return opened;
}

Selection SubjectOptions::add_variants(Opened& opened) const {
  auto& [specs, libraries, symbols] = opened;
  Selection surveyed;
  for (std::size_t i = 0, named = specs.size(); i < named; ++i) {
    const WholeLibrary whole(specs[i], *libraries[i], symbols.symbol(specs[i]).empty());
    if (!whole.note.empty()) surveyed.notes.push_back(whole.note);
    std::ranges::copy(whole.uncalled, std::back_inserter(surveyed.left_out));
    for (const auto& [spec, only] : whole.variants) {
      if (std::ranges::count(specs, spec) > 0) continue;
      specs.push_back(spec);
      libraries.push_back(limited_to(only, open_one(spec, "")));
    }
  }
  return surveyed;
}

void SubjectOptions::require_subject_of(const std::string& named, const Selection& selection,
                                        bool some_formats) const {
  for (const auto& subject : selection.subjects) {
    const std::string& spec = subject->info().library;
    const bool is_added = std::ranges::count(specs_, spec) == 0;
    if (spec == named || (is_added && without_variant(spec) == named)) return;
  }
  throw nothing_to_judge(fmt::format("{} has none of the {}functions that fpmath knows", named,
                                     some_formats ? "selected " : ""),
                         selection);
}

std::vector<std::string> SubjectOptions::arguments_for(const SubjectInfo& info,
                                                       const std::string& symbol,
                                                       bool compiled) const {
  std::vector<std::string> arguments;
  const auto add_if = [&](bool applies, std::string_view flag, const auto& value) {
    if (applies) arguments.push_back(fmt::format("{}={}", flag, value));
  };
  add_if(!symbol.empty(), "--symbol", symbol);
  add_if(!target_.empty(), "--target", target_);
  add_if(library_.platform != 0, "--platform", library_.platform);
  add_if(library_.device != 0, "--device", library_.device);
  add_if(!flags_.empty() && compiled, "--cflags", flags_);
  add_if(!python_.empty() && is_python_library(info.library), "--python", python_);
  add_if(!library_.signature.empty() && !info.signature.empty(), "--signature", library_.signature);
  return arguments;
}

Selection SubjectOptions::select(const std::vector<std::string>& functions,
                                 const std::vector<std::string>& formats) const {
  for (const std::string& format : formats) require_format(find_format(format).format());
  Opened opened = open(functions);
  const auto& [specs, libraries, symbols] = opened;
  const std::size_t named = specs.size();
  Selection surveyed;
  if (functions == std::vector<std::string>{"all"}) surveyed = add_variants(opened);

  const DataModel model = data_model();
  Selection selection;
  try {
    selection = select_subjects(specs, libraries, functions,
                                model == DataModel{} ? formats : std::vector<std::string>{});
  } catch (const Error& missing) {
    if (!symbols_.empty() || !std::ranges::any_of(functions, spells_formula)) throw;
    throw Error("an expression needs --symbol, to name the function to audit ({})", missing.what());
  }
  if (model != DataModel{}) keep_formats(formats, model, selection);
  selection.notes = surveyed.notes;
  for (std::size_t i = 0; i < named && selection.is_all; ++i)
    require_subject_of(specs[i], selection, !formats.empty());
  if (selection.is_all) add_gaps(surveyed, formats, model, selection);

  bool takes_signature = false;
  for (const auto& subject : selection.subjects) {
    const SubjectInfo& info = subject->info();
    const std::size_t i = std::ranges::find(specs, info.library) - specs.begin();
    const std::string symbol =
        i < named ? symbols.symbol(specs[i], subject->operation().name()) : "";
    subject->set_arguments(
        arguments_for(info, symbol, i < specs.size() && libraries[i]->is_compiled()));
    takes_signature = takes_signature || !info.signature.empty();
  }
  if (refuses_unused_ && !library_.signature.empty() && !takes_signature)
    throw Error("--signature needs a --lib that is a file for the CPU");
  return selection;
}

std::set<std::string> SubjectOptions::errno_users(const Selection& selection,
                                                  const std::vector<std::string>& functions) const {
  std::set<std::string> users;
  for (const auto& subject : selection.subjects) {
    const bool is_recorded = dynamic_cast<const RecordedSubject*>(subject.get()) != nullptr;
    if (subject->has_signals() && !is_recorded) users.insert(subject->info().library);
  }
  SubjectOptions untyped = *this;
  untyped.library_.signature.clear();
  const SymbolChoices symbols(
      symbols_, specs_.empty() ? std::vector{std::string(system_library)} : specs_, functions);
  std::erase_if(users, [&](const std::string& spec) {
    // A symbol that is no pattern would stand for every function.
    const std::string usual = symbols.symbol(spec);
    const bool is_pattern = symbol_from(usual, "") != usual;
    return !sets_errno(*symbols.open(spec, [&](const std::string& symbol) {
      return untyped.open_one(spec, symbol == usual && !is_pattern ? "" : symbol);
    }));
  });
  return users;
}

void add_target_option(CLI::App& command, std::string& target) {
  add_value(command, "--target", "NAME", target,
            "The processor that a source file, glibc or a server is for: aarch64, arm, armel, "
            "riscv64 or host");
}

CLI::Option* add_results_option(CLI::App& command, std::string& path) {
  CLI::Option* option =
      add_value(command, "--results", "FILE", path,
                "In place of --lib: a table or .npy array of inputs and their results");
  for (const char* other : {"--lib", "--symbol", "--signature", "--cflags", "--python", "--target"})
    option->excludes(other);
  return option;
}

CLI::Option* add_errno_option(CLI::App& command, ErrnoPolicy& policy) {
  using enum ErrnoPolicy;
  return add_choice(command, "--errno", policy,
                    {{"auto", automatic}, {"required", required}, {"ignored", ignored}},
                    "auto (default) requires errno if any function of the library sets it")
      ->type_name("auto|required|ignored");
}

void add_format_option(CLI::App& command, std::vector<std::string>& formats) {
  add_value(command, "--format", "FORMATS", formats,
            "With `all`, the formats to keep; with --reference, that of the arguments")
      ->delimiter(',');
}

}  // namespace fpmath
