// What subjects do to the floating-point control state.
#pragma once

#include <atomic>
#include <string>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath::inline subject {

/// The input of a `SideEffect` that is no change of the control state. It sorts last,
/// so such a change comes first.
inline constexpr Input no_input{~Encoding{0}, ~Encoding{0}, ~Encoding{0}, ~Encoding{0}};

/// Whether a call in this process left another control state, and no column of signals recorded it.
inline std::atomic<bool> a_call_changed_state = false;

/// A bit that no control register uses. In the state after a call, it says that the call left x87
/// registers in use, as MMX code does without `emms`. The caller's `long double`s may then be NaNs.
inline constexpr ControlState x87_left_in_use = ControlState{1} << 62;

/// `control_state`, with that bit if it is due. It frees those registers.
[[nodiscard]] ControlState state_after_call();

/// Such as "sets denormals to ftz-daz"; empty if the two states are the same.
[[nodiscard]] std::string describe_change(ControlState before, ControlState after);

/// The state in which a program would make its calls: the default one, with the changes that this
/// process's subjects made while they were loaded or set themselves up. fpmath's own code never
/// runs in it.
[[nodiscard]] ControlState program_state();

/// Adds a change to that state.
void keep_change(ControlState before, ControlState after);

/// How that state differs from the default one, in the words of `describe_change`.
[[nodiscard]] std::string load_effect();

}  // namespace fpmath::inline subject
