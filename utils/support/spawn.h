// The one way in which another program is started.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace fpmath::inline support {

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

}  // namespace fpmath::inline support
