// Files that are small enough to hold in memory. One that cannot be read counts as empty.
#pragma once

#include <string>
#include <string_view>

namespace fpmath::inline support {

[[nodiscard]] std::string content_of(const std::string& path);

/// Writes all of `bytes` to an open file. If it returns false, errno says why.
bool write_whole(int descriptor, std::string_view bytes);

/// Such as "fnv-cbf29ce484222325". It stands for a build id in reports and checkpoints.
[[nodiscard]] std::string hash_of_file(const std::string& path);

}  // namespace fpmath::inline support
