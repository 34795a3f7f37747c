#include "fpmath/utils/trace/agent/signals.h"

#include <pthread.h>
#include <sys/single_threaded.h>

#include <algorithm>
#include <cerrno>

#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/own_executable.h"
#include "fpmath/utils/trace/agent/signal_stack.h"
#include "fpmath/utils/trace/agent/traps.h"

namespace fpmath::trace {
namespace {

using Action = struct sigaction;

constexpr std::array taken_signals{SIGFPE, SIGTRAP};
Handler agents_handler = nullptr;
std::array<Action, 2> programs_actions;
std::atomic<bool> may_want_traps;
thread_local std::array<bool, 2> programs_blocks;

/// The program's handler for another signal, which `run_handler` stands in for.
struct Wrapped {
  Handler handler;
  bool blocks_sigfpe;
};
std::array<Wrapped, NSIG> wrapped;

int slot_of(int signal) { return signal == SIGFPE ? 0 : 1; }

bool is_taken(int signal) {
  return (signal == SIGFPE || signal == SIGTRAP) && agents_handler != nullptr &&
         !in_borrowed_memory();
}

bool is_function(const Action& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

int real_action(int signal, const Action* action, Action* old) {
  return FPMATH_NEXT(sigaction)(signal, action, old);
}

int real_mask(int how, const sigset_t* set, sigset_t* old) {
  return FPMATH_NEXT(pthread_sigmask)(how, set, old);
}

void take_signal(int signal) {
  Action own{};
  own.sa_sigaction = agents_handler;
  own.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  sigfillset(&own.sa_mask);
  real_action(signal, &own, nullptr);
}

void adopt(int signal, const Action& action) {
  programs_actions[slot_of(signal)] = action;
  take_signal(signal);
  if (signal != SIGFPE || !is_function(action)) return;
  mark_program(Mark::handles_signal);
  if (may_want_traps ||
      !is_beside_control_write(reinterpret_cast<std::uintptr_t>(action.sa_handler)))
    return;
  const TrapsLifted lifted;
  may_want_traps = true;
}

bool program_ignores(int signal) { return programs_actions[slot_of(signal)].sa_handler == SIG_IGN; }

void mask_one(int how, int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  real_mask(how, &set, nullptr);
}

/// It starts with SIGFPE blocked, so that no tick finds the traps off. The kernel passes a context
/// with or without SA_SIGINFO.
void run_handler(int signal, siginfo_t* info, void* pointer) {
  auto& context = *static_cast<ucontext_t*>(pointer);
  const Wrapped own = wrapped[signal];
  const std::array blocks = programs_blocks;
  // The program's own stack for signals may have no room left for a trap.
  const bool has_room = is_agents_stack(context.uc_stack) ||
                        reinterpret_cast<std::uintptr_t>(pointer) -
                                reinterpret_cast<std::uintptr_t>(context.uc_stack.ss_sp) >=
                            context.uc_stack.ss_size;
  const bool traced = has_room && begin_handler_traps();
  if (traced || (!own.blocks_sigfpe && sigismember(&context.uc_sigmask, SIGFPE) == 0))
    mask_one(SIG_UNBLOCK, SIGFPE);
  if (traced) mask_one(SIG_UNBLOCK, SIGTRAP);
  own.handler(signal, info, pointer);
  end_handler_traps(traced, context);
  programs_blocks = blocks;
}

/// Puts `run_handler` in front of the handler that a signal has now.
void wrap_handler(int signal) {
  Action now{};
  const int error = errno;
  if (is_taken(SIGFPE) && real_action(signal, nullptr, &now) == 0 && is_function(now) &&
      now.sa_sigaction != run_handler && now.sa_sigaction != agents_handler) {
    wrapped[signal] = {now.sa_sigaction, sigismember(&now.sa_mask, SIGFPE) == 1};
    now.sa_sigaction = run_handler;
    sigaddset(&now.sa_mask, SIGFPE);
    real_action(signal, &now, nullptr);
  }
  errno = error;
}

void hide_wrapping(int signal, Action& action) {
  // A child of vfork sees the real actions.
  if (agents_handler != nullptr && action.sa_sigaction == agents_handler)
    action = programs_actions[slot_of(signal)];
  if (action.sa_sigaction != run_handler) return;
  action.sa_sigaction = wrapped[signal].handler;
  if (!wrapped[signal].blocks_sigfpe) sigdelset(&action.sa_mask, SIGFPE);
}

int set_action(int signal, const Action* action, Action* old) {
  if (!is_taken(signal)) {
    if (real_action(signal, action, old) != 0) return -1;
    if (old != nullptr) hide_wrapping(signal, *old);
    if (action != nullptr) wrap_handler(signal);
    return 0;
  }
  const Action before = programs_actions[slot_of(signal)];
  if (action != nullptr) adopt(signal, *action);
  if (old != nullptr) *old = before;
  return 0;
}

/// `next` is the C library's function, which uses `flags`.
sighandler_t set_handler(int signal, sighandler_t handler, unsigned flags,
                         sighandler_t (*next)(int, sighandler_t)) {
  Action action{};
  if (!is_taken(signal)) {
    action.sa_handler = next(signal, handler);
    hide_wrapping(signal, action);
    wrap_handler(signal);
    return action.sa_handler;
  }
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  set_action(signal, &action, &action);
  return action.sa_handler;
}

int set_mask(int how, const sigset_t* set, sigset_t* old) {
  if (!is_taken(SIGFPE)) return real_mask(how, set, old);
  const std::array before = programs_blocks;
  std::array after = before;
  sigset_t allowed;
  if (set != nullptr) {
    allowed = *set;
    for (const int signal : taken_signals) {
      const bool named = sigismember(set, signal) == 1;
      if (named || how == SIG_SETMASK) after[slot_of(signal)] = named && how != SIG_UNBLOCK;
      if (how != SIG_UNBLOCK) sigdelset(&allowed, signal);
    }
  }
  // A signal that was held back comes as soon as the mask changes.
  programs_blocks = after;
  if (const int error = real_mask(how, set != nullptr ? &allowed : nullptr, old); error != 0) {
    programs_blocks = before;
    return error;
  }
  for (const int signal : taken_signals) {
    if (old != nullptr && before[slot_of(signal)]) sigaddset(old, signal);
  }
  return 0;
}

}  // namespace

void take_signals(Handler handler) {
  agents_handler = handler;
  for (const int signal : taken_signals) {
    Action found{};
    real_action(signal, nullptr, &found);
    adopt(signal, found);
  }
  for (int signal = 1; signal < NSIG; ++signal) wrap_handler(signal);
  unblock_signals();
}

void return_signals() {
  agents_handler = nullptr;
  for (const int signal : taken_signals) {
    real_action(signal, &programs_actions[slot_of(signal)], nullptr);
  }
}

void unblock_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : taken_signals) sigaddset(&set, signal);
  real_mask(SIG_UNBLOCK, &set, &set);
  for (const int signal : taken_signals) {
    programs_blocks[slot_of(signal)] |= sigismember(&set, signal) == 1;
  }
}

