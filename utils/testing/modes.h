// Scope guards for the rounding and denormal modes, by LLVM libc's names.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/environment.h"

namespace fpmath::testing {

/// In the order of `Rounding`.
enum class RoundingMode { Nearest, Upward, Downward, TowardZero };

[[nodiscard]] constexpr Rounding rounding_of(RoundingMode mode) {
  return static_cast<Rounding>(mode);
}

class ForceRoundingMode {
 public:
  explicit ForceRoundingMode(RoundingMode mode) : scope_(rounding_of(mode)) {}

  /// Every processor that fpmath runs on has all four modes.
  const bool success = true;

 private:
  ScopedMode scope_;
};

namespace detail {
/// The number of this thread's `ModifyMXCSR` that live.
inline thread_local int flush_guards = 0;
}  // namespace detail

#if defined(__x86_64__)

inline constexpr std::uint32_t FTZ = 0x8000;
inline constexpr std::uint32_t DAZ = 0x0040;

/// Turns on `FTZ`, `DAZ` or both, beside whichever is on already.
class ModifyMXCSR {
 public:
  explicit ModifyMXCSR(std::uint32_t bits) : scope_(adding(bits, current_mode().denormals)) {
    ++detail::flush_guards;
  }
  ~ModifyMXCSR() { --detail::flush_guards; }
  ModifyMXCSR(const ModifyMXCSR&) = delete;
  ModifyMXCSR& operator=(const ModifyMXCSR&) = delete;

 private:
  static Denormals adding(std::uint32_t bits, Denormals before) {
    const bool ftz = (bits & FTZ) != 0 || flushes_results(before);
    const bool daz = (bits & DAZ) != 0 || flushes_inputs(before);
    return all_denormals[(ftz ? 1 : 0) + (daz ? 2 : 0)];
  }

  ScopedMode scope_;
};

#endif

}  // namespace fpmath::testing
