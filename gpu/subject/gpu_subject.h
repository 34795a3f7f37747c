#pragma once

#include <memory>
#include <optional>

#include "fpmath/gpu/subject/kernel_compiler.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath {

/// What a subject on a CUDA or HIP device also is, so that other kernels can call its function.
class DeviceFunction {
 public:
  virtual ~DeviceFunction() = default;
  [[nodiscard]] virtual GpuPlatform platform() const = 0;
  /// None for our own expf.
  [[nodiscard]] virtual const std::optional<KernelSource>& source() const = 0;
};

/// A device rounds only to nearest, and takes subnormal operands for zero if it flushes results.
[[nodiscard]] Abilities device_abilities(std::size_t batch_size, bool has_subnormals,
                                         bool can_flush);

/// A subject on a CUDA or HIP device, which judges its binary32 sweeps there too. Without a
/// `source` it is our own expf. This compiles the kernel, and then brings the context up.
[[nodiscard]] std::unique_ptr<Subject> gpu_subject(GpuPlatform platform, const Operation& operation,
                                                   SubjectInfo info,
                                                   const std::optional<KernelSource>& source);

}  // namespace fpmath
