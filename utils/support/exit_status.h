#pragma once

namespace fpmath::inline support {

enum class ExitStatus {
  done = 0,
  limit_broken = 1,
  /// Also bad input, or something missing.
  bad_usage = 2,
  subject_crashed = 3,
  interrupted = 130
};

}  // namespace fpmath::inline support
