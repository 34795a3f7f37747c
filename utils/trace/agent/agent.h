// What the parts of the agent share. It lives in another's process: it allocates no memory in a
// signal handler, prints nothing, and needs no C++ library.
#pragma once

#include <dlfcn.h>

#include <atomic>

#include "fpmath/utils/trace/log.h"

/// Defines a function of the C library in its place.
#define FPMATH_INTERPOSE extern "C" __attribute__((visibility("default")))
/// The definition that the agent's hides.
#define FPMATH_NEXT(name) fpmath::trace::next_definition<decltype(&::name)>([] { return #name; })

namespace fpmath::trace {

/// It is looked up as the agent loads, since that takes more stack than a coroutine may have.
template <typename Name>
inline std::atomic<void*> next_address = dlsym(RTLD_NEXT, Name{}());

/// Another library's constructor may call it before then.
template <typename Function, typename Name>
Function next_definition(Name name) {
  if (next_address<Name> == nullptr) next_address<Name> = dlsym(RTLD_NEXT, name());
  return reinterpret_cast<Function>(next_address<Name>.load());
}

/// Null until the agent has started, and in a process that cannot reach the log.
extern Log* shared_log;

/// The log's entry for a file, or null if there is no room.
Module* module_named(const char* path);

/// Notes something of this process's executable.
void mark_program(Mark mark);

/// Notes it if the calling thread's denormal mode is not the one that the trace gave it.
void check_mode();

/// Whether this is a child of vfork, which shares its parent's variables until it calls exec.
[[nodiscard]] bool in_borrowed_memory();

/// The site of an event at `address`, or null if there is no room. If `unwind`, the caller is the
/// handler of that event's signal, and the event was on the thread's own stack.
Site* site_at(std::uintptr_t address, Event event, bool unwind);

}  // namespace fpmath::trace
