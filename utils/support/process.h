// Running other programs, such as the compiler. No shell is involved.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fpmath::inline support {

struct ProcessResult {
  bool succeeded;
  /// Standard output and standard error together.
  std::string output;
};

/// Runs `arguments[0]`, found on PATH, and waits for it. Throws `Error` if it cannot start.
[[nodiscard]] ProcessResult run_process(std::vector<std::string> arguments);

/// The words of a command, split as a shell would but with nothing run. Throws `Error`, which
/// starts with `origin`, if it is malformed.
[[nodiscard]] std::vector<std::string> split_command(const std::string& text,
                                                     const std::string& origin);

/// The words of the command in an environment variable such as CC, or `otherwise` if it is unset or
/// blank.
[[nodiscard]] std::vector<std::string> command_in(const char* variable,
                                                  const std::string& otherwise);

/// The rank that an MPI launcher gave this process, if one started it.
[[nodiscard]] std::optional<int> launched_rank();

/// A new private directory, removed with its contents on destruction.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace fpmath::inline support
