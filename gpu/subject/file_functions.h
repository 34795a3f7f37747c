#pragma once

#include <set>
#include <string>
#include <vector>

#include "fpmath/gpu/device.h"

namespace fpmath {

/// Those with -D, -U and -I, which every compiler takes.
[[nodiscard]] std::vector<std::string> macro_and_include_flags(
    const std::vector<std::string>& flags);

/// The unqualified names of the functions that a .cu or .hip file defines for `architecture`, of
/// any type, with those of its macros and its own headers. A few may be something else. `flags` are
/// the device compiler's. It needs no device.
[[nodiscard]] std::set<std::string> functions_of_file(GpuPlatform platform,
                                                      const std::string& architecture,
                                                      const std::string& path,
                                                      const std::vector<std::string>& flags);

}  // namespace fpmath
