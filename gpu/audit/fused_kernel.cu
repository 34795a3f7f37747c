#include <algorithm>
#include <memory>

#include "fpmath/gpu/audit/fused_kernel.h"
#include "fpmath/gpu/device_module.h"

namespace fpmath {
namespace {

class LoadedKernel {
 public:
  explicit LoadedKernel(const std::string& image) : module_(image) {}

  void start(std::span<const fused::Slab> slabs) {
    if (slabs_.size() < slabs.size()) {
      slabs_ = DeviceBuffer<fused::Slab>(slabs.size());
      summaries_ = DeviceBuffer<fused::Summary>(slabs.size());
    }
    slabs_.write(slabs);
    open_count_.clear();
    std::array<void*, 4> buffers{slabs_.data(), summaries_.data(), open_.data(),
                                 open_count_.data()};
    auto room = static_cast<unsigned>(open_.size());
    void* arguments[] = {&buffers[0], &buffers[1], &buffers[2], &buffers[3], &room};
    module_.launch(fused_kernel_name,
                   {static_cast<unsigned>(slabs.size()), fused::threads_in_block}, arguments);
  }

  SlabResults await(std::size_t slab_count) {
    const auto room = static_cast<unsigned>(open_.size());
    SlabResults results;
    results.open.resize(std::min(open_count_.to_host().front(), room));
    results.summaries.resize(slab_count);
    open_.read(results.open);
    summaries_.read(results.summaries);
    return results;
  }

 private:
  DeviceModule module_;
  DeviceBuffer<fused::Slab> slabs_{1};
  DeviceBuffer<fused::Summary> summaries_{1};
  DeviceBuffer<fused::OpenCall> open_{1 << 22};
  DeviceBuffer<unsigned> open_count_{1};
};

}  // namespace

template <>
FusedKernel load_fused_kernel<this_platform>(const std::string& image) {
  return [kernel = std::make_shared<LoadedKernel>(image)](std::span<const fused::Slab> slabs) {
    kernel->start(slabs);
    return AwaitSlabs([kernel, count = slabs.size()] { return kernel->await(count); });
  };
}

}  // namespace fpmath
