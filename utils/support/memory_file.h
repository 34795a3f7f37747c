#pragma once

#include <string>
#include <string_view>

namespace fpmath::inline support {

/// A file in memory, which leaves nothing behind however this process ends.
class MemoryFile {
 public:
  /// Throws `Error` on failure.
  explicit MemoryFile(std::string_view content = {});
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// The user's other processes can open it too.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::string content() const;

 private:
  int descriptor_;
};

}  // namespace fpmath::inline support
