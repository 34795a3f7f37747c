#pragma once

#include <libelf.h>

#include <cstdio>
#include <memory>
#include <string>

namespace fpmath::inline support {

/// A file that is open for libelf to read. Its users link Dw::Dw.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path) : file_(std::fopen(path.c_str(), "re"), std::fclose) {
    elf_version(EV_CURRENT);
    if (file_) elf_.reset(elf_begin(fileno(file_.get()), ELF_C_READ_MMAP, nullptr));
  }

  /// Null if it cannot be read.
  [[nodiscard]] Elf* get() const { return elf_.get(); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
};

}  // namespace fpmath::inline support
