// A C or C++ file as a library: each name stands for what a program's call of it would run.
#pragma once

#include "fpmath/utils/subject/native/source_file.h"
#include "fpmath/utils/subject/native/symbol_library.h"

namespace fpmath::inline subject {

/// Throws `Error` with the compiler's messages.
[[nodiscard]] std::unique_ptr<SymbolLibrary> open_source(const std::string& spec,
                                                         const SourceFile& source,
                                                         const LibraryOptions& options);

}  // namespace fpmath::inline subject
