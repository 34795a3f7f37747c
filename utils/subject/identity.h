// What tells one build of a subject, and one code path, from another.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace fpmath::inline subject {

/// The build id of each library that a subject loads, by the name of its file.
using Dependencies = std::map<std::string, std::string>;

/// Whether a subject's `target` is `scalar_target()` of some host. That lists what the processor
/// has, and not what the subject's code uses.
[[nodiscard]] constexpr bool describes_host(std::string_view target) {
  return target.starts_with("x86-64") || target == "AArch64";
}

}  // namespace fpmath::inline subject
