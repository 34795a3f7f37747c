// The atomic additions of OpenCL, CUDA and HIP devices.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/sums/atomic_check.h"

namespace fpmath {

/// `atomicAdd` in global and in shared memory. Without a GPU the routes say why they cannot run.
[[nodiscard]] AtomicDevice gpu_atomics(GpuPlatform platform);

/// The five routes, of which those that the device lacks say so. Throws `Error` if there is no
/// such device.
[[nodiscard]] AtomicDevice opencl_atomics(std::size_t platform_index, std::size_t device_index);

/// The atomic additions of the first OpenCL device. Without one, the routes say why they cannot
/// run.
[[nodiscard]] AtomicDevice opencl_atomics();

struct AtomicSelection {
  /// OpenCL's. They count only with `names_device`.
  int platform = 0;
  int device = 0;
  bool names_device = false;
  /// Adds OpenCL's emulation to `routes`.
  bool emulate = false;
  /// Emulates by compare-exchange, and leaves the exchange loop out.
  bool safe = false;
  /// Empty means all. "non-atomic" is the CPU's control, judged as if it were a route.
  std::vector<std::string> routes;
  int threads = 1;
};

/// The devices that have a selected route, with only those routes. Throws `Error` if a route that
/// is named is unknown, or cannot run or be checked.
[[nodiscard]] std::vector<AtomicDevice> select_atomics(const AtomicSelection& selection,
                                                       const AtomicOptions& check);

namespace gpu_detail {

enum class AtomicKernel { global, shared, non_atomic };

/// An `AtomicAdder`.
template <GpuPlatform>
[[nodiscard]] AtomicLaunch add_atomically(AtomicKernel kernel, float start,
                                          std::span<const float> terms, std::span<float> old);

/// OpenCL's routes by name, with nothing to run.
[[nodiscard]] std::vector<AtomicRoute> opencl_routes(const std::optional<std::string>& why_not);

}  // namespace gpu_detail
}  // namespace fpmath
