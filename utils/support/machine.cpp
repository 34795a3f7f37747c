#include "fpmath/utils/support/machine.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <fstream>
#include <vector>

#include "fpmath/utils/support/process.h"

namespace fpmath::inline support {
namespace {

/// The first processor's value for `key` in /proc/cpuinfo, or nothing.
std::string cpu_field(const std::string& key) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos && line.starts_with(key + '\t')) return line.substr(colon + 2);
  }
  return "";
}

}  // namespace

std::string cpu_name() {
#if defined(__x86_64__)
  return fmt::format("{} (family {}, model {})", cpu_field("model name"), cpu_field("cpu family"),
                     cpu_field("model"));
#else
  return fmt::format("AArch64 (implementer {}, part {})", cpu_field("CPU implementer"),
                     cpu_field("CPU part"));
#endif
}

std::string compiler_name() {
#if defined(__clang__)
  return __VERSION__;
#else
  return "GCC " __VERSION__;
#endif
}

std::string simd_target() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

std::string command_line() {
  std::ifstream arguments("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(arguments, word, '\0');) words.push_back(word);
  return joined_command(words);
}

}  // namespace fpmath::inline support
