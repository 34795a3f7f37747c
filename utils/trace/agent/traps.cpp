// Unmasking an exception in MXCSR makes the instructions that raise it send SIGFPE. A timer on each
// thread's CPU time sends SIGFPE too: it never wakes a thread that sleeps.
#include "fpmath/utils/trace/agent/traps.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <utility>

#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/instruction.h"
#include "fpmath/utils/trace/agent/own_executable.h"
#include "fpmath/utils/trace/agent/signal_stack.h"
#include "fpmath/utils/trace/agent/signals.h"
#include "fpmath/utils/trace/agent/thread_clock.h"
#include "fpmath/utils/trace/sampler.h"

namespace fpmath::trace {
namespace {

constexpr greg_t simd_exception = 19;
constexpr greg_t single_step = 0x100;
constexpr std::uint32_t default_mxcsr = mxcsr::all << mxcsr::mask_shift;

/// The exceptions that are watched for subnormals, and for NaNs and infinities. Each kind has a
/// sampler of its own, so that a flood of one does not hide the other.
std::array<std::uint32_t, 2> watched;
bool can_trap = false;
double subnormal_ns = 0;
thread_local volatile bool trying_traps = false;

/// A thread's floating-point control state, in its registers or in a signal's context.
struct Control {
  std::uint32_t& sse;
  std::uint16_t x87;

  [[nodiscard]] std::uint32_t traps() const { return ~sse >> mxcsr::mask_shift & mxcsr::all; }
  /// The C library and Fortran turn a trap on in both units, and the agent only in one.
  [[nodiscard]] std::uint32_t x87_traps() const { return ~x87 & mxcsr::all; }
  /// Whether the agent could have set it, now or before the program saved and restored it.
  [[nodiscard]] bool is_agents() const {
    const std::uint32_t on = traps();
    return x87_traps() == 0 &&
           (on == 0 || on == watched[0] || on == watched[1] || on == (watched[0] | watched[1]));
  }
  void turn_off(std::uint32_t exceptions) const { sse |= exceptions << mxcsr::mask_shift; }
};

void with_own_control(const auto& change) {
  std::uint32_t sse = __builtin_ia32_stmxcsr();
  std::uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  change(Control{sse, x87});
  __builtin_ia32_ldmxcsr(sse);
}

Control control_of(const ucontext_t& context) {
  return {context.uc_mcontext.fpregs->mxcsr, context.uc_mcontext.fpregs->cwd};
}

Event event_of(const Outcome& outcome, std::uint32_t traps, std::uint32_t control) {
  std::uint32_t raised = outcome.flags & traps;
  if ((control & mxcsr::toward_zero) == mxcsr::toward_zero) raised &= ~mxcsr::overflow;
  if ((raised & mxcsr::invalid) != 0 && outcome.computes_number) return Event::makes_nan;
  if ((raised & (mxcsr::overflow | mxcsr::divide_by_zero)) != 0) return Event::makes_inf;
  if ((raised & mxcsr::denormal) != 0) return Event::consumes_subnormal;
  return (traps & mxcsr::underflow) != 0 && outcome.made_subnormal ? Event::makes_subnormal
                                                                   : Event::none;
}

/// Stepping into a system call, or past an instruction that saves the flags, would be noticed.
bool can_step(const ucontext_t& context) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* code = reinterpret_cast<const std::uint8_t*>(context.uc_mcontext.gregs[REG_RIP]);
  const bool calls_kernel = code[0] == 0xcd || (code[0] == 0x0f && code[1] == 0x05);
  return !calls_kernel && code[0] != 0x9c && sigismember(&context.uc_sigmask, SIGTRAP) == 0;
}

/// Makes each kind of event, so that one of them traps if the processor can.
void try_traps() {
  trying_traps = true;
  const std::uint32_t saved = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(default_mxcsr & ~((watched[0] | watched[1]) << mxcsr::mask_shift));
  for (const float operand : {0x1p-140F, 0.0F}) {
    for (float x : {operand, 1.0F})
      asm volatile("divss %1, %0" : "+x"(x) : "x"(operand) : "memory");
  }
  __builtin_ia32_ldmxcsr(saved);
  trying_traps = false;
}

/// The stack that the calling thread started on. It is empty if that is not known.
stack_t first_stack() {
  stack_t stack{};
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return stack;
  pthread_attr_getstack(&attributes, &stack.ss_sp, &stack.ss_size);
  pthread_attr_destroy(&attributes);
  return stack;
}

class TracedThread;
thread_local TracedThread* this_thread = nullptr;

class TracedThread {
 public:
  TracedThread() : samplers_{new_sampler(0), new_sampler(1)} { start_timer(); }
  ~TracedThread() { stop_timer(); }
  TracedThread(const TracedThread&) = delete;
  TracedThread& operator=(const TracedThread&) = delete;

