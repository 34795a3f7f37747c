#include "fpmath/utils/trace/executable.h"

#include <gelf.h>
#include <gnu/lib-names.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <functional>

#include "fpmath/utils/support/elf_file.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/trace/machine_code.h"
#include "fpmath/utils/trace/path_search.h"

namespace fpmath::trace {
namespace {

struct Segment {
  GElf_Phdr header;
  std::string_view bytes;
};

/// Calls `visit(segment)` for each of a file's. False if it is no ELF file.
bool for_each_segment(const std::string& path, const std::function<void(const Segment&)>& visit) {
  const ElfFile elf(path);
  std::size_t segments = 0;
  if (elf_kind(elf.get()) != ELF_K_ELF || elf_getphdrnum(elf.get(), &segments) != 0) return false;
  std::size_t size = 0;
  const char* start = elf_rawfile(elf.get(), &size);
  const std::string_view whole(start, size);
  for (int i = 0; i < static_cast<int>(segments); ++i) {
    GElf_Phdr header;
    if (gelf_getphdr(elf.get(), i, &header) != nullptr && header.p_offset < size)
      visit({header, whole.substr(header.p_offset, header.p_filesz)});
  }
  return true;
}

}  // namespace

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (access(name.c_str(), X_OK) == 0) return name;
    throw Error("cannot run '{}': {}", name, std::strerror(errno));
  }
  if (std::array<char, PATH_MAX> path{}; find_on_path(name, path)) return path.data();
  const bool here = !name.empty() && access(name.c_str(), X_OK) == 0;
  throw Error("cannot run '{}': it is not on PATH{}", name,
              here ? fmt::format("; did you mean './{}'?", name) : "");
}

std::optional<Obstacle> obstacle_in(const std::string& path) {
  std::string loader;
  const bool is_elf = for_each_segment(path, [&](const Segment& segment) {
    if (segment.header.p_type == PT_INTERP)
      loader = segment.bytes.substr(0, segment.bytes.find('\0'));
  });
  if (!is_elf || std::filesystem::path(path).filename() == LD_SO) return std::nullopt;
  if (loader.empty()) return Obstacle{"is statically linked"};
  if (std::filesystem::path(loader).filename() != LD_SO) {
    return Obstacle{fmt::format("needs another loader than glibc's, {}", loader), true};
  }
  struct stat status{};
  stat(path.c_str(), &status);
  if (((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
      ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid())) {
    return Obstacle{"changes its user or group"};
  }
  return std::nullopt;
}

bool writes_control_register(const std::string& path) {
  // These change the rounding and the traps, or hand the whole state on to another thread.
  const std::string name = std::filesystem::path(path).filename();
  for (const char* runtime : {"libc.so", "libm.so", "libgfortran", "libomp.so", "libiomp5.so"}) {
    if (name.starts_with(runtime)) return false;
  }
  bool writes = false;
  for_each_segment(path, [&](const Segment& segment) {
    if (writes || segment.header.p_type != PT_LOAD) return;
    // The first segment names what the file calls, which may be Fortran's way to set the mode.
    writes = ((segment.header.p_flags & PF_X) != 0 && may_write_control(segment.bytes)) ||
             (segment.header.p_offset == 0 &&
              segment.bytes.find("_MOD_ieee_set_underflow_mode") != std::string_view::npos);
  });
  return writes;
}

}  // namespace fpmath::trace
