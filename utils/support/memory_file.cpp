#include "fpmath/utils/support/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline support {

MemoryFile::MemoryFile(std::string_view content)
    : descriptor_(memfd_create("fpmath", MFD_CLOEXEC)) {
  if (descriptor_ < 0) throw Error("cannot make a file in memory: {}", std::strerror(errno));
  append(content);
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const {
  return fmt::format("{}/fd/{}", std::filesystem::canonical("/proc/self").string(), descriptor_);
}

std::string MemoryFile::content() const { return content_of(path()); }

void MemoryFile::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) throw Error("cannot write a file in memory: {}", std::strerror(errno));
    bytes.remove_prefix(written);
  }
}

}  // namespace fpmath::inline support
