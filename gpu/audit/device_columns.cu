#include "fpmath/gpu/audit/device_columns.h"
#include "fpmath/gpu/runtime.h"

namespace fpmath {
namespace {

constexpr unsigned block_size = 256;

template <typename Bits>
__global__ void fill_columns(std::uint32_t first, std::uint32_t row, const std::uint32_t* seconds,
                             std::uint32_t count, void* x, void* y) {
  for (unsigned i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size) {
    static_cast<Bits*>(x)[i] = static_cast<Bits>(first + i % row);
    static_cast<Bits*>(y)[i] = static_cast<Bits>(seconds[i / row]);
  }
}

__global__ void check_columns(ExactCheck check, std::uint32_t count, const void* x, const void* y,
                              const void* results, ExactFindings* findings) {
  for (unsigned i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size) {
    if (!check.passes(x, y, results, i)) findings->has_doubts = 1;
    if (i == check.kept[0]) findings->results[0] = check.result(results, i);
    if (i == check.kept[1]) findings->results[1] = check.result(results, i);
  }
}

unsigned blocks_for(std::uint32_t count) { return count / (16 * block_size) + 1; }

class PlatformColumns final : public DeviceColumns {
 public:
  void fill(const TileArguments& arguments) override {
    if (seconds_.size() < arguments.seconds.size())
      seconds_ = DeviceBuffer<std::uint32_t>(arguments.seconds.size());
    seconds_.write(arguments.seconds);
    launch(arguments.bytes == 2 ? fill_columns<std::uint16_t> : fill_columns<std::uint32_t>,
           {blocks_for(arguments.count()), block_size}, arguments.first, arguments.row,
           seconds_.data(), arguments.count(), x(), y());
  }

  void* x() override { return x_.data(); }
  void* y() override { return y_.data(); }
  void* results() override { return results_.data(); }

  ExactFindings check(const ExactCheck& check, std::uint32_t count) override {
    findings_.clear();
    launch(check_columns, {blocks_for(count), block_size}, check, count, x(), y(), results(),
           findings_.data());
    return findings_.to_host().front();
  }

 private:
  DeviceBuffer<std::uint32_t> x_{most_calls};
  DeviceBuffer<std::uint32_t> y_{most_calls};
  DeviceBuffer<std::uint64_t> results_{most_calls};
  DeviceBuffer<std::uint32_t> seconds_{1};
  DeviceBuffer<ExactFindings> findings_{1};
};

}  // namespace

template <>
std::unique_ptr<DeviceColumns> make_device_columns<this_platform>() {
  return std::make_unique<PlatformColumns>();
}

}  // namespace fpmath
