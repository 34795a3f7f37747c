// Files that are small enough to hold in memory. One that cannot be read counts as empty.
#pragma once

#include <string>

namespace fpmath::inline support {

[[nodiscard]] std::string content_of(const std::string& path);

/// Such as "fnv-cbf29ce484222325". It stands for a build id in reports and checkpoints.
[[nodiscard]] std::string hash_of_file(const std::string& path);

}  // namespace fpmath::inline support
