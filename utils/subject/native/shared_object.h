#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/subject/identity.h"

struct link_map;

namespace fpmath::inline subject {

/// A loaded shared library. It stays loaded until the process ends, since it may have left
/// handlers and threads behind.
class SharedObject {
 public:
  /// `name` is a path, a name for the dynamic loader to find, or empty for this program. Throws
  /// `Error` if it cannot be loaded. What it does to the control state goes into `program_state`.
  ///
  /// It gets the libraries that a program would. If this process has another of the same name, such
  /// as libm.so.6, they all go into a second namespace of the loader.
  explicit SharedObject(const std::string& name);

  /// The symbol's address if this file defines it, and not merely a library that it needs.
  [[nodiscard]] void* find(const std::string& symbol) const;

  [[nodiscard]] bool owns(const void* address) const;

  /// Without symbolic links.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The libraries that it needs, directly or not, and those that its constructors loaded.
  [[nodiscard]] Dependencies dependencies() const;
  [[nodiscard]] std::uint64_t offset_of(const void* address) const;
  /// Its writable segments: the variables that all threads share.
  [[nodiscard]] std::vector<std::span<const char>> static_memory() const;
  /// A second namespace has its own errno. This has `kernel` read and set fpmath's.
  [[nodiscard]] BatchFunction sharing_errno(BatchFunction kernel) const;

 private:
  /// If `apart`, into the second namespace.
  void load(const std::string& name, bool apart);

  void* handle_ = nullptr;
  const link_map* map_ = nullptr;
  /// Those that were not in the process before.
  std::vector<const link_map*> brought_;
  std::string path_;
  /// Null unless it is in the second namespace.
  int* (*errno_location_)() = nullptr;
};

/// The libraries that came into this process otherwise than with a `SharedObject`, by their paths.
/// An empty path stands for what a checkpoint cannot record: a library that was closed again, or a
/// change of the control state. Throws `Error` if one did not get the libraries that it would in a
/// program.
[[nodiscard]] const Dependencies& opened_by_calls();

}  // namespace fpmath::inline subject
