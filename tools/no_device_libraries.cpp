#include "fpmath/tools/device_libraries.h"

namespace fpmath {

std::unique_ptr<Library> open_device_library_here(const std::string&, const LibraryOptions&) {
  return nullptr;
}
std::unique_ptr<Library> open_device_library(const std::string&, const LibraryOptions&) {
  return nullptr;
}
std::unique_ptr<Library> open_if_ported(const std::string&, const LibraryOptions&) {
  return nullptr;
}
std::unique_ptr<Library> with_device_judge(std::unique_ptr<Library> program) { return program; }

}  // namespace fpmath
