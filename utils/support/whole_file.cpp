#include "fpmath/utils/support/whole_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>

#include "fpmath/utils/support/hash.h"

namespace fpmath::inline support {

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(content).str();
}

bool write_whole(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

std::string hash_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t hash = hash_of({});
  for (std::string part(1 << 16, '\0'); file.read(part.data(), std::ssize(part)).gcount() > 0;)
    hash = hash_of(std::as_bytes(std::span(part).first(file.gcount())), hash);
  return fmt::format("fnv-{:016x}", hash);
}

}  // namespace fpmath::inline support
