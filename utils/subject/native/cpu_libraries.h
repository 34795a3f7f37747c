// The libraries that run on the CPU, by name or by path.
#pragma once

#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// The system's libm, which is the default subject.
inline constexpr std::string_view system_library = "glibc";

/// Each named library and variant, whether or not this machine has it.
[[nodiscard]] std::vector<std::string> cpu_library_names();

/// Null if `spec` is no path and names no CPU library. Throws `Error` if the library is missing
/// or cannot be loaded.
[[nodiscard]] std::unique_ptr<Library> open_cpu_library(const std::string& spec,
                                                        const LibraryOptions& options = {});

}  // namespace fpmath::inline subject
