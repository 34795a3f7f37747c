#include "fpmath/utils/subject/cross/cross_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <list>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/abi/fitting.h"
#include "fpmath/utils/subject/abi/symbol_forms.h"
#include "fpmath/utils/subject/abi/trials.h"
#include "fpmath/utils/subject/cross/cross_file.h"
#include "fpmath/utils/subject/cross/cross_reproducer.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

/// The emulator, and the target's libraries that it has mapped, but for `own`.
Dependencies files_of_emulator(pid_t process, const std::string& own) {
  std::error_code gone;
  const std::filesystem::path emulator =
      std::filesystem::canonical(fmt::format("/proc/{}/exe", process), gone);
  Dependencies found;
  if (!gone) found[emulator.filename()] = build_id_of(emulator);
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    const std::filesystem::path file = line.substr(std::min(line.find('/'), line.size()));
    if (file != own && !found.contains(file.filename()) && is_foreign_file(file))
      found[file.filename()] = build_id_of(file);
  }
  return found;
}

/// Whether a server can call a function that takes its numbers so.
bool is_plain_call(const Convention& convention) {
  const std::string& halves = convention.halves_prototype;
  return convention.vector_bytes == 0 && convention.arrays.empty() && !convention.by_reference &&
         convention.results == Convention::Results::as_declared &&
         (halves.empty() || halves.starts_with("complex R("));
}

bool has_type(const Signature& signature, const std::function<bool(Type)>& is_such) {
  return std::ranges::any_of(signature.arguments(), is_such) ||
         std::ranges::any_of(signature.results(), is_such);
}

ServedFunction served_as(const Operation& operation, std::string symbol, const Convention& how) {
  return {operation.outputs().front(), std::move(symbol),
          has_type(operation.signature,
                   [&](Type type) { return type.width() == 16 && how.passes_encoding(type); })};
}

class CrossLibrary final : public Library {
 public:
  CrossLibrary(std::string spec, const std::string& path, const CrossTarget& target,
               const LibraryOptions& options, const Variant& variant)
      : spec_(std::move(spec)),
        target_(target),
        pattern_(options.symbol),
        variant_(variant),
        file_(path, target, options.flags) {
    if (has_integer_bfloat16(file_.exported())) usual_.bfloat16 = NarrowRegister::integer;
    if (!options.signature.empty()) given_ = file_.parsed(options.signature);
  }

  [[nodiscard]] bool is_compiled() const override { return file_.is_source(); }

  [[nodiscard]] bool has(const Operation& operation) const override {
    // What cannot be called is not passed over: `subject` says why.
    const std::string usual = symbol_from(pattern_, operation.name());
    return !export_for(operation).empty() || file_.hides(usual) ||
           !file_.vector_form(usual).empty() ||
           find_namesake(file_.cpp_functions(), usual, operation) != nullptr;
  }

