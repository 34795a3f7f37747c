#include "fpmath/gpu/subject/nvrtc.h"

#include <algorithm>
#include <utility>

#include "fpmath/gpu/device.h"

namespace fpmath {

std::vector<std::string> nvrtc_options(const NvrtcRelease& release,
                                       const std::string& architecture) {
  const int card = std::stoi(architecture.substr(std::string_view("sm_").size()));
  int known = 0;
  for (const int candidate : release.architectures) {
    if (candidate <= card) known = std::max(known, candidate);
  }
  if (known == 0) {
    throw Error("NVRTC {}.{} cannot compile for {}: that card needs an older CUDA", release.major,
                release.minor, architecture);
  }
  std::vector options{
      fmt::format("--gpu-architecture={}_{}", known == card ? "sm" : "compute", known)};
  // With a driver present, NVRTC's cache answers --ftz=true with the code made without it. Older
  // releases have no cache, and refuse the option.
  if (std::pair(release.major, release.minor) >= std::pair(12, 9))
    options.emplace_back("--no-cache");
  return options;
}

}  // namespace fpmath

#if FPMATH_HAVE_CUDA

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <filesystem>
#include <iterator>
#include <memory>

#include "fpmath/utils/subject/native/shared_object.h"
#include "fpmath/utils/support/process.h"

namespace fpmath {
namespace {

const SharedObject& library() {
  static const SharedObject loaded = [] {
    const std::string soname = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    const std::string found_when_built = FPMATH_CUDA_LIBRARY_DIR "/" + soname;
    return SharedObject(std::filesystem::exists(found_when_built) ? found_when_built : soname);
  }();
  return loaded;
}

template <typename Function>
Function* entry(const char* name) {
  void* address = library().find(name);
  if (address == nullptr) throw Error("{} lacks {}", library().path(), name);
  return reinterpret_cast<Function*>(address);
}
#define FPMATH_NVRTC(name) entry<decltype(name)>(#name)

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw Error("NVRTC failed: {}", FPMATH_NVRTC(nvrtcGetErrorString)(status));
}

std::string read(nvrtcProgram program, nvrtcResult (*size_of)(nvrtcProgram, std::size_t*),
                 nvrtcResult (*content_of)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check(size_of(program, &size));
  std::string content(size, '\0');
  if (size != 0) check(content_of(program, content.data()));
  return content;
}

NvrtcRelease loaded_release() {
  NvrtcRelease release;
  check(FPMATH_NVRTC(nvrtcVersion)(&release.major, &release.minor));
  int count = 0;
  check(FPMATH_NVRTC(nvrtcGetNumSupportedArchs)(&count));
  release.architectures.resize(count);
  check(FPMATH_NVRTC(nvrtcGetSupportedArchs)(release.architectures.data()));
  return release;
}

}  // namespace

std::string compile_with_nvrtc(const std::string& text, const std::string& name,
                               const std::string& architecture, std::vector<std::string> flags,
                               bool wants_ptx) {
  flags.push_back("-I" + std::filesystem::path(library().path()).parent_path().string() +
                  "/../include");
  std::ranges::copy(nvrtc_options(loaded_release(), architecture), std::back_inserter(flags));

  nvrtcProgram program = nullptr;
  check(
      FPMATH_NVRTC(nvrtcCreateProgram)(&program, text.c_str(), name.c_str(), 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(nvrtcDestroyProgram)*> owner(
      &program, FPMATH_NVRTC(nvrtcDestroyProgram));
  if (FPMATH_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(flags.size()),
                                        c_strings(flags).data()) != NVRTC_SUCCESS) {
    std::string log =
        read(program, FPMATH_NVRTC(nvrtcGetProgramLogSize), FPMATH_NVRTC(nvrtcGetProgramLog));
    log.erase(log.find_last_not_of(std::string("\n\0", 2)) + 1);
    throw Error("cannot compile '{}':\n{}", name, log);
  }
  const std::string cubin =
      read(program, FPMATH_NVRTC(nvrtcGetCUBINSize), FPMATH_NVRTC(nvrtcGetCUBIN));
  return cubin.empty() || wants_ptx
             ? read(program, FPMATH_NVRTC(nvrtcGetPTXSize), FPMATH_NVRTC(nvrtcGetPTX))
             : cubin;
}

std::string nvrtc_version() {
  const NvrtcRelease release = loaded_release();
  return fmt::format("{}.{}", release.major, release.minor);
}

}  // namespace fpmath

#else

namespace fpmath {

std::string compile_with_nvrtc(const std::string&, const std::string&, const std::string&,
                               std::vector<std::string>, bool) {
  throw gpu_detail::not_built(GpuPlatform::cuda);
}

std::string nvrtc_version() { throw gpu_detail::not_built(GpuPlatform::cuda); }

}  // namespace fpmath

#endif
