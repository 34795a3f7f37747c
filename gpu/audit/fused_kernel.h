// The kernel of fused_sweep.h, loaded on a device.
#pragma once

#include <functional>
#include <string>

#include "fpmath/gpu/audit/fused_sweeper.h"
#include "fpmath/gpu/device.h"

namespace fpmath {

/// Its parameters are those of `fused::run_block` after the subject.
inline constexpr const char* fused_kernel_name = "fpmath_fused_sweep";

/// Starts the kernel that is in `image`. One thread at a time may call it.
using FusedKernel = std::function<AwaitSlabs(std::span<const fused::Slab>)>;

template <GpuPlatform>
[[nodiscard]] FusedKernel load_fused_kernel(const std::string& image);

}  // namespace fpmath
