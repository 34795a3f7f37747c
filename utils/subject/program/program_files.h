// What tells one build of a program from another.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "fpmath/utils/subject/identity.h"

namespace fpmath::inline subject {

/// The files that a command's words name, also after '=' or in a list; the modules that those name
/// in turn; and the files whose code its running `process` has mapped: the program and its shared
/// libraries.
[[nodiscard]] Dependencies files_of_program(std::span<const std::string> command, pid_t process);

}  // namespace fpmath::inline subject
