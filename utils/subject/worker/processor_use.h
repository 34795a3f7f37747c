#pragma once

#include <sys/types.h>

namespace fpmath::inline subject {

struct ProcessorUse {
  /// The CPU time so far, with that of children that have ended.
  double seconds = 0;
  /// Whether a thread is running, or waiting for nothing but a processor.
  bool is_runnable = false;
};

/// Of the processes in `group`, and of the process `other` unless that is 0. What /proc does not
/// show counts as asleep.
[[nodiscard]] ProcessorUse processor_use(pid_t group, pid_t other);

}  // namespace fpmath::inline subject
