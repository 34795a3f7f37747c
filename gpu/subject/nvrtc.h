// NVIDIA's run-time compiler. It is loaded on first use, so the program starts without it.
#pragma once

#include <string>
#include <vector>

namespace fpmath {

/// What the loaded NVRTC is, which need not be what this program was built with.
struct NvrtcRelease {
  int major = 0;
  int minor = 0;
  /// Those that it compiles for, such as 90 for sm_90.
  std::vector<int> architectures;
};

/// The options for a card such as "sm_90". One that is newer than the release gets PTX, which its
/// driver compiles. Throws `Error` for one that is too old.
[[nodiscard]] std::vector<std::string> nvrtc_options(const NvrtcRelease& release,
                                                     const std::string& architecture);

/// The cubin, or else PTX. `name` is the source's name in messages. Throws `Error` with the
/// compiler's log.
[[nodiscard]] std::string compile_with_nvrtc(const std::string& text, const std::string& name,
                                             const std::string& architecture,
                                             std::vector<std::string> flags,
                                             bool wants_ptx = false);

/// Such as "13.0". Throws `Error` if NVRTC is missing.
[[nodiscard]] std::string nvrtc_version();

}  // namespace fpmath