  void start_timer() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGFPE;
    event.sigev_value.sival_ptr = &watched;
    event._sigev_un._tid = gettid();
    // The kernel looks at such a timer only on its own ticks, which come every 1 to 10 ms.
    const itimerspec period{{0, 500'000}, {0, 500'000}};
    clock_ = {};
    if (aside_ || syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer_) != 0) {
      timer_ = -1;
    } else {
      syscall(SYS_timer_settime, timer_, 0, &period, nullptr);
    }
  }

  /// Turns on the traps that the samplers want, unless the program has traps of its own.
  void set_traps(Control control) {
    if (must_stand_aside(control)) return;
    traps_ = 0;
    for (const int kind : {0, 1}) traps_ |= samplers_[kind].wants_traps() ? watched[kind] : 0;
    control.turn_off(mxcsr::all);
    control.sse &= ~(traps_ << mxcsr::mask_shift);
    flags_ = control.sse & mxcsr::all;
  }

  /// Turns the traps off until `set_traps`. False if they were not on, as in a signal handler.
  bool lift_traps(Control control) {
    if (must_stand_aside(control) || control.traps() != traps_) return false;
    control.turn_off(traps_);
    traps_ = 0;
    return true;
  }

  /// While it is set, ticks leave the thread alone.
  void hold_ticks(bool hold) { ticks_held_ = hold; }
  [[nodiscard]] bool ticks_held() const { return ticks_held_; }
  [[nodiscard]] bool is_aside() const { return aside_; }

  [[nodiscard]] bool counts_all() const {
    return samplers_[0].complete() && samplers_[1].complete();
  }

  /// Notes it if the program has turned the traps off.
  void check_traps(Control control) {
    if (must_stand_aside(control) || (control.traps() & traps_) == traps_) return;
    // After a rest, the program may just have restored a state that it saved during that rest.
    if (counts_all()) mark_program(Mark::masks_traps);
    for (Sampler& sampler : samplers_) sampler.interrupt();
  }

  /// From now on the thread's traps are the program's.
  void stand_aside(Control control, Mark why) {
    if (aside_) return;
    mark_program(why);
    control.turn_off(traps_ & ~control.x87_traps());
    traps_ = 0;
    aside_ = true;
    stop_timer();
  }

  void on_tick(ucontext_t& context) {
    if (ticks_held_) return;
    // In a cluster of events, the time that this signal took would look like a pause.
    constexpr double longest_tick = 30'000;
    if (const double ran = clock_.lap(); ran > longest_tick) pass(ran - trap_ns_);
    stumbled_ = false;
    check_traps(control_of(context));
    const bool wakes = traps_ != (watched[0] | watched[1]);
    for (Sampler& sampler : samplers_) sampler.tick();
    set_traps(control_of(context));
    if (wakes && measuring()) warm_up();
    const double spent = clock_.lap() + trap_ns_;
    if (wakes && measuring()) handler_ns_ += spent;
  }

  void on_step(ucontext_t& context) {
    if (walker_ != nullptr) walker_->pay_for_step(clock_.lap());
    if (++steps_ >= Sampler::longest_walk || walker_ == nullptr || !can_step(context)) {
      steps_ = Sampler::longest_walk;
      end_walk(context);
    }
  }

  /// False if the trap is the program's.
  bool on_trap(ucontext_t& context) {
    if (aside_) return false;
    const double ran = clock_.lap();
    const Control control = control_of(context);
    // If the trap was the program's after all, it comes again.
    if (must_stand_aside(control)) return true;
    end_walk(context);
    if (stumbled_) {
      // It starts as the least of three, and then no outlier moves it far.
      trap_ns_ = stumbles_ == 0  ? ran
                 : stumbles_ < 3 ? std::min(ran, trap_ns_)
                                 : trap_ns_ + std::clamp(ran - trap_ns_, -300.0, 300.0) / 2;
      ++stumbles_;
      cost_ += trap_ns_;
    } else {
      pass(ran - trap_ns_);
      cost_ = trap_ns_;
    }
    // Returning at once makes the instruction trap again, which shows what a trap alone takes.
    stumbled_ = stumbles_ < 3 || (!stumbled_ && measuring() && ++since_stumble_ % 4 == 0);
    if (!stumbled_) take_event(context, control);
    handler_ns_ += clock_.lap();
    return true;
  }

 private:
  static Sampler new_sampler(int kind) {
    return {shared_log->sampling, shared_log->orders.exact, kind == 0 ? subnormal_ns : 1,
            static_cast<std::uint64_t>(gettid())};
  }

  void stop_timer() {
    if (timer_ >= 0) syscall(SYS_timer_delete, timer_);
    timer_ = -1;
  }

  bool must_stand_aside(Control control) {
    if (!control.is_agents() || program_may_want_traps()) stand_aside(control, Mark::takes_traps);
    return aside_;
  }

  [[nodiscard]] bool measuring() const {
    return samplers_[0].measuring() || samplers_[1].measuring();
  }

  /// The first trap for a while takes microseconds longer, which would look like a pause.
  void warm_up() {
    this_thread = nullptr;
    allow_nested_trap();
    try_traps();
    try_traps();
    this_thread = this;
  }

  void pass(double ns) {
    for (Sampler& sampler : samplers_) sampler.pass(ns);
  }

  void take_event(ucontext_t& context, Control control) {
    const std::uint32_t traps = control.traps();
    const greg_t before = context.uc_mcontext.gregs[REG_RIP];
    const std::optional<Outcome> outcome = carry_out(context, workbench_);
    if (!outcome) {
      traps_ = traps;
      return stand_aside(control, Mark::unknown_instruction);
    }
    keep_flags(control, *outcome);
    const Event event = event_of(*outcome, traps, control.sse);
    const bool rare = event == Event::none ? (outcome->flags & traps & watched[1]) != 0
                                           : event >= Event::makes_nan;
    Sampler& sampler = samplers_[rare ? 1 : 0];
    // The unwinder must find the instruction that trapped.
    const greg_t after = std::exchange(context.uc_mcontext.gregs[REG_RIP], before);
    // A coroutine's stack may end in anything, which the unwinder would follow.
    const std::uintptr_t height =
        context.uc_mcontext.gregs[REG_RSP] - reinterpret_cast<std::uintptr_t>(stack_.ss_sp);
    Site* site = site_at(before, event, height < stack_.ss_size);
    context.uc_mcontext.gregs[REG_RIP] = after;
    if (site != nullptr && sampler.wants_traps()) {
      sampler.take(*site, cost_ + std::exchange(handler_ns_, 0));
      if (!sampler.complete())
        (rare ? shared_log->sampled_specials : shared_log->sampled_subnormals) = true;
      if (sampler.wants_walk(*site) && can_step(context)) {
        walked_ = site;
        walker_ = &sampler;
        steps_ = 1;
        context.uc_mcontext.gregs[REG_EFL] |= single_step;
      }
    }
    set_traps(control);
  }

  /// An exact subnormal result raises the underflow flag only if it traps, so that must be undone.
  void keep_flags(Control control, const Outcome& outcome) const {
    const std::uint32_t before_result = mxcsr::invalid | mxcsr::denormal | mxcsr::divide_by_zero;
    const bool cleared_since = (flags_ & ~control.sse) != 0;
    const bool was_clear = (flags_ & mxcsr::underflow) == 0 || cleared_since;
    if ((control.traps() & mxcsr::underflow) != 0 &&
        (outcome.flags & control.traps() & before_result) == 0 && was_clear) {
      control.sse &= ~mxcsr::underflow;
    }
    control.sse |= outcome.flags;
  }

  void end_walk(ucontext_t& context) {
    context.uc_mcontext.gregs[REG_EFL] &= ~single_step;
    if (walker_ == nullptr) return;
    walked_->steps += steps_;
    ++walked_->walks;
    walker_ = nullptr;
  }

  Workbench workbench_;
  stack_t stack_ = first_stack();
  int timer_ = -1;
  bool aside_ = false;
  volatile bool ticks_held_ = false;
  /// The traps that should be on, and the flags that were raised when they were set.
  std::uint32_t traps_ = 0;
  std::uint32_t flags_ = 0;

  ThreadClock clock_;
  /// From one handler's end to the next one's start, if nothing runs between them.
  double trap_ns_ = 0;
  /// What the handlers took since the last event, and what the traps of this one did.
  double handler_ns_ = 0;
  double cost_ = 0;
  /// A *stumble* is a return with nothing done, so that the instruction traps again at once. It
  /// measures `trap_ns_`. This says whether the last trap ended in one.
  bool stumbled_ = false;
  std::uint64_t stumbles_ = 0;
  std::uint64_t since_stumble_ = 0;

  /// While single-stepping from an event to the next.
  Site* walked_ = nullptr;
  Sampler* walker_ = nullptr;
  int steps_ = 0;
  std::array<Sampler, 2> samplers_;
};

