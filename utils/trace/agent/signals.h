// The agent keeps SIGFPE and SIGTRAP for itself, and never lets them be blocked. To the program,
// its own handlers and masks seem to be in force.
#pragma once

#include <ucontext.h>

#include <csignal>

namespace fpmath::trace {

using Handler = void (*)(int, siginfo_t*, void*);

/// `handler` runs with all signals blocked.
void take_signals(Handler handler);
void return_signals();
/// For a new thread, which may have inherited them blocked.
void unblock_signals();
/// Takes them out of the mask of a context that the program is about to enter.
void allow_signals_in(ucontext_t& context);
/// Unblocks SIGFPE until the handler returns.
void allow_nested_trap();

/// Does with a signal what the program asked for. Call it last in the handler.
void pass_on(int signal, siginfo_t* info, ucontext_t& context);

/// Whether the program believes that this thread blocks `signal`.
[[nodiscard]] bool program_blocks(int signal);
/// Whether the agent's traps must stay off. If the executable both handles SIGFPE and writes MXCSR,
/// a trap that it turns on by itself looks just like the agent's. If it ignores one of the two
/// signals, a trap in one thread would be fatal while another has `InheritedSignals`.
[[nodiscard]] bool program_may_want_traps();

}  // namespace fpmath::trace
