// NVRTC cannot stop after preprocessing, so the host's C compiler does that.
#include "fpmath/gpu/subject/file_functions.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

/// The macros that the device's compiler defines, and the flags that a preprocessor takes.
std::vector<std::string> preprocessor_flags(GpuPlatform platform, const std::string& architecture,
                                            const std::vector<std::string>& flags) {
  std::vector<std::string> kept{"-D__HIPCC__", "-D__HIP_DEVICE_COMPILE__"};
  if (platform == GpuPlatform::cuda) {
    kept = {"-D__CUDACC__", "-D__CUDACC_RTC__",
            fmt::format("-D__CUDA_ARCH__={}0", architecture.substr(architecture.find('_') + 1))};
  }
  kept.emplace_back("-D__cplusplus=201703L");
  std::ranges::copy(macro_and_include_flags(flags), std::back_inserter(kept));
  return kept;
}

}  // namespace

std::vector<std::string> macro_and_include_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> kept;
  bool is_value = false;
  for (const std::string& flag : flags) {
    const bool is_taken =
        flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I");
    if (is_taken || is_value) kept.push_back(flag);
    is_value = is_taken && flag.size() == 2;
  }
  return kept;
}

std::set<std::string> functions_of_file(GpuPlatform platform, const std::string& architecture,
                                        const std::string& path,
                                        const std::vector<std::string>& flags) {
  // Each header that is not the user's becomes an empty file here.
  const TemporaryDirectory stubs;
  const auto preprocess = [&](const std::vector<std::string>& action) {
    return run_process(
        compiler_command(false, {preprocessor_flags(platform, architecture, flags),
                                 action,
                                 {"-w", "-nostdinc", "-isystem", stubs / "", "-x", "c", path}}));
  };
  for (const std::string& header : split_words(preprocess({"-M", "-MG"}).output, " \\\n")) {
    if (header.starts_with('/') || header.find("..") != std::string::npos) continue;
    const std::filesystem::path stub = stubs / header;
    std::error_code ignored;
    std::filesystem::create_directories(stub.parent_path(), ignored);
    const std::ofstream empty(stub);
  }
  const ProcessResult text = preprocess({"-E"});
  if (!text.succeeded) throw Error("cannot tell which functions '{}' has:\n{}", path, text.output);
  return defined_names(text.output);
}

}  // namespace fpmath
