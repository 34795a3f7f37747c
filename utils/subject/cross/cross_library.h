// Libraries for other processors. fpmath builds a server for each, and runs it under an emulator.
#pragma once

#include "fpmath/utils/subject/cross/target.h"
#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// The processor that `spec` is for, or null for this one. A shared object or an archive names its
/// own, and anything else is for `asked`, the value of --target. Throws `Error` if they disagree.
[[nodiscard]] const CrossTarget* target_of(const std::string& spec, const std::string& asked);

/// `spec` is glibc, or a shared object, an archive or a source file for that target. Throws `Error`
/// if it is not, or a tool is missing.
[[nodiscard]] std::unique_ptr<Library> open_cross_library(const std::string& spec,
                                                          const CrossTarget& target,
                                                          const LibraryOptions& options);

}  // namespace fpmath::inline subject
