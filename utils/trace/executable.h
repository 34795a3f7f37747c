// What a program's files tell: whether it can take the agent, and whether it can undo its work.
#pragma once

#include <optional>
#include <string>

namespace fpmath::trace {

/// The file that a command's first word names. Throws `Error` if there is none to run.
[[nodiscard]] std::string find_program(const std::string& name);

/// Why no library can be preloaded into the program at `path`, as in "is statically linked".
struct Obstacle {
  std::string reason;
  /// Whether its loader would complain of the agent.
  bool foreign_loader = false;
};

/// Nothing for a script, whose interpreter decides.
[[nodiscard]] std::optional<Obstacle> obstacle_in(const std::string& path);

/// Whether an executable or a library has code that can change the traps and the denormal mode, and
/// change them back, with no call that the agent sees.
[[nodiscard]] bool writes_control_register(const std::string& path);

}  // namespace fpmath::trace
