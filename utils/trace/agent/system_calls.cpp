// `syscall` is one more way to set a handler, a mask or a stack for signals.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdarg>

#include "fpmath/utils/trace/agent/agent.h"

namespace fpmath::trace {
namespace {

/// The kernel's forms of a mask and of `struct sigaction`.
using KernelMask = unsigned long;
struct KernelAction {
  sighandler_t handler;
  unsigned long flags;
  void (*restorer)();
  KernelMask mask;
};

int set_kernel_action(int signal, const KernelAction* action, KernelAction* old) {
  struct sigaction wanted{};
  struct sigaction before{};
  if (action != nullptr) {
    wanted.sa_handler = action->handler;
    wanted.sa_flags = static_cast<int>(action->flags);
    wanted.sa_restorer = action->restorer;
    wanted.sa_mask.__val[0] = action->mask;
  }
  if (sigaction(signal, action != nullptr ? &wanted : nullptr, &before) != 0) return -1;
  if (old != nullptr) {
    *old = {before.sa_handler, static_cast<unsigned>(before.sa_flags), before.sa_restorer,
            before.sa_mask.__val[0]};
  }
  return 0;
}

int set_kernel_mask(int how, const KernelMask* mask, KernelMask* old) {
  sigset_t wanted{{mask != nullptr ? *mask : 0}};
  sigset_t before{};
  if (sigprocmask(how, mask != nullptr ? &wanted : nullptr, &before) != 0) return -1;
  if (old != nullptr) *old = before.__val[0];
  return 0;
}

/// Memory allocators call `syscall` before the C library's can be looked up.
long call_kernel(long number, const std::array<void*, 6>& arguments) {
  asm volatile("mov 24(%4), %%r10; mov 32(%4), %%r8; mov 40(%4), %%r9; syscall"
               : "+a"(number)
               : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(arguments.data())
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  constexpr long last_error = 4095;
  if (number >= 0 || number < -last_error) return number;
  errno = static_cast<int>(-number);
  return -1;
}

}  // namespace

FPMATH_INTERPOSE long syscall(long sysno, ...) noexcept {
  std::array<void*, 6> arguments{};
  va_list rest;
  va_start(rest, sysno);
  for (void*& argument : arguments) argument = va_arg(rest, void*);
  va_end(rest);
  const auto number = [&](int i) {
    return static_cast<int>(reinterpret_cast<std::intptr_t>(arguments[i]));
  };
  const bool has_masks = number(3) == sizeof(KernelMask);
  if (sysno == SYS_rt_sigaction && has_masks && (number(0) == SIGFPE || number(0) == SIGTRAP)) {
    return set_kernel_action(number(0), static_cast<KernelAction*>(arguments[1]),
                             static_cast<KernelAction*>(arguments[2]));
  }
  // With another first argument, the call only asks whether an address can be read.
  if (sysno == SYS_rt_sigprocmask && has_masks && number(0) >= SIG_BLOCK &&
      number(0) <= SIG_SETMASK) {
    return set_kernel_mask(number(0), static_cast<KernelMask*>(arguments[1]),
                           static_cast<KernelMask*>(arguments[2]));
  }
  if (sysno == SYS_sigaltstack)
    return sigaltstack(static_cast<stack_t*>(arguments[0]), static_cast<stack_t*>(arguments[1]));
  return call_kernel(sysno, arguments);
}

}  // namespace fpmath::trace