void allow_signals_in(ucontext_t& context) {
  for (const int signal : taken_signals) {
    if (agents_handler != nullptr && sigismember(&context.uc_sigmask, signal) == 1)
      sigdelset(&context.uc_sigmask, signal);
  }
}

void allow_nested_trap() { mask_one(SIG_UNBLOCK, SIGFPE); }

void pass_on(int signal, siginfo_t* info, ucontext_t& context) {
  const Action action = programs_actions[slot_of(signal)];
  const bool sent = info->si_code <= 0;
  if (sent && program_blocks(signal)) {
    sigaddset(&context.uc_sigmask, signal);
    raise(signal);
  } else if (is_function(action) && !program_blocks(signal)) {
    if ((action.sa_flags & SA_RESETHAND) != 0) programs_actions[slot_of(signal)] = {};
    sigset_t mask = action.sa_mask;
    for (int other = 1; other < NSIG; ++other) {
      if (sigismember(&context.uc_sigmask, other) == 1) sigaddset(&mask, other);
    }
    if ((action.sa_flags & SA_NODEFER) == 0) sigaddset(&mask, signal);
    real_mask(SIG_SETMASK, &mask, nullptr);
    action.sa_sigaction(signal, info, &context);
    end_handler_traps(false, context);
  } else if (!sent || action.sa_handler == SIG_DFL) {
    const Action fatal{};
    real_action(signal, &fatal, nullptr);
    raise(signal);
  }
}

bool program_blocks(int signal) { return programs_blocks[slot_of(signal)]; }

bool program_may_want_traps() {
  return may_want_traps ||
         (__libc_single_threaded == 0 && std::ranges::any_of(taken_signals, program_ignores));
}

InheritedSignals::InheritedSignals() {
  if (agents_handler == nullptr) return;
  // A child of vfork has set its own actions and mask for real, and must leave the traps' state be.
  const bool is_own = !in_borrowed_memory();
  for (const int signal : taken_signals) {
    const int slot = slot_of(signal);
    Action now{};
    ignored_[slot] = program_ignores(signal) && real_action(signal, nullptr, &now) == 0 &&
                     now.sa_sigaction == agents_handler;
    blocked_[slot] = is_own && program_blocks(signal);
    if (is_own && !lifted_ && (ignored_[slot] || blocked_[slot])) lifted_.emplace();
    if (ignored_[slot]) real_action(signal, &programs_actions[slot], nullptr);
    if (blocked_[slot]) mask_one(SIG_BLOCK, signal);
  }
}

InheritedSignals::~InheritedSignals() {
  for (const int signal : taken_signals) {
    if (ignored_[slot_of(signal)]) take_signal(signal);
    if (blocked_[slot_of(signal)]) mask_one(SIG_UNBLOCK, signal);
  }
}

}  // namespace fpmath::trace

FPMATH_INTERPOSE int sigaction(int sig, const struct sigaction* act,
                               struct sigaction* oact) noexcept {
  return fpmath::trace::set_action(sig, act, oact);
}

FPMATH_INTERPOSE sighandler_t signal(int sig, sighandler_t handler) noexcept {
  return fpmath::trace::set_handler(sig, handler, SA_RESTART, FPMATH_NEXT(signal));
}

FPMATH_INTERPOSE sighandler_t sysv_signal(int sig, sighandler_t handler) noexcept {
  return fpmath::trace::set_handler(sig, handler, SA_RESETHAND | SA_NODEFER,
                                    FPMATH_NEXT(sysv_signal));
}

/// What `signal` means in strict ISO C.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's name.
FPMATH_INTERPOSE sighandler_t __sysv_signal(int sig, sighandler_t handler) noexcept {
  return sysv_signal(sig, handler);
}

FPMATH_INTERPOSE int pthread_sigmask(int how, const sigset_t* newmask, sigset_t* oldmask) noexcept {
  return fpmath::trace::set_mask(how, newmask, oldmask);
}

FPMATH_INTERPOSE int sigprocmask(int how, const sigset_t* set, sigset_t* oset) noexcept {
  const int error = fpmath::trace::set_mask(how, set, oset);
  if (error == 0) return 0;
  errno = error;
  return -1;
}
