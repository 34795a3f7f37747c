// Compiles a device function into a kernel at run time: with NVRTC for CUDA, and hipcc for HIP.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath {

/// The kernel's name. Its parameters are (x, y, results, unsigned first, unsigned count, z,
/// others), each an array of its own type. If x is null, the inputs are the encodings from `first`.
/// Unless it is null, `others` takes the result of the same call that the operation is not about.
inline constexpr const char* subject_kernel_name = "fpmath_subject";

struct KernelSource {
  Operation operation;
  /// The device function to call.
  std::string symbol;
  /// The user's file, if the function is not built in.
  std::string path{};
  std::string text{};
  std::vector<std::string> flags{};
  /// Whether it was written for a CPU. It is then compiled only to PTX: see plain_c.h.
  bool is_plain_c = false;
};

/// For `KernelSource::text`. Throws `Error` if the file cannot be read as text.
[[nodiscard]] std::string text_of_source(const std::string& path);

/// Machine code for `architecture`, such as "sm_90" or "gfx90a". It needs no device. With `flush`,
/// binary32 arithmetic takes subnormals for zero. Throws `Error` with the compiler's messages.
[[nodiscard]] std::string compile_kernel(GpuPlatform platform, const std::string& architecture,
                                         const KernelSource& source, bool flush);

/// The text of other kernels that call a source's function.
struct KernelText {
  /// What the source's macros must not change.
  std::string_view before;
  std::string_view after;
};

/// `compile_kernel` for such kernels.
[[nodiscard]] std::string compile_around(GpuPlatform platform, const std::string& architecture,
                                         const KernelSource& source, bool flush,
                                         const KernelText& kernels);

/// The release of the compiler, and so of its math library.
[[nodiscard]] std::string kernel_compiler_version(GpuPlatform platform);

}  // namespace fpmath
