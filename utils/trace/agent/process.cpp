// Follows a process from its start to its end, with its threads and its forks.
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <new>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/traps.h"

namespace fpmath::trace {

Log* shared_log = nullptr;

namespace {

pid_t own_process = 0;
pthread_key_t thread_end;

/// For good: new threads inherit the mode.
void set_mode() {
  if (shared_log == nullptr || !shared_log->orders.set_mode) return;
  alignas(ScopedMode) std::array<std::byte, sizeof(ScopedMode)> never_destroyed;
  new (never_destroyed.data()) ScopedMode(shared_log->orders.mode);
}

bool is_traced() {
  const Orders& orders = shared_log->orders;
  return orders.subnormals || orders.nans || orders.infinities;
}

/// fpmath reads these files afterwards, for code that writes the control register.
void mark_libraries() {
  if (shared_log == nullptr || !is_traced()) return;
  mark_program(Mark::loaded);
  dl_find_object agent;
  if (_dl_find_object(static_cast<void*>(&shared_log), &agent) != 0) return;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* agents_name) {
        if (library->dlpi_name[0] == 0 || library->dlpi_name == agents_name) return 0;
        if (Module* module = module_named(library->dlpi_name)) module->mark(Mark::loaded);
        return 0;
      },
      agent.dlfo_link_map->l_name);
}

void end_thread(void* = nullptr) {
  check_mode();
  end_thread_traps();
}

void begin_thread() {
  ++shared_log->threads;
  pthread_setspecific(thread_end, shared_log);
  begin_thread_traps();
}

void begin_fork() {
  own_process = getpid();
  ++shared_log->processes;
  ++shared_log->threads;
  resume_after_fork();
}

Log* map_log() {
  const char* path = std::getenv(log_variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  // The lock lasts as long as the mapping does, in this process or in a fork of it.
  void* memory = lseek(file, 0, SEEK_END) == sizeof(Log) && flock(file, LOCK_SH | LOCK_NB) == 0
                     ? mmap(nullptr, sizeof(Log), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, sizeof(Log), MADV_DONTDUMP);
  return static_cast<Log*>(memory);
}

/// Another library's constructor may start threads before this one's turn.
__attribute__((constructor)) void start() {
  if (own_process != 0 || environ == nullptr) return;
  own_process = getpid();
  const int error = errno;
  shared_log = map_log();
  if (shared_log != nullptr) {
    ++shared_log->processes;
    --shared_log->awaited;
    mark_libraries();
    pthread_key_create(&thread_end, end_thread);
    pthread_atfork(nullptr, nullptr, begin_fork);
    if (is_traced()) start_trapping();
    set_mode();
    begin_thread();
  }
  errno = error;
}

/// Other libraries' destructors come later, but they seldom compute.
__attribute__((destructor)) void finish() {
  mark_libraries();
  end_thread();
}

/// `create(routine, argument)` starts a thread, and returns 0 if it could.
template <typename Result>
int create_followed(Result (*routine)(void*), void* argument, const auto& create) {
  struct Start {
    Result (*routine)(void*);
    void* argument;
  };
  start();
  auto* held = shared_log != nullptr ? static_cast<Start*>(std::malloc(sizeof(Start))) : nullptr;
  const TrapsLifted lifted;
  if (held == nullptr) return create(routine, argument);
  *held = {routine, argument};
  const int failure = create(
      +[](void* pointer) {
        const Start own = *static_cast<Start*>(pointer);
        std::free(pointer);
        begin_thread();
        return own.routine(own.argument);
      },
      held);
  if (failure != 0) std::free(held);
  return failure;
}

using Main = int (*)(int, char**, char**);
Main program_main = nullptr;

/// A program linked with -ffast-math starts flushing after the agent's constructor.
int main_in_mode(int count, char** arguments, char** environment) {
  set_mode();
  return program_main(count, arguments, environment);
}

}  // namespace

void check_mode() {
  if (shared_log == nullptr) return;
  const Orders& orders = shared_log->orders;
  const Denormals mode = current_mode().denormals;
  if (orders.set_mode && mode != orders.mode) mark_program(Mark::sets_mode);
  if (!orders.set_mode && mode != Denormals::ieee) mark_program(Mark::flushes);
}

bool in_borrowed_memory() { return getpid() != own_process; }

}  // namespace fpmath::trace

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's name.
FPMATH_INTERPOSE int __libc_start_main(fpmath::trace::Main main, int count, char** arguments,
                                       void* init, void* fini, void* loader_fini, void* stack) {
  fpmath::trace::program_main = main;
  return FPMATH_NEXT(__libc_start_main)(fpmath::trace::main_in_mode, count, arguments, init, fini,
                                        loader_fini, stack);
}

FPMATH_INTERPOSE int pthread_create(pthread_t* thread, const pthread_attr_t* attr,
                                    void* (*routine)(void*), void* arg) noexcept {
  return fpmath::trace::create_followed(routine, arg, [&](auto first, void* argument) {
    return FPMATH_NEXT(pthread_create)(thread, attr, first, argument);
  });
}

FPMATH_INTERPOSE int thrd_create(thrd_t* thr, thrd_start_t func, void* arg) {
  return fpmath::trace::create_followed(func, arg, [&](auto first, void* argument) {
    return FPMATH_NEXT(thrd_create)(thr, first, argument);
  });
}

/// The C library's thread for timers blocks all signals, so it must not inherit the traps.
FPMATH_INTERPOSE int timer_create(clockid_t clock_id, sigevent* evp, timer_t* timerid) noexcept {
  if (evp != nullptr && evp->sigev_notify == SIGEV_THREAD && fpmath::trace::shared_log != nullptr)
    fpmath::trace::mark_program(fpmath::trace::Mark::library_thread);
  const fpmath::trace::TrapsLifted lifted;
  return FPMATH_NEXT(timer_create)(clock_id, evp, timerid);
}
