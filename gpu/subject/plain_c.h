// Compiles a C or C++ file that was written for a CPU, unchanged, for an NVIDIA GPU.
#pragma once

#include <string>
#include <string_view>

#include "fpmath/gpu/subject/kernel_compiler.h"

namespace fpmath {

/// PTX in which the source's functions round in the mode, and the kernels to nearest. Of the
/// source's flags, -D, -U, -I and -ffp-contract count. Throws `Error` with the compiler's messages.
[[nodiscard]] std::string compile_plain_c(const std::string& architecture,
                                          const KernelSource& source, Rounding rounding,
                                          const KernelText& kernels);

/// A GPU has no rounding mode: each instruction names its own. This changes those in the bodies of
/// functions, apart from lines that end in `// in every mode`, and leaves those of kernels.
[[nodiscard]] std::string with_rounding(std::string_view ptx, Rounding rounding);

}  // namespace fpmath
