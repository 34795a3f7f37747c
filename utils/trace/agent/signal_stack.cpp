#include "fpmath/utils/trace/agent/signal_stack.h"

#include <sys/mman.h>
#include <unistd.h>

#include "fpmath/utils/trace/agent/agent.h"

namespace fpmath::trace {
namespace {

/// The program's handlers may run on it too. Only the pages that are used take memory.
constexpr std::size_t agents_stack_size = 1 << 20;
constexpr std::size_t guard_size = 4096;
constexpr stack_t no_stack{nullptr, SS_DISABLE, 0};

thread_local stack_t agents_stack = no_stack;
thread_local stack_t programs_stack = no_stack;

int real_stack(const stack_t* stack, stack_t* old) { return FPMATH_NEXT(sigaltstack)(stack, old); }

bool is_set(const stack_t& stack) { return (stack.ss_flags & SS_DISABLE) == 0; }

/// A thread has only one such stack. That is the program's, if it has room for the agent's handler
/// with a second signal inside it.
bool install(const stack_t& wanted) {
  const std::size_t needed = 2 * sysconf(_SC_MINSIGSTKSZ) + (16 << 10);
  if (real_stack(is_set(wanted) && wanted.ss_size >= needed ? &wanted : &agents_stack, nullptr) !=
      0)
    return false;
  programs_stack = is_set(wanted) ? wanted : no_stack;
  programs_stack.ss_flags &= ~SS_ONSTACK;
  return true;
}

int set_stack(const stack_t* stack, stack_t* old) {
  // Linux refuses a stack that is smaller than this.
  constexpr std::size_t least = 2048;
  if (!is_set(agents_stack) || in_borrowed_memory() ||
      (stack != nullptr && is_set(*stack) && stack->ss_size < least)) {
    return real_stack(stack, old);
  }
  stack_t real{};
  real_stack(nullptr, &real);
  stack_t before = programs_stack;
  if (is_set(before)) before.ss_flags |= real.ss_flags & SS_ONSTACK;
  if (stack != nullptr && !install(*stack)) return -1;
  if (old != nullptr) *old = before;
  return 0;
}

}  // namespace

bool begin_signal_stack() {
  void* memory = mmap(nullptr, agents_stack_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return false;
  mprotect(memory, guard_size, PROT_NONE);
  agents_stack = {memory, 0, agents_stack_size};
  stack_t found{};
  return real_stack(nullptr, &found) == 0 && install(found);
}

void end_signal_stack() {
  // This fails, and the stack stays, if a handler that runs on it ends the thread.
  if (!is_set(agents_stack) || real_stack(&programs_stack, nullptr) != 0) return;
  munmap(agents_stack.ss_sp, agents_stack.ss_size);
  agents_stack = no_stack;
}

bool is_agents_stack(const stack_t& stack) { return stack.ss_sp == agents_stack.ss_sp; }

}  // namespace fpmath::trace

FPMATH_INTERPOSE int sigaltstack(const stack_t* ss, stack_t* oss) noexcept {
  return fpmath::trace::set_stack(ss, oss);
}
