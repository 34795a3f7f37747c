#include "fpmath/tools/libraries.h"

#include <algorithm>

#include "fpmath/gpu/subject/device_program.h"
#include "fpmath/gpu/subject/gpu_library.h"
#include "fpmath/gpu/subject/guarded_library.h"
#include "fpmath/gpu/subject/opencl_library.h"
#include "fpmath/gpu/subject/ported_library.h"
#include "fpmath/utils/subject/cross/cross_library.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/subject/program/program_library.h"
#include "fpmath/utils/subject/worker/contained.h"
#include "fpmath/utils/support/machine.h"

#if FPMATH_HAVE_OPENCL
#include "fpmath/gpu/opencl.h"
#endif

namespace fpmath {

std::vector<std::string> library_names() {
  std::vector<std::string> names = cpu_library_names();
  names.insert(names.end(), {"cuda", "cuda:fast", "cuda:fpmath", "hip", "hip:fast", "hip:fpmath",
                             "opencl", "opencl:native"});
  for (const std::string& name : program_library_names()) names.push_back(name);
  return names;
}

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

std::unique_ptr<Library> open_library_here(const std::string& spec, const LibraryOptions& options) {
  if (spec.ends_with(".cu")) return open_gpu_file(GpuPlatform::cuda, spec, options);
  if (spec.ends_with(".hip")) return open_gpu_file(GpuPlatform::hip, spec, options);
  if (auto library = open_cpu_library(spec, options)) return library;
  const std::string base = LibraryName(spec).base;
  for (const GpuPlatform platform : all_gpu_platforms) {
    if (base == name(platform)) return open_gpu_library(platform, spec, options);
  }
  if (base != "opencl") throw unknown_name("library", spec, library_names());
#if FPMATH_HAVE_OPENCL
  return open_opencl_library(spec, options);
#else
  throw Error("this fpmath was built without OpenCL");
#endif
}

std::unique_ptr<Library> open_library(const std::string& spec, const LibraryOptions& options,
                                      const std::string& python, const std::string& target) {
  const CrossTarget* const other = target_of(spec, target);
  if (other != nullptr && !is_exec(spec)) return open_cross_library(spec, *other, options);
  if (auto program = open_program(spec, options, python, model_of(other)))
    return guarded_library(std::move(program), route_through_shared_memory);
  if (is_ported_file(spec)) {
    throw Error(
        "only audit --sweep runs the GPU's build of '{}'; give the file alone for the host's",
        spec);
  }
  const std::string base = LibraryName(spec).base;
  const bool on_gpu = std::ranges::any_of(
      all_gpu_platforms, [&](GpuPlatform platform) { return base == name(platform); });
  if (on_gpu) return open_library_here(spec, options);
  auto contained = open_contained(spec, options);
  if (!spec.ends_with(".cu") && !spec.ends_with(".hip")) return contained;
  return guarded_library(
      std::move(contained),
      route_through([=] { return open_library_here(spec, options); }, spec.ends_with(".cu")));
}

}  // namespace fpmath
