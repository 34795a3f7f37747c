// Every library that `--lib` can name, on the CPU or on a device.
#pragma once

#include "fpmath/utils/subject/library.h"

namespace fpmath {

/// Each named library and variant, whether or not this machine has it.
[[nodiscard]] std::vector<std::string> library_names();

/// Opens the library in this process. Throws `Error` if `spec` names nothing, or the library or its
/// device is missing.
[[nodiscard]] std::unique_ptr<Library> open_library_here(const std::string& spec,
                                                         const LibraryOptions& options = {});

/// Opens the library in workers; see `open_contained`. The built-in functions of CUDA and HIP stay
/// here, beside the judge on the device. It also opens other programs; see `open_program`, and
/// libraries for another processor: see `target_of`.
[[nodiscard]] std::unique_ptr<Library> open_library(const std::string& spec,
                                                    const LibraryOptions& options = {},
                                                    const std::string& python = {},
                                                    const std::string& target = {});

}  // namespace fpmath
