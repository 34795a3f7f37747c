#include <algorithm>
#include <optional>

#include "fpmath/gpu/device_module.h"
#include "fpmath/gpu/runtime.h"
#include "fpmath/gpu/subject/device_kernel.h"
#include "fpmath/gpu/subject/kernel_compiler.h"
#include "fpmath/math/expf_core.h"

namespace fpmath {
namespace {

constexpr unsigned block_size = 256;
constexpr unsigned inputs_for_each_thread = 16;

__global__ void own_expf(const float* x, const float*, float* results, unsigned first,
                         unsigned count) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    results[i] = expf_core(x != nullptr ? x[i] : __uint_as_float(first + i));
  }
}

class BufferedKernel final : public DeviceKernel {
 public:
  /// Our own expf.
  BufferedKernel() = default;
  explicit BufferedKernel(const std::string& image) : module_(std::in_place, image) {}

  void compute(const Batch& batch, const Operation& operation) override {
    // Three columns of arguments and then two of results, each with room for the widest type.
    const std::size_t room = batch.count * sizeof(double);
    if (!memory_ || memory_->size() < 5 * room) memory_.emplace(5 * room);
    const auto column = [&](std::size_t k) { return memory_->data() + k * room; };
    const std::vector<Type>& arguments = operation.signature.arguments();
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      memory_->write(
          {static_cast<const char*>(batch.arguments[k]), batch.count * arguments[k].bytes()},
          k * room);
    }
    const int own = operation.result_index();
    run(column(0), column(1), column(3 + own), 0, batch.count, column(2), column(4 - own));
    const std::vector<Type>& results = operation.signature.results();
    for (std::size_t k = 0; k < results.size(); ++k) {
      memory_->read({static_cast<char*>(batch.results[k]), batch.count * results[k].bytes()},
                    (3 + k) * room);
    }
  }

  void start(std::uint32_t first, std::uint32_t count, float* results) override {
    run(nullptr, nullptr, results, first, count);
  }

  void start(void* x, void* y, void* results, std::uint32_t count) override {
    run(x, y, results, 0, count);
  }

 private:
  void run(void* x, void* y, void* results, unsigned first, unsigned count, void* z = nullptr,
           void* others = nullptr) {
    void* arguments[] = {&x, &y, &results, &first, &count, &z, &others};
    const unsigned blocks = count / (block_size * inputs_for_each_thread) + 1;
    if (module_)
      return module_->launch(subject_kernel_name, {.blocks = blocks, .threads = block_size},
                             arguments);
    FPMATH_GPU_CALL(LaunchKernel, reinterpret_cast<const void*>(own_expf), dim3(blocks),
                    dim3(block_size), arguments, 0, nullptr);
  }

  std::optional<DeviceBuffer<char>> memory_;
  std::optional<DeviceModule> module_;
};

}  // namespace

template <>
std::unique_ptr<DeviceKernel> load_kernel<this_platform>(const std::string& image) {
  return std::make_unique<BufferedKernel>(image);
}

template <>
std::unique_ptr<DeviceKernel> own_expf_kernel<this_platform>() {
  return std::make_unique<BufferedKernel>();
}

}  // namespace fpmath
