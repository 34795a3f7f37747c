#include "fpmath/gpu/subject/fused_subject.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fpmath/gpu/subject/plain_c.h"

namespace fpmath {
namespace {

constexpr std::string_view text_of_fused_sweep =
#include "fused_sweep.inc"
    ;

std::string fused_kernel_text(const KernelSource& source) {
  constexpr std::array<std::string_view, 3> names{"fpmath_x", "fpmath_y", "fpmath_z"};
  // Plain C stays in a function of its own, where `with_rounding` can tell it from the judge.
  return fmt::format(
      R"(
__device__ {0} {1} fpmath_subject({1} fpmath_x, {1} fpmath_y, {1} fpmath_z) {{ return {2}({3}); }}
struct fpmath_caller {{
  __device__ __forceinline__ {1} operator()({1} fpmath_x, {1} fpmath_y, {1} fpmath_z) const {{
    return fpmath_subject(fpmath_x, fpmath_y, fpmath_z);
  }}
}};
extern "C" __global__ void __launch_bounds__(fpmath::fused::threads_in_block, 5) {4}(
    const fpmath::fused::Slab* __restrict__ fpmath_slabs, fpmath::fused::Summary* fpmath_summaries,
    fpmath::fused::OpenCall* fpmath_open, unsigned* fpmath_count, unsigned fpmath_room) {{
  fpmath::fused::run_block<{1}>(fpmath_caller(), fpmath_slabs, fpmath_summaries, fpmath_open,
                                fpmath_count, fpmath_room);
}}
)",
      source.is_plain_c ? "__noinline__" : "__forceinline__",
      source.operation.format == FormatId::binary32 ? "float" : "double", source.symbol,
      fmt::join(std::span(names).first(source.operation.arity()), ", "), fused_kernel_name);
}

}  // namespace

std::string compile_fused(const std::string& architecture, const KernelSource& source,
                          Rounding rounding) {
  const std::string kernel = fused_kernel_text(source);
  const KernelText text{text_of_fused_sweep, kernel};
  if (source.is_plain_c) return compile_plain_c(architecture, source, rounding, text);
  return compile_around(GpuPlatform::cuda, architecture, source, false, text);
}

std::vector<Tally> FusedSubject::sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                            const Tile& tile, int threads) {
  const auto start = [&](std::span<const fused::Slab> slabs, Rounding rounding) -> AwaitSlabs {
    FusedKernel& kernel = kernels_[static_cast<std::size_t>(rounding)];
    if (!kernel) {
      constexpr GpuPlatform cuda = GpuPlatform::cuda;
      const std::string image = compile_fused(gpu_info(cuda).architecture, source_, rounding);
      kernel = on_gpu<FusedKernel>(cuda, [&](auto p) { return load_fused_kernel<p()>(image); });
    }
    const auto blaming_the_subject = [&tile, slab = slabs.front(), rounding](const auto& step) {
      try {
        return step();
      } catch (const Error& fault) {
        throw SubjectFailure(fmt::format("or one of the next {} calls faulted on the device ({})",
                                         tile.inputs() - 1, fault.what()),
                             {slab.first, slab.others[0], slab.others[1]}, {rounding});
      }
    };
    const AwaitSlabs await = blaming_the_subject([&] { return kernel(slabs); });
    return [=] { return blaming_the_subject(await); };
  };
  // Either size has some thousands of slabs, which fill the device.
  const int part_bits = source_.operation.format == FormatId::binary32 ? 32 : 36;
  return sweep_fused(start, trial, ranges, tile, threads, std::uint64_t{1} << part_bits);
}

}  // namespace fpmath
