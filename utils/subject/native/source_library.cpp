#include "fpmath/utils/subject/native/source_library.h"

#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/native/macros.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

/// A file with glue, built and loaded.
struct Glued {
  SourceFile source;
  SharedObject object;

  /// Null unless the file defines the function: what it only declares is another library's.
  [[nodiscard]] void* entry() const {
    void* const* pointer = static_cast<void* const*>(object.find(std::string(entry_variable)));
    return pointer != nullptr && object.owns(*pointer) ? *pointer : nullptr;
  }
};

/// Nothing if it does not compile.
std::optional<Glued> load_glued(const std::optional<SourceFile>& source) {
  if (!source) return {};
  std::string built;
  try {
    built = source->compile();
  } catch (const Error&) {
    return {};
  }
  return Glued{*source, SharedObject(built)};
}

std::optional<Prototype> type_of_entry(const SourceFile& glued) {
  return DebugInfo(glued.compile_for_types()).pointee(std::string(entry_variable));
}

/// What the names of a source file stand for.
class SourceNames {
 public:
  SourceNames(std::string spec, const SourceFile& source, LibraryOptions options)
      : spec_(std::move(spec)), source_(source), options_(std::move(options)), macros_(source) {}

  [[nodiscard]] std::unique_ptr<SymbolLibrary> library_of(const SourceFile& built,
                                                          const SharedObject& object) const {
    auto library = std::make_unique<SymbolLibrary>(spec_, object, "", options_.signature);
    library->info.file = source_.path;
    library->info.version = library->info.compiler = source_.compiler_text();
    library->linkage.build = built.command_text();
    library->file_with_lines = [built] { return built.compile_for_lines(); };
    return library;
  }

  [[nodiscard]] bool is_macro(const Operation& operation) {
    return macros_.has(unqualified(symbol_of(operation)));
  }

  [[nodiscard]] std::string defined_as(const Operation& operation) {
    if (!defined_) defined_ = defined_names(source_.preprocessed());
    const std::string name = unqualified(symbol_of(operation));
    const bool is_defined =
        defined_->contains(name) || macros_.takes_arguments(name) ||
        (macros_.has(name) && defined_->contains(unqualified(macros_.replaced(name))));
    return is_defined ? name : "";
  }

  /// A library of just what a call of the operation runs; null if the file has no such function.
  /// Throws `Error` if it has, but the call does not compile.
  [[nodiscard]] std::unique_ptr<Library> open_called(const Operation& operation) {
    const std::string symbol = symbol_of(operation);
    if (!macros_.takes_arguments(unqualified(symbol))) {
      if (const auto only = load_glued(source_.pointing_at(symbol, "")))
        return library_of(*only, symbol);
    }
    // The name is a macro, or several functions. A pointer may then get another of them than a
    // call does: it knows no default arguments or conversions, and GCC's no processors.
    const std::string type = options_.signature.empty() ? operation.signature.declaration()
                                                        : parse_prototype(options_.signature).text;
    if (!is_macro(operation) && !has_overload(symbol, type)) return nullptr;
    if (const auto call = load_glued(source_.calling(symbol, type)))
      return library_of(*call, symbol);
    throw Error(
        "'{}' of {} is {}, and cannot be called as {}: that call does not compile, or gives "
        "another type. Give its type with --signature, or wrap it in a function",
        symbol, spec_, is_macro(operation) ? "a macro" : "overloaded", type);
  }

 private:
  [[nodiscard]] bool has_overload(const std::string& symbol, const std::string& type) const {
    if (const auto typed = load_glued(source_.pointing_at(symbol, type)))
      return typed->entry() != nullptr;
    // GCC 12 fails to assemble a pointer to a function with versions for several processors.
    return load_glued(source_.naming(symbol, type)).has_value();
  }

  [[nodiscard]] std::string symbol_of(const Operation& operation) const {
    return symbol_from(options_.symbol, operation.name());
  }

  [[nodiscard]] std::unique_ptr<Library> library_of(const Glued& glued,
                                                    const std::string& symbol) const {
    void* const entry = glued.entry();
    if (entry == nullptr) return nullptr;
    auto library = library_of(glued.source, glued.object);
    library->linkage.pointer = entry_variable;
    library->symbols_for = [symbol](const Operation&) { return std::vector{symbol}; };
    library->find = [entry](const std::string&) { return entry; };
    library->type_of = [source = glued.source](const std::string&, void*) {
      return type_of_entry(source);
    };
    return library;
  }

  std::string spec_;
  SourceFile source_;
  LibraryOptions options_;
  Macros macros_;
  std::optional<std::set<std::string>> defined_;
};

}  // namespace

std::unique_ptr<SymbolLibrary> open_source(const std::string& spec, const SourceFile& source,
                                           const LibraryOptions& options) {
  const SharedObject object(source.compile());
  const auto names = std::make_shared<SourceNames>(spec, source, options);
  auto library = names->library_of(source, object);
  library->type_of = [source, debug = std::optional<DebugInfo>()](const std::string& name,
                                                                  void*) mutable {
    if (!debug) debug.emplace(source.compile_for_types());
    std::optional<Prototype> prototype = debug->function(name);
    if (prototype) prototype->of_alias = false;
    // The symbol of an indirect function leads to its resolver.
    const std::optional<SourceFile> glued = source.pointing_at(name, "");
    return prototype || !glued ? prototype : type_of_entry(*glued);
  };
  library->otherwise = [names](const Operation& operation) {
    return names->open_called(operation);
  };
  library->defined_as = [names](const Operation& operation) {
    return names->defined_as(operation);
  };
  library->is_macro = [names](const Operation& operation) { return names->is_macro(operation); };
  return library;
}

}  // namespace fpmath::inline subject
