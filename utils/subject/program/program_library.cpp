#include "fpmath/utils/subject/program/program_library.h"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/abi/vector_isa.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/subject/program/python_launch.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

constexpr std::string_view exec_prefix = "exec:";
constexpr std::string_view python_ending = ".py";

enum class ProgramKind { command, python_file, other_python };

bool has_64_bit_type(const Signature& signature) {
  const auto is_wide = [](Type type) { return type.width() == 64; };
  return std::ranges::any_of(signature.arguments(), is_wide) ||
         std::ranges::any_of(signature.results(), is_wide);
}

/// JAX has 64-bit types only on request. That changes the constants that a file computes as it is
/// imported, and the types of other functions' results, so it takes processes of its own.
Worker::Launch with_jax_x64(Worker::Launch launch) {
  launch.environment.emplace_back("JAX_ENABLE_X64=1");
  return launch;
}

/// A command that is opened twice has the same processes: it may hold the one line to a board.
std::shared_ptr<Connections> connections_for(ProgramKind kind, const Worker::Launch& launch) {
  if (kind != ProgramKind::command) return std::make_shared<Connections>(launch);
  thread_local std::map<std::vector<std::string>, std::weak_ptr<Connections>> opened;
  std::shared_ptr<Connections> pool = opened[launch.command].lock();
  if (!pool) opened[launch.command] = pool = std::make_shared<Connections>(launch);
  return pool;
}

class ProgramLibrary final : public Library {
 public:
  ProgramLibrary(std::string spec, ProgramKind kind, const Worker::Launch& launch,
                 std::string symbol, bool may_use_jax, DataModel model)
      : spec_(std::move(spec)),
        kind_(kind),
        symbol_(std::move(symbol)),
        model_(model),
        connections_(connections_for(kind, launch)),
        wide_connections_(may_use_jax ? std::make_shared<Connections>(with_jax_x64(launch))
                                      : connections_) {
    if (split_words(symbol_, " \t\n").size() > 1)
      throw Error("'{}' is not a function's name", symbol_);
  }

  [[nodiscard]] bool has(const Operation& operation) const override {
    try {
      (void)select(in_model(operation, model_));
      return true;
    } catch (const UnavailableFunction&) {
      // It is not passed over: `subject` says what is missing.
      return true;
    } catch (const LackedFunction&) {
      // A file's function for just this format is not passed over: `subject` says what it lacks.
      const auto [bare, c_name] = protocol::selected_names(operation, symbol_);
      return kind_ == ProgramKind::python_file && bare != c_name && names().contains(c_name);
    } catch (const WorkerFailure& failure) {
      throw LoadFailure("{} {}", spec_, failure.what());
    }
  }

  [[nodiscard]] Exports exports() const override {
    return kind_ == ProgramKind::python_file ? names() : formulas();
  }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& named) const override {
    const Operation operation = in_model(named, model_);
    ProgramFunction function;
    try {
      function = select(operation);
    } catch (const WorkerFailure& failure) {
      return std::make_unique<FailedSubject>(operation, SubjectInfo{.library = spec_},
                                             failure.what());
    }
    const auto said = [&](const std::string& key, const std::string& otherwise = "") {
      const std::string value = function.description.value(key);
      return value.empty() ? otherwise : value;
    };
    SubjectInfo info{.library = spec_,
                     .version = said("version"),
                     .file = said("file"),
                     .build_id = said("build"),
                     .dependencies = function.description.dependencies(),
                     .symbol = said("symbol", name_of(operation)),
                     .target = said("target", "an unnamed target"),
                     .load_effect = said("load_effect")};
    for (const auto& [file, build] : files_) info.dependencies[file] += build;
    if (info.target == "host") info.target = scalar_target();
    // Stored checkpoints know a program without signals by its own words alone.
    if (!function.emulator.empty() && function.description.offers_signals())
      info.target += " under " + function.emulator;
    return std::make_unique<ProgramSubject>(operation, std::move(info), std::move(function));
  }

 private:
  /// Those of a Python file, none of which is called for this.
  [[nodiscard]] const Exports& names() const {
    if (names_) return *names_;
    Exports callers;
    try {
      for (const std::string& symbol : connections_->take(true)->names()) callers[symbol];
    } catch (const WorkerFailure& failure) {
      throw LoadFailure("{} {} while it was being loaded", spec_, failure.what());
    }
    for (const Operation& operation : all_operations()) {
      const auto [bare, c_name] = protocol::selected_names(operation, symbol_);
      const bool is_exact = callers.contains(c_name) || operation.function->narrows();
      const auto found = callers.find(is_exact ? c_name : bare);
      if (found != callers.end() && found->second.empty()) found->second = operation.name();
    }
    return names_.emplace(std::move(callers));
  }

  /// The named formulas that the program has, each in the first format that it has it in.
  [[nodiscard]] Exports formulas() const {
    Exports callers;
    for (const NamedFormula& formula : named_formulas()) {
      for (const FormatId format :
           {FormatId::binary32, FormatId::binary16, FormatId::bfloat16, FormatId::binary64}) {
        const std::string c_name = fmt::format("{}{}", formula.name, layout_of(format).suffix);
        const std::optional<Operation> operation = find_formula(c_name);
        if (!operation || !has(*operation)) continue;
        callers[c_name];
        break;
      }
    }
    return callers;
  }

  [[nodiscard]] std::string name_of(const Operation& operation) const {
    return symbol_from(symbol_, operation.function->name);
  }

  [[nodiscard]] ProgramFunction select(const Operation& operation) const {
    const std::string selection = protocol::selection_text(operation, symbol_);
    try {
      const auto& pool = has_64_bit_type(operation.signature) ? wide_connections_ : connections_;
      const Connections::Lease connection = pool->take(true);
      ProgramFunction function{pool, selection, connection->select(selection)};
      function.emulator = connection->emulator();
      if (kind_ == ProgramKind::command && files_.empty()) files_ = connection->files();
      return function;
    } catch (const LackedFunction& lack) {
      const std::string_view reason = lack.what();
      throw LackedFunction("{} has no {} for {}{}{}", spec_, name_of(operation),
                           operation.type.format_name(), reason.empty() ? "" : ": ", reason);
    } catch (const WorkerFailure& failure) {
      throw WorkerFailure(
          fmt::format("{} while it was being asked for {}", failure.what(), name_of(operation)));
    }
  }

  std::string spec_;
  ProgramKind kind_;
  std::string symbol_;
  DataModel model_;
  std::shared_ptr<Connections> connections_;
  /// For the functions that have a type of 64 bits.
  std::shared_ptr<Connections> wide_connections_;
  mutable std::optional<Exports> names_;
  mutable Dependencies files_;
};

