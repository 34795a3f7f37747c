// Running other programs, such as the compiler. No shell is involved.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fpmath::inline support {

/// Pointers into `words`, and then a null one, as `main` gets them.
[[nodiscard]] std::vector<char*> c_strings(std::vector<std::string>& words);

/// This process's variables, each as NAME=VALUE.
[[nodiscard]] std::vector<std::string> own_environment();

struct Spawn {
  std::vector<std::string> command;
  /// The program, which is looked for on PATH.
  std::string program = command.at(0);
  std::vector<std::string> environment = own_environment();
  /// The open files that it gets, numbered from 0.
  std::vector<int> files{};
  /// Whether it leads a process group, and gets no other file. If not, a file of -1 stands for this
  /// process's own of that number.
  bool apart = false;
};

/// Throws `Error` if the program cannot be started.
[[nodiscard]] pid_t spawn(Spawn request);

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

/// The text that a shell splits into these words.
[[nodiscard]] std::string joined_command(std::span<const std::string> words);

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
