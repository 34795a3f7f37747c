// The traps of a process and of each of its threads.
#pragma once

#include <ucontext.h>

#include <array>
#include <optional>

namespace fpmath::trace {

/// Takes the signals, and tries a trap. If none comes, the program is marked and left alone.
void start_trapping();

/// Each acts on the calling thread, and does nothing unless the process can trap.
void begin_thread_traps();
void end_thread_traps();
/// In the child of a fork, which has no timer.
void resume_after_fork();

/// A signal handler of the program's starts with all traps off. This turns them on, unless it
/// returns false.
[[nodiscard]] bool begin_handler_traps();
/// As such a handler returns to `interrupted`. One that was not `traced` is judged by its flags.
void end_handler_traps(bool traced, ucontext_t& interrupted);

/// While it lives, the thread's floating-point state is as the program set it. What the program
/// does to that state meanwhile is respected afterwards.
class TrapsLifted {
 public:
  TrapsLifted();
  ~TrapsLifted();
  TrapsLifted(const TrapsLifted&) = delete;
  TrapsLifted& operator=(const TrapsLifted&) = delete;

 private:
  [[maybe_unused]] bool were_on_ = false;
};

/// While it lives, SIGFPE and SIGTRAP are really ignored or blocked if the program asked for that,
/// so that a program which it starts inherits them so.
class InheritedSignals {
 public:
  InheritedSignals();
  ~InheritedSignals();
  InheritedSignals(const InheritedSignals&) = delete;
  InheritedSignals& operator=(const InheritedSignals&) = delete;

 private:
  std::optional<TrapsLifted> lifted_;
  /// For each of the two signals.
  [[maybe_unused]] std::array<bool, 2> ignored_{};
  [[maybe_unused]] std::array<bool, 2> blocked_{};
};

}  // namespace fpmath::trace
