// The libraries that run on a GPU or through OpenCL. A program links device_libraries.cpp, or else
// no_device_libraries.cpp, which has none of them.
#pragma once

#include "fpmath/utils/subject/library.h"

namespace fpmath {

/// A line for the CPU, for each GPU platform and for each OpenCL device.
[[nodiscard]] std::vector<std::string> device_descriptions();

/// `open_library_here` for a device's library. Null for any other.
[[nodiscard]] std::unique_ptr<Library> open_device_library_here(const std::string& spec,
                                                                const LibraryOptions& options);

/// `open_library` for a library of CUDA or HIP. Null for any other.
[[nodiscard]] std::unique_ptr<Library> open_device_library(const std::string& spec,
                                                           const LibraryOptions& options);

/// For `--lib cuda:FILE.c`. Null for any other library.
[[nodiscard]] std::unique_ptr<Library> open_if_ported(const std::string& spec,
                                                      const LibraryOptions& options);

/// Another program's library, whose long runs are judged on the GPU if it computes them there.
[[nodiscard]] std::unique_ptr<Library> with_device_judge(std::unique_ptr<Library> program);

}  // namespace fpmath
