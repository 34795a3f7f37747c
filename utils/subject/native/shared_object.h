#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/subject/identity.h"

struct link_map;

namespace fpmath::inline subject {

/// A loaded shared library. It stays loaded until the process ends, since it may have left
/// handlers and threads behind.
class SharedObject {
 public:
  /// `name` is a path, a name for the dynamic loader to find, or empty for this program. Throws
  /// `Error` if it cannot be loaded. The floating-point environment is left as it was.
  explicit SharedObject(const std::string& name);

  /// The symbol's address if this file defines it, and not merely a library that it needs.
  [[nodiscard]] void* find(const std::string& symbol) const;

  [[nodiscard]] bool owns(const void* address) const;

  /// Without symbolic links.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The linker's build id, or else a hash of the file.
  [[nodiscard]] std::string build_id() const;
  /// The libraries that it needs, directly or not, and those that its constructors loaded.
  [[nodiscard]] Dependencies dependencies() const;
  [[nodiscard]] std::uint64_t offset_of(const void* address) const;
  /// Its writable segments: the variables that all threads share.
  [[nodiscard]] std::vector<std::span<const char>> static_memory() const;
  /// What its constructors did to the floating-point environment; empty if nothing.
  [[nodiscard]] const std::string& load_effect() const { return load_effect_; }

 private:
  void* handle_ = nullptr;
  link_map* map_ = nullptr;
  /// Those that were not in the process before.
  std::vector<const link_map*> brought_;
  std::string path_;
  std::string load_effect_;
};

}  // namespace fpmath::inline subject
