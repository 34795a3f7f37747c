#include "fpmath/tools/device_libraries.h"

#include <algorithm>

#include "fpmath/gpu/subject/device_program.h"
#include "fpmath/gpu/subject/gpu_library.h"
#include "fpmath/gpu/subject/guarded_library.h"
#include "fpmath/gpu/subject/opencl_library.h"
#include "fpmath/gpu/subject/ported_library.h"
#include "fpmath/utils/subject/worker/contained.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/machine.h"

#if FPMATH_HAVE_OPENCL
#include "fpmath/gpu/opencl.h"
#endif

namespace fpmath {
namespace {

/// Null unless `spec` names the built-in functions of CUDA or HIP.
std::unique_ptr<Library> open_built_ins(const std::string& spec, const LibraryOptions& options) {
  for (const GpuPlatform platform : all_gpu_platforms) {
    if (LibraryName(spec).base == name(platform)) return open_gpu_library(platform, spec, options);
  }
  return nullptr;
}

bool is_kernel_file(const std::string& spec) {
  return spec.ends_with(".cu") || spec.ends_with(".hip");
}

}  // namespace

std::vector<std::string> device_descriptions() {
  std::vector<std::string> lines{fmt::format("cpu: {}, {}", cpu_name(), simd_target())};
  for (const GpuPlatform platform : all_gpu_platforms) {
    const auto absence = why_no_gpu(platform);
    lines.push_back(
        fmt::format("{}: {}", name(platform), absence ? *absence : gpu_info(platform).name));
  }
#if FPMATH_HAVE_OPENCL
  for (const OpenClDevice& device : opencl_devices()) {
    lines.push_back(fmt::format("opencl --platform {} --device {}: {} ({})", device.platform_index,
                                device.device_index, device.name, device.platform_name));
  }
#endif
  return lines;
}

std::unique_ptr<Library> open_device_library_here(const std::string& spec,
                                                  const LibraryOptions& options) {
  if (is_kernel_file(spec))
    return open_gpu_file(spec.ends_with(".cu") ? GpuPlatform::cuda : GpuPlatform::hip, spec,
                         options);
  if (LibraryName(spec).base != "opencl") return open_built_ins(spec, options);
#if FPMATH_HAVE_OPENCL
  return open_opencl_library(spec, options);
#else
  throw Error("this fpmath was built without OpenCL");
#endif
}

std::unique_ptr<Library> open_device_library(const std::string& spec,
                                             const LibraryOptions& options) {
  if (is_ported_file(spec)) {
    throw Error(
        "only audit --sweep runs the GPU's build of '{}'; give the file alone for the host's",
        spec);
  }
  if (!is_kernel_file(spec)) return open_built_ins(spec, options);
  return guarded_library(open_contained(spec, options),
                         route_through([=] { return open_device_library_here(spec, options); },
                                       spec.ends_with(".cu")));
}

std::unique_ptr<Library> open_if_ported(const std::string& spec, const LibraryOptions& options) {
  return is_ported_file(spec) ? open_ported_file(spec, options) : nullptr;
}

std::unique_ptr<Library> with_device_judge(std::unique_ptr<Library> program) {
  return guarded_library(std::move(program), route_through_shared_memory);
}

}  // namespace fpmath
