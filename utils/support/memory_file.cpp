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
  if (!write_whole(descriptor_, content))
    throw Error("cannot write a file in memory: {}", std::strerror(errno));
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const {
  return fmt::format("{}/fd/{}", std::filesystem::canonical("/proc/self").string(), descriptor_);
}

std::string MemoryFile::content() const { return content_of(path()); }

}  // namespace fpmath::inline support
