// Makes a cluster's inputs on a device, and judges the results there with the CPU's verdicts.
#pragma once

#include <functional>
#include <memory>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/audit/search/cluster.h"

namespace fpmath {

/// For one or two arguments and one result, all binary32 or all binary64. One thread at a time may
/// use it.
class DeviceClusters {
 public:
  /// Starts the subject on arrays in device memory.
  using Start = std::function<void(void* x, void* y, void* results, std::uint32_t count)>;

  DeviceClusters() = default;
  virtual ~DeviceClusters() = default;
  DeviceClusters(const DeviceClusters&) = delete;
  DeviceClusters& operator=(const DeviceClusters&) = delete;

  /// `mode` is the effective one, and `second` the encoding of any second argument.
  [[nodiscard]] virtual std::optional<ClusterVerdicts> judge(const Cluster& cluster,
                                                             std::optional<std::uint64_t> second,
                                                             Mode mode, const Limit& limit,
                                                             const Start& start) = 0;
};

template <GpuPlatform>
[[nodiscard]] std::unique_ptr<DeviceClusters> make_device_clusters(FormatId format);

}  // namespace fpmath
