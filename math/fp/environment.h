// The calling thread's floating-point control state.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/mode.h"

namespace fpmath {

/// The mode in which this thread's arithmetic runs.
[[nodiscard]] Mode current_mode();

/// Whether this processor has the mode. AArch64 has one switch for both FTZ and DAZ.
[[nodiscard]] bool cpu_supports(Denormals mode);

/// The control registers without the exception flags: modes, trap masks and x87 precision.
using ControlState = std::uint64_t;
[[nodiscard]] ControlState control_state();
[[nodiscard]] Mode mode_of(ControlState state);

/// Puts this thread into a mode, and on destruction restores the control state that it found,
/// whoever changed it meanwhile. Exception flags are left alone. Other threads are not affected.
///
/// Compilers move arithmetic across a change of mode: keep the work behind an opaque call, or
/// pass it through memory. `cpu_supports(mode.denormals)` must hold.
class ScopedMode {
 public:
  explicit ScopedMode(Mode mode);
  explicit ScopedMode(Rounding rounding) : ScopedMode({rounding, current_mode().denormals}) {}
  explicit ScopedMode(Denormals denormals) : ScopedMode({current_mode().rounding, denormals}) {}
  /// As a program that is in the state `start` and asks for `mode`: it sets a rounding mode other
  /// than nearest and the flush bits that `mode` has, and touches nothing else.
  ScopedMode(Mode mode, ControlState start);
  ~ScopedMode();

  ScopedMode(const ScopedMode&) = delete;
  ScopedMode& operator=(const ScopedMode&) = delete;

 private:
  ControlState saved_;
};

}  // namespace fpmath
