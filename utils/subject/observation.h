#pragma once

#include <string>
#include <vector>

#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath::inline subject {

/// The exception flags and errno of a thread.
struct Signals {
  /// FE_ flags.
  int flags = 0;
  int error_number = 0;
};

/// Everything that one call did.
struct Observation {
  /// The encoding of the operation's own result, and those of all the call's results.
  Encoding result = 0;
  Output output{};
  /// Whether the rest is known. A device has neither flags nor errno.
  bool on_cpu = false;
  /// The FE_ flags that are set after the call.
  int flags = 0;
  int error_number = 0;
  /// What the call did to the control state, if anything.
  std::string environment_change{};
};

/// Such as {"overflow", "inexact"}.
[[nodiscard]] std::vector<std::string> flag_names(int flags);
/// "0", "EDOM", "ERANGE" and so on.
[[nodiscard]] std::string errno_name(int error_number);

}  // namespace fpmath::inline subject
