#include "fpmath/utils/subject/native/file_libraries.h"

#include <algorithm>
#include <filesystem>

#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/native/source_file.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

/// After the first name, adds its symbol where it was declared in C++ without extern "C".
std::vector<std::string> with_cpp_symbol(std::vector<std::string> names,
                                         const Operation& operation) {
  const bool single = operation.format == FormatId::binary32;
  if (names.empty() || (!single && operation.format != FormatId::binary64)) return names;
  names.insert(names.begin() + 1, fmt::format("_Z{}{}{}", names[0].size(), names[0],
                                              std::string(operation.arity(), single ? 'f' : 'd')));
  return names;
}

std::unique_ptr<SymbolLibrary> library_of(const std::string& spec, const SourceFile& source,
                                          const SharedObject& object,
                                          const LibraryOptions& options) {
  auto library = std::make_unique<SymbolLibrary>(spec, object, "", options.signature);
  library->info.file = source.path;
  library->info.version = library->info.compiler = source.compiler_text();
  library->linkage.build = source.command_text();
  return library;
}

/// A library of one function that the file does not export; null if it has no such function.
std::unique_ptr<Library> open_unexported(const std::string& spec, const SourceFile& source,
                                         const LibraryOptions& options,
                                         const Operation& operation) {
  const std::string symbol = symbol_from(options.symbol, operation.name());
  std::vector<std::string> types{""};
  if (source.cpp)
    types.push_back(options.signature.empty() ? operation.signature.declaration()
                                              : options.signature);
  for (const std::string& type : types) {
    const std::optional<SourceFile> glued = source.pointing_at(symbol, type);
    if (!glued) return nullptr;
    std::string built;
    try {
      built = glued->compile();
    } catch (const Error&) {
      continue;
    }
    const SharedObject object(built);
    const std::string variable(entry_variable);
    void* const* pointer = static_cast<void* const*>(object.find(variable));
    // What the file only declares is another library's.
    if (pointer == nullptr || !object.owns(*pointer)) return nullptr;
    auto library = library_of(spec, *glued, object, options);
    library->info.version = library->info.compiler = source.compiler_text();
    library->linkage.pointer = variable;
    library->symbols_for = [symbol](const Operation&) { return std::vector{symbol}; };
    library->find = [pointer](const std::string&) { return *pointer; };
    library->type_of = [source = *glued, variable](const std::string&, void*) {
      return DebugInfo(source.compile_for_types()).pointee(variable);
    };
    return library;
  }
  return nullptr;
}

std::unique_ptr<SymbolLibrary> open_source(const std::string& spec, const SourceFile& source,
                                           const LibraryOptions& options) {
  auto library = library_of(spec, source, SharedObject(source.compile()), options);
  library->type_of = [source, debug = std::optional<DebugInfo>()](const std::string& name,
                                                                  void*) mutable {
    if (!debug) debug.emplace(source.compile_for_types());
    std::optional<Prototype> prototype = debug->function(name);
    if (prototype) prototype->of_alias = false;
    return prototype;
  };
  library->otherwise = [=](const Operation& operation) {
    return open_unexported(spec, source, options, operation);
  };
  library->defined_as =
      [source, pattern = options.symbol,
       names = std::optional<std::set<std::string>>()](const Operation& operation) mutable {
        if (!names) names = defined_names(source.preprocessed());
        // Without its namespace and its template's arguments.
        std::string symbol = symbol_from(pattern, operation.name());
        symbol = symbol.substr(0, symbol.rfind('<'));
        symbol = symbol.substr(symbol.rfind(':') + 1);
        return names->contains(symbol) ? symbol : "";
      };
  return library;
}

/// A .h file is C if it compiles as that, and otherwise C++.
std::unique_ptr<SymbolLibrary> open_c_header(const std::string& spec, const std::string& path,
                                             const LibraryOptions& options) {
  try {
    return open_source(spec, {path, false, options.flags, ""}, options);
  } catch (const Error& as_c) {
    try {
      return open_source(spec, {path, true, options.flags, ""}, options);
    } catch (const Error& as_cpp) {
      // Its own language has the least to say.
      throw Error("{}", std::min<std::string_view>(as_c.what(), as_cpp.what(), [](auto a, auto b) {
                    return a.size() < b.size();
                  }));
    }
  }
}

}  // namespace

bool is_path(const std::string& spec) { return spec.find_first_of("/.") != std::string::npos; }

std::string without_variant(const std::string& spec) {
  if (!is_path(spec)) return LibraryName(spec).base;
  std::error_code ignored;
  for (std::size_t end = spec.size(); end != 0 && end != std::string::npos;
       end = spec.rfind(':', end - 1)) {
    if (std::filesystem::exists(spec.substr(0, end), ignored)) return spec.substr(0, end);
  }
  return spec;
}

std::string existing_file(const std::string& path) {
  std::error_code failure;
  const std::filesystem::path absolute = std::filesystem::canonical(path, failure);
  if (failure) throw Error("cannot open '{}': {}", path, failure.message());
  if (!is_regular_file(absolute)) throw Error("'{}' is not a file", path);
  return absolute;
}

std::unique_ptr<SymbolLibrary> open_file(const std::string& spec, const std::string& path,
                                         const LibraryOptions& options, const Variant& variant) {
  const std::string file = existing_file(path);
  const std::string extension = std::filesystem::path(file).extension();
  std::unique_ptr<SymbolLibrary> library;
  if (is_archive(file)) {
    library = open_archive(spec, file, options, variant);
  } else if (extension == ".c" || extension == ".cpp" || extension == ".cc" ||
             extension == ".cxx") {
    library = open_source(spec, {file, extension != ".c", options.flags}, options);
  } else if (extension == ".hpp" || extension == ".hh" || extension == ".hxx") {
    library = open_source(spec, {file, true, options.flags, ""}, options);
  } else if (extension == ".h") {
    library = open_c_header(spec, file, options);
  } else {
    library = std::make_unique<SymbolLibrary>(spec, SharedObject(file), options.symbol,
                                              options.signature);
    if (const std::size_t at = file.rfind(".so."); at != std::string::npos) {
      library->info.version = file.substr(at + 4);
    }
  }
  library->info.file = file;
  library->symbols_for = [=, compiled = library->is_compiled()](const Operation& operation) {
    const std::vector<std::string> names = symbols_in_file(operation, options.symbol, variant);
    return compiled ? with_cpp_symbol(names, operation) : names;
  };
  // What the file does not export is a scalar function, and no variant's.
  if (!variant.text().empty() && options.symbol.empty()) library->otherwise = nullptr;
  return library;
}

}  // namespace fpmath::inline subject