void on_signal(int signal, siginfo_t* info, void* pointer) {
  auto& context = *static_cast<ucontext_t*>(pointer);
  greg_t* const registers = context.uc_mcontext.gregs;
  TracedThread* const thread = this_thread;
  const int error = errno;
  bool agents = true;
  if (signal == SIGFPE && info->si_code == SI_TIMER && info->si_value.sival_ptr == &watched) {
    if (thread != nullptr) thread->on_tick(context);
  } else if (signal == SIGTRAP && info->si_code > 0 && (registers[REG_EFL] & single_step) != 0) {
    agents = thread != nullptr;
    if (agents) thread->on_step(context);
  } else if (signal == SIGFPE && info->si_code > 0 && registers[REG_TRAPNO] == simd_exception) {
    if (thread != nullptr) {
      agents = thread->on_trap(context);
    } else {
      // `try_traps`, or a thread that the C library started for itself.
      agents = control_of(context).is_agents();
      if (agents) control_of(context).turn_off(mxcsr::all);
      if (agents && !trying_traps) mark_program(Mark::library_thread);
      if (!can_trap) can_trap = has_extended_state(context);
    }
  } else {
    agents = false;
    if (thread != nullptr && program_blocks(signal)) {
      thread->stand_aside(control_of(context), Mark::takes_traps);
    }
  }
  errno = error;
  if (!agents) pass_on(signal, info, context);
}

