// A subject's kernel, loaded on a CUDA or HIP device.
#pragma once

#include <memory>
#include <string>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath {

/// One thread at a time may use it.
class DeviceKernel {
 public:
  DeviceKernel() = default;
  virtual ~DeviceKernel() = default;
  DeviceKernel(const DeviceKernel&) = delete;
  DeviceKernel& operator=(const DeviceKernel&) = delete;

  /// Copies the batch to the device and its results back.
  virtual void compute(const Batch& batch, const Operation& operation) = 0;
  /// Starts to compute binary32 results, in device memory, for the encodings from `first`.
  virtual void start(std::uint32_t first, std::uint32_t count, float* results) = 0;
  /// Starts to compute results for at most two arguments, all in device memory.
  virtual void start(void* x, void* y, void* results, std::uint32_t count) = 0;
};

/// From the output of `compile_kernel`.
template <GpuPlatform>
[[nodiscard]] std::unique_ptr<DeviceKernel> load_kernel(const std::string& image);

/// Our own expf, which is compiled with this program.
template <GpuPlatform>
[[nodiscard]] std::unique_ptr<DeviceKernel> own_expf_kernel();

}  // namespace fpmath
