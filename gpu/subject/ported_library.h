// `--lib cuda:FILE.c`: a file for the CPU, whose sweeps run on an NVIDIA GPU.
#pragma once

#include "fpmath/utils/subject/library.h"

namespace fpmath {

/// Whether `spec` is "cuda:" and the path of a C or C++ file.
[[nodiscard]] bool is_ported_file(const std::string& spec);

/// Its subjects are the host's build of the file, which checks the GPU's and stands in for it where
/// the GPU cannot judge. Throws `Error` if there is no GPU.
[[nodiscard]] std::unique_ptr<Library> open_ported_file(const std::string& spec,
                                                        const LibraryOptions& options);

}  // namespace fpmath