/// Multiplies a subnormal `count` times, and returns the time of each.
double multiply_subnormals(int count) {
  const std::uint32_t saved = __builtin_ia32_stmxcsr();
  ThreadClock clock;
  __builtin_ia32_ldmxcsr(default_mxcsr);
  clock.lap();
  for (int i = 0; i < count; ++i) {
    float x = 0x1p-140F;
    asm volatile("mulss %1, %0" : "+x"(x) : "x"(0.75F) : "memory");
  }
  const double time = clock.lap();
  __builtin_ia32_ldmxcsr(saved);
  return time / count;
}

}  // namespace

void start_trapping() {
  if (has_signals_of_its_own()) return mark_program(Mark::own_signals);
  if (has_traps_of_its_own()) return mark_program(Mark::takes_traps);
  const Orders& orders = shared_log->orders;
  watched = {orders.subnormals ? mxcsr::denormal | mxcsr::underflow : 0,
             (orders.nans ? mxcsr::invalid : 0) |
                 (orders.infinities ? mxcsr::overflow | mxcsr::divide_by_zero : 0)};
  subnormal_ns = std::min(multiply_subnormals(256), multiply_subnormals(256));
  take_signals(on_signal);
  try_traps();
  if (can_trap) return;
  mark_program(Mark::cannot_trap);
  return_signals();
}

void begin_thread_traps() {
  if (!can_trap) return;
  void* memory = mmap(nullptr, sizeof(TracedThread), PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || !begin_signal_stack()) return mark_program(Mark::cannot_trap);
  unblock_signals();
  this_thread = new (memory) TracedThread;
  const TrapsLifted sets_them_as_it_ends;
}

void end_thread_traps() {
  TracedThread* const thread = this_thread;
  if (thread == nullptr) return;
  thread->hold_ticks(true);
  with_own_control([&](Control control) {
    thread->check_traps(control);
    thread->lift_traps(control);
  });
  this_thread = nullptr;
  thread->~TracedThread();
  munmap(thread, sizeof(TracedThread));
  end_signal_stack();
}

void resume_after_fork() {
  if (this_thread != nullptr) this_thread->start_timer();
}

bool begin_handler_traps() {
  TracedThread* const thread = this_thread;
  if (thread == nullptr || thread->ticks_held()) return false;
  with_own_control([&](Control control) { thread->set_traps(control); });
  return !thread->is_aside();
}

void end_handler_traps(bool traced, ucontext_t& interrupted) {
  TracedThread* const thread = this_thread;
  const std::uint32_t flags = __builtin_ia32_stmxcsr();
  if (shared_log->orders.set_mode && (flags & (mxcsr::denormal | mxcsr::underflow)) != 0)
    mark_program(Mark::computes_in_handler);
  if (!traced || thread == nullptr) {
    if ((flags & (watched[0] | watched[1])) != 0) mark_program(Mark::untraced_handler);
    return;
  }
  thread->hold_ticks(true);
  with_own_control([&](Control control) { thread->check_traps(control); });
  // If the program had turned them off before the signal, the next tick is to notice that.
  const Control control = control_of(interrupted);
  if (control.traps() != 0 || !thread->counts_all()) thread->set_traps(control);
  if (thread->is_aside() && control.is_agents()) control.turn_off(mxcsr::all);
  thread->hold_ticks(false);
  if (!thread->is_aside()) allow_signals_in(interrupted);
}

TrapsLifted::TrapsLifted() {
  if (this_thread == nullptr || this_thread->ticks_held()) return;
  this_thread->hold_ticks(true);
  with_own_control([&](Control control) { were_on_ = this_thread->lift_traps(control); });
  this_thread->hold_ticks(were_on_);
}

TrapsLifted::~TrapsLifted() {
  if (!were_on_) return;
  with_own_control([&](Control control) { this_thread->set_traps(control); });
  this_thread->hold_ticks(false);
}

}  // namespace fpmath::trace
