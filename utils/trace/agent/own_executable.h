// What the process's executable shows of its ways, before it runs.
#pragma once

#include <cstdint>

namespace fpmath::trace {

/// Whether it sets up its signals behind the C library's back, as Go's runtime does. The agent
/// could then neither keep its handler nor keep its signals unblocked.
[[nodiscard]] bool has_signals_of_its_own();

/// Whether it turns traps on in MXCSR. Those would look just like the agent's.
[[nodiscard]] bool has_traps_of_its_own();

/// Whether `address` lies in the executable's code, and that code writes MXCSR.
[[nodiscard]] bool is_beside_control_write(std::uintptr_t address);

}  // namespace fpmath::trace
