// A signal takes kilobytes of stack, which a coroutine may not have. So each traced thread gets a
// stack for signals. To the program, only the one that it set itself seems to be there.
#pragma once

#include <csignal>

namespace fpmath::trace {

/// Both act on the calling thread. False if there is no memory for the stack.
[[nodiscard]] bool begin_signal_stack();
void end_signal_stack();

[[nodiscard]] bool is_agents_stack(const stack_t& stack);

}  // namespace fpmath::trace
