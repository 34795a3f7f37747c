#include "fpmath/utils/subject/native/file_libraries.h"

#include <algorithm>
#include <filesystem>

#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/source_library.h"
#include "fpmath/utils/subject/native/toolchain.h"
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
  } else if (is_c_or_cpp_file(file)) {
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
  if (is_path(spec)) {
    library->versioned = [file, object = library->object().path()] {
      return versioned_functions(is_archive(file) ? file : object, !is_archive(file));
    };
  }
  // What the file does not export is a scalar function, and no variant's.
  if (!variant.text().empty() && options.symbol.empty()) library->otherwise = nullptr;
  return library;
}

}  // namespace fpmath::inline subject
