// habits HABIT: does something that a trace must neither disturb nor overlook.
#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <xmmintrin.h>

static volatile float small = 1e-30F, made;

static void work(void) {
  for (int i = 0; i < 100; ++i) made = small * 1e-10F;
}
// Long enough for several of the kernel's ticks.
static void long_work(void) {
  for (volatile int i = 0; i < 30000000; ++i) continue;
  work();
}
static void* in_thread(void* unused) { return work(), unused; }
static void on_signal(int signal) { work(); }

// The stack is the last 2 KB. All before it must stay as it is.
static char memory[1 << 16];
static const stack_t tiny = {.ss_sp = memory + sizeof memory - 2048, .ss_size = 2048};
static void print_damage(void) {
  int damaged = 0;
  for (size_t i = 0; i < sizeof memory - tiny.ss_size; ++i) damaged += memory[i] != 0;
  printf("%d bytes damaged\n", damaged);
}

static void print_signals(void) {
  struct sigaction action;
  sigset_t mask;
  sigaction(SIGFPE, NULL, &action);
  sigprocmask(SIG_BLOCK, NULL, &mask);
  printf("ignored %d, blocked %d\n", action.sa_handler == SIG_IGN, sigismember(&mask, SIGFPE));
  if (action.sa_handler == SIG_IGN) raise(SIGFPE);
}

int main(int count, char** arguments) {
#define HABIT(word) if (strcmp(arguments[1], word) == 0)
  char* const again[] = {arguments[0], "inherits", NULL};
  const long all = -1;
  const long default_action[4] = {0};
  sigset_t mask;
  sigfillset(&mask);
  pid_t child;
  pthread_t thread;

  HABIT("coroutine") {
    static ucontext_t home, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = tiny;
    coroutine.uc_link = &home;
    makecontext(&coroutine, long_work, 0);
    swapcontext(&home, &coroutine);
    print_damage();
  }
  HABIT("tiny_signal_stack") {
    stack_t old;
    sigaltstack(&tiny, &old);
    printf("had none %d\n", old.ss_flags == SS_DISABLE);
    long_work();
    sigaltstack(NULL, &old);
    printf("has its own %d\n", old.ss_sp == tiny.ss_sp);
    print_damage();
  }

  HABIT("inherits") print_signals(), work();
  HABIT("ignores_exec") signal(SIGFPE, SIG_IGN), execv(again[0], again);
  HABIT("blocks_exec") sigprocmask(SIG_BLOCK, &mask, NULL), execv(again[0], again);
  HABIT("ignores_failed_exec") signal(SIGFPE, SIG_IGN), execv("./absent", again), long_work();
  HABIT("ignores_system") signal(SIGFPE, SIG_IGN), system("./habits inherits");
  HABIT("ignores_vfork") {
    signal(SIGFPE, SIG_IGN);
    if (vfork() == 0) _exit(execv(again[0], again));
    wait(NULL);
  }
  HABIT("ignores_in_threads") {
    signal(SIGFPE, SIG_IGN);
    pthread_create(&thread, NULL, in_thread, NULL);
    posix_spawn(&child, again[0], NULL, NULL, again, environ);
    wait(NULL);
    pthread_join(thread, NULL);
  }

  HABIT("syscall_mask") syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, 8), long_work();
  HABIT("syscall_action") syscall(SYS_rt_sigaction, SIGFPE, default_action, NULL, 8), long_work();
#ifdef RAW
  register long size asm("r10") = 8;
  long number = SYS_rt_sigaction;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(SIGFPE), "S"(default_action), "d"(0), "r"(size)
               : "rcx", "r11", "memory");
  long_work();
#endif

  HABIT("default_environment") {
    fenv_t saved;
    fegetenv(&saved), fesetenv(FE_DFL_ENV), work(), fesetenv(&saved);
  }
  HABIT("handler") signal(SIGUSR1, on_signal), raise(SIGUSR1);
#ifdef CONTROL
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(CONTROL), work(), _mm_setcsr(saved);
#endif
  unsigned bits;
  memcpy(&bits, (const float*)&made, sizeof bits);
  printf("%u\n", bits);
  return 0;
}
