// Keeps a command from writing over a file that it reads, or writing one file twice. `OutputFile`
// and `InputFile` call these, so a command that uses them needs nothing more.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace fpmath::inline support {

/// The right to write a file, held until the last copy is gone. Files are the same whatever links
/// and spellings lead to them, and need not exist yet. "-" is standard output.
class FileClaim {
 public:
  /// Throws `Error` if the file is claimed already, is where standard output goes, is named by
  /// another argument, or is a source file or a library. A device or a pipe may be claimed any
  /// number of times.
  explicit FileClaim(const std::string& path);

  /// The absolute path behind all links, dangling ones too.
  [[nodiscard]] const std::filesystem::path& target() const;

  struct Entry;

 private:
  std::shared_ptr<const Entry> entry_;
};

/// Throws `Error` if `path`, which is about to be read, is claimed. "-" is standard input.
void require_unclaimed(const std::string& path);

struct CommandArgument {
  /// Such as "--lib".
  std::string option;
  std::string value;
};

/// Protects the files that the command line names, since a compiler or the loader may read them
/// too. Any word of a value that has a dot or a slash counts as a path. Throws `Error` if one is
/// claimed, and is not the argument that names that output.
void protect_arguments(const std::vector<CommandArgument>& arguments);

/// Whether some file other than standard output is claimed. A signal handler may ask.
[[nodiscard]] bool any_file_claimed();

}  // namespace fpmath::inline support