/// The length of the path in FILE.py[:VARIANT]..., or 0.
std::size_t python_path_length(const std::string& spec) {
  const std::size_t ending = lower_case(spec + ':').rfind(std::string(python_ending) + ':');
  if (ending == std::string::npos || spec.find_first_of("/.", ending + 1) != std::string::npos)
    return 0;
  return ending + python_ending.size();
}

/// The worker's arguments: the framework or nothing, and the source of the functions.
std::pair<std::string, std::string> python_arguments(const std::string& spec) {
  const std::size_t length = python_path_length(spec);
  const std::string file = length > 0 ? existing_file(spec.substr(0, length)) : "";
  if (length == spec.size()) return {"", file};
  const std::string wanted = "python" + lower_case(spec.substr(length > 0 ? length : 6));
  // The Python package's name for a callable of the process that runs this one.
  if (wanted == "python:caller" && file.empty()) return {"", "caller"};
  std::vector<std::string> known = program_library_names();
  if (std::ranges::count(known, wanted) > 0) return {wanted.substr(wanted.find(':') + 1), file};
  for (std::string& name : known) name.replace(0, length > 0 ? 6 : 0, spec.substr(0, length));
  throw unknown_name("library", spec, known);
}

}  // namespace

std::vector<std::string> program_library_names() {
  return {"python:numpy", "python:torch", "python:torch:cuda", "python:jax"};
}

bool is_exec(const std::string& spec) { return lower_case(spec).starts_with(exec_prefix); }

bool is_python_library(const std::string& spec) {
  return !is_exec(spec) && (LibraryName(spec).base == "python" || python_path_length(spec) > 0);
}

std::unique_ptr<Library> open_program(const std::string& spec, const LibraryOptions& options,
                                      const std::string& python, DataModel model) {
  Worker::Launch launch;
  ProgramKind kind = ProgramKind::command;
  bool may_use_jax = false;
  if (is_exec(spec)) {
    launch.command = split_command(spec.substr(exec_prefix.size()), fmt::format("'{}'", spec));
    if (launch.command.empty()) throw Error("--lib exec: needs a command after the colon");
  } else if (is_python_library(spec)) {
    const auto [framework, source] = python_arguments(spec);
    launch = python_launch(python, {framework, source});
    if (source == "caller") launch.deputy = getppid();
    may_use_jax = framework == "jax" || (framework.empty() && source != "caller");
    kind = python_path_length(spec) > 0 ? ProgramKind::python_file : ProgramKind::other_python;
  } else {
    return nullptr;
  }
  return std::make_unique<ProgramLibrary>(spec, kind, launch, options.symbol, may_use_jax, model);
}

}  // namespace fpmath::inline subject
