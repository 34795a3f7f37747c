#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "fpmath/utils/support/file_claim.h"

namespace fpmath::inline support {

/// A destination for a result. Construct it before the long work, so that an unwritable path
/// fails at once. The path "-" is standard output.
class OutputFile {
 public:
  /// Throws `Error` if `path` cannot be written, or is an input or another output. Leaves nothing
  /// on disk.
  explicit OutputFile(std::string path);

  [[nodiscard]] bool is_standard_output() const { return path_ == "-"; }

  /// Replaces the file with `content` atomically: a reader, or a crash, finds the old file or
  /// the new one. A device, a pipe or an open file such as /dev/fd/3 is written in place. Throws
  /// `Error` on failure.
  void write(std::string_view content) const;

 private:
  std::string path_;
  FileClaim claim_;
  /// The file to replace, behind any links; empty if it is written in place.
  std::filesystem::path target_;
};

}  // namespace fpmath::inline support
