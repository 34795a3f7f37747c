// In place of traps.cpp where the processor is not x86-64. Most AArch64 cores cannot trap.
#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/traps.h"

namespace fpmath::trace {

void start_trapping() { mark_program(Mark::cannot_trap); }
void begin_thread_traps() {}
void end_thread_traps() {}
void resume_after_fork() {}
TrapsLifted::TrapsLifted() {}
TrapsLifted::~TrapsLifted() {}
InheritedSignals::InheritedSignals() {}
InheritedSignals::~InheritedSignals() {}

}  // namespace fpmath::trace
