// A subject's function inside the kernel of fused_sweep.h. Only CUDA has it: HIP's compiler would
// apply the user's arithmetic flags to the judge too.
#pragma once

#include <array>
#include <string>

#include "fpmath/gpu/audit/fused_kernel.h"
#include "fpmath/gpu/subject/kernel_compiler.h"

namespace fpmath {

/// The kernel's machine code or PTX. Only plain C has a rounding other than to nearest. It needs
/// no device. Throws `Error` with the compiler's messages.
[[nodiscard]] std::string compile_fused(const std::string& architecture, const KernelSource& source,
                                        Rounding rounding);

/// Compiles and loads each mode's kernel when it is first wanted. One thread at a time may use it.
class FusedSubject {
 public:
  explicit FusedSubject(KernelSource source) : source_(std::move(source)) {}

  /// `DeviceAuditor::sweep_tile`.
  [[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                              const Tile& tile, int threads);

 private:
  KernelSource source_;
  std::array<FusedKernel, all_roundings.size()> kernels_;
};

}  // namespace fpmath