  [[nodiscard]] Exports exports() const override {
    Exports all;
    for (const std::string& symbol : file_.exported()) all[symbol];
    for (const Operation& operation : all_operations()) {
      const std::string usual = symbol_from(pattern_, operation.name());
      const std::string symbol = export_for(operation);
      if (symbol.empty() && !file_.hides(usual)) continue;
      std::string& caller = all[symbol.empty() ? usual : symbol];
      if (caller.empty()) caller = operation.name();
    }
    return all;
  }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& named) const override {
    Operation operation = in_model(named, target_.model);
    SubjectInfo info = file_.info();
    info.library = spec_;
    info.symbol = callable_symbol(named);
    try {
      const Convention convention = checked_convention(operation, info);
      return served(operation, convention, info);
    } catch (const WorkerFailure& failure) {
      return std::make_unique<FailedSubject>(
          operation, info, fmt::format("{} while it was being loaded", failure.what()));
    } catch (const SubjectFailure& failure) {
      return std::make_unique<FailedSubject>(operation, info, failure.what());
    }
  }

 private:
  struct Server {
    std::vector<ServedFunction> functions;
    std::shared_ptr<Connections> connections;
  };

  /// Empty if there is none.
  [[nodiscard]] std::string export_for(const Operation& operation) const {
    for (const std::string& symbol : symbols_in_file(operation, pattern_, variant_)) {
      if (std::ranges::binary_search(file_.exported(), symbol)) return symbol;
    }
    return "";
  }

  [[nodiscard]] bool has_types_of(const Operation& own) const {
    return !has_type(own.signature, [&](Type type) {
      return type.width() > 64 && !type.is_pair() && type != target_.model.long_double;
    });
  }

  /// Throws `Error` if the operation has no export, or one that a server cannot call.
  [[nodiscard]] std::string callable_symbol(const Operation& named) const {
    const std::string usual = symbol_from(pattern_, named.name());
    if (file_.hides(usual)) {
      throw Error(
          "'{}' of {} is a macro, static, inline or of C++; for another processor, export a C "
          "function that calls it",
          usual, spec_);
    }
    if (const Operation own = in_model(named, target_.model); !has_types_of(own))
      throw Error("{} has no type for {}", target_.title, own.signature.declaration(own.name()));
    std::string symbol = export_for(named);
    if (symbol.empty()) symbol = file_.vector_form(usual);
    if (symbol.empty()) {
      if (const CppSymbol* cpp = find_namesake(file_.cpp_functions(), usual, named))
        throw only_in_cpp(spec_, usual, named, *cpp);
      throw Error("{} has no symbol '{}'{}", spec_, usual,
                  pattern_.empty() ? "" : suggestion(usual, file_.exported()));
    }
    if (symbol.starts_with("_ZGV") || form_of_symbol(symbol, named))
      throw Error("'{}' of {} is no plain scalar function, as it must be on another processor",
                  symbol, spec_);
    return symbol;
  }

  /// All of C's functions that the file exports, each in the forms that it may have.
  [[nodiscard]] std::vector<ServedFunction> all_served() const {
    std::vector<ServedFunction> functions;
    // One symbol would stand for every function.
    if (!pattern_.empty() && symbol_from(pattern_, "") == pattern_) return functions;
    for (const Operation& named : all_operations()) {
      const Operation operation = in_model(named, target_.model);
      const std::string symbol = export_for(named);
      if (symbol.empty() || !has_types_of(operation)) continue;
      functions.push_back(served_as(operation, symbol, usual_));
      if (const Operation older = operation.older_form(); older != operation)
        functions.push_back(served_as(older, symbol, usual_));
    }
    return functions;
  }

  /// The first function gets a server of its own, which is quick to build. The second server is for
  /// all the usual ones, and any other function again gets its own.
  [[nodiscard]] const Server& server_for(const ServedFunction& wanted) const {
    const auto add = [&](const std::vector<ServedFunction>& functions) -> const Server& {
      const auto connections = std::make_shared<Connections>(file_.build_server(functions));
      return servers_.emplace_front(Server{functions, connections});
    };
    if (servers_.size() == 1 && servers_.front().functions.front() != wanted &&
        !std::exchange(has_tried_all_, true)) {
      try {
        if (const auto all = all_served(); !all.empty()) add(all);
      } catch (const Error&) {
        // One function of an archive may lack what it calls. That must not keep the others out.
        return add({wanted});
      }
    }
    for (const Server& server : servers_) {
      if (std::ranges::count(server.functions, wanted) > 0) return server;
    }
    return add({wanted});
  }

  /// Checks the function's type, which may make `operation` its older form, and notes it in `info`.
  /// Throws `Error` if it does not fit.
  [[nodiscard]] Convention checked_convention(Operation& operation, SubjectInfo& info) const {
    const Server& server = server_for(served_as(operation, info.symbol, usual_));
    const auto known = file_.type_of(info.symbol, server.connections->setup().command);
    const auto fit = [&](const Prototype& prototype) -> std::optional<Convention> {
      for (const Operation& form : {operation, operation.older_form()}) {
        const auto convention = convention_for(form.signature, prototype);
        if (!convention || !is_plain_call(*convention)) continue;
        operation = form;
        return convention;
      }
      return std::nullopt;
    };
    const auto refusal = [&](const std::string& source, const Prototype& prototype) {
      return Error("{} is {}, but on {} fpmath calls {} only as {}", source, prototype.text,
                   target_.title, operation.name(), operation.signature.declaration());
    };
    std::optional<Convention> convention = known ? fit(*known) : std::nullopt;
    if (known && !convention && !known->of_alias)
      throw refusal(fmt::format("'{}' of {}", info.symbol, spec_), *known);
    if (given_) {
      const std::optional<Convention> asked = fit(*given_);
      if (!asked) throw refusal("--signature", *given_);
      if (!convention) convention = asked;
      info.signature = given_->text;
    }
    if (convention) return *convention;
    const auto call = [&](const Operation& form, const Input& input) {
      return served(form, usual_, info)->call_one(input, {});
    };
    if (is_older_fromfp(operation, call)) operation = operation.older_form();
    if (is_path(spec_)) {
      info.signature = operation.signature.declaration();
      info.signature_assumed = true;
    }
    return usual_;
  }

  /// Throws `WorkerFailure` if the server does not live to reply.
  [[nodiscard]] protocol::Description described(Connection& connection,
                                                const std::string& selection,
                                                const std::string& symbol) const {
    try {
      return connection.select(selection);
    } catch (const LackedFunction&) {
      throw Error("{} has only an old version of '{}'", spec_, symbol);
    } catch (const Error& failure) {
      // It is no `Error`, which `all` would take for a fault of this one function.
      throw std::runtime_error(fmt::format("cannot load '{}': {}", spec_, failure.what()));
    }
  }

  [[nodiscard]] std::unique_ptr<Subject> served(const Operation& operation,
                                                const Convention& convention,
                                                SubjectInfo info) const {
    const auto pool = server_for(served_as(operation, info.symbol, convention)).connections;
    const Connections::Lease connection = pool->take(true);
    const std::string selection = protocol::selection_text(operation, info.symbol);
    ProgramFunction function{pool, selection, described(*connection, selection, info.symbol)};
    // Under emulation, one fmodl may take a millisecond. A request of many must not look hung.
    if (has_type(operation.signature, [](Type type) { return type.width() > 64; }))
      function.longest_call = 256;
    function.emulator = file_.emulator();
    function.reproducer = [&target = target_, convention,
                           command = file_.repeat_command(info.symbol)](const Subject& subject,
                                                                        const Repeat& repeat) {
      return cross_reproducer(subject, target, convention, command, repeat);
    };
    if (!dependencies_) dependencies_ = files_of_emulator(connection->process(), info.file);
    info.dependencies = *dependencies_;
    info.load_effect = function.description.value("load_effect");
    if (!is_path(spec_)) info.version = function.description.value("glibc");
    return std::make_unique<ProgramSubject>(operation, std::move(info), std::move(function));
  }

  std::string spec_;
  const CrossTarget& target_;
  std::string pattern_;
  Variant variant_;
  /// The type that --signature gives.
  std::optional<Prototype> given_;
  /// It holds where nothing tells.
  Convention usual_;
  mutable CrossFile file_;
  mutable bool has_tried_all_ = false;
  mutable std::list<Server> servers_;
  mutable std::optional<Dependencies> dependencies_;
};

}  // namespace

const CrossTarget* target_of(const std::string& spec, const std::string& asked) {
  const CrossTarget* const named = find_target(asked);
  const CrossTarget* const own = is_path(spec) ? target_of_file(without_variant(spec)) : nullptr;
  if (own != nullptr && own != named && !asked.empty())
    throw Error("{} is for {}, not for --target {}", spec, own->title, asked);
  return own != nullptr ? own : named;
}

std::unique_ptr<Library> open_cross_library(const std::string& spec, const CrossTarget& target,
                                            const LibraryOptions& options) {
  std::string path = without_variant(spec);
  LibraryName name(spec.substr(std::min(path.size(), spec.size())));
  name.base = path;
  if (path == system_library) {
    path = target.system_libm();
  } else if (!is_path(spec) ||
             (!is_c_or_cpp_file(existing_file(path)) && target_of_file(path) != &target)) {
    throw Error(
        "{} is not for {}: --target needs glibc, a .c or .cpp file, or exec:COMMAND as --lib", spec,
        target.title);
  }
  require_identifier(options.symbol);
  return std::make_unique<CrossLibrary>(spec, existing_file(path), target, options,
                                        take_variant(name));
}

}  // namespace fpmath::inline subject
