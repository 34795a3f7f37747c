// Faults of fpmath's own. They end the command with a message, and never with a pass.
#pragma once

#include <stdexcept>
#include <string>

namespace fpmath::inline support {

/// It is no `Error`, so that nothing which recovers from bad input swallows it.
class InternalError : public std::logic_error {
 public:
  explicit InternalError(const std::string& what) : std::logic_error("internal error: " + what) {}
};

[[noreturn, gnu::cold]] inline void assertion_failed(const char* condition, const char* function) {
  throw InternalError(std::string(function) + " requires " + condition);
}

}  // namespace fpmath::inline support

/// Checks a precondition, in every build. Use it once for a batch, and not for each input.
#define FPMATH_ASSERT(condition) \
  ((condition) ? static_cast<void>(0) : ::fpmath::assertion_failed(#condition, __func__))
