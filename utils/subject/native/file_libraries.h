// Libraries given by a path.
#pragma once

#include "fpmath/utils/subject/abi/symbol_forms.h"
#include "fpmath/utils/subject/native/symbol_library.h"

namespace fpmath::inline subject {

/// Whether a `--lib` argument is a path rather than a library's name.
[[nodiscard]] bool is_path(const std::string& spec);

/// `spec` without the variant that may follow a library's name or a file's path.
[[nodiscard]] std::string without_variant(const std::string& spec);

/// The absolute path of a regular file. Throws `Error` if there is none.
[[nodiscard]] std::string existing_file(const std::string& path);

/// A shared object, an archive, or a C or C++ file or header. `spec` is its name in reports.
[[nodiscard]] std::unique_ptr<SymbolLibrary> open_file(const std::string& spec,
                                                       const std::string& path,
                                                       const LibraryOptions& options,
                                                       const Variant& variant = {});

}  // namespace fpmath::inline subject
