// Writes the control register without the C library's help.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <xmmintrin.h>

static void caught(int signal) { _exit(signal); }

int main(void) {
#ifdef MASKS
  _mm_setcsr(_MM_MASK_MASK);
#else
  signal(SIGFPE, caught);
  _mm_setcsr(_mm_getcsr() & ~_MM_MASK_UNDERFLOW);
#endif
  volatile float small = 1e-30F;
  printf("%a\n", small * 1e-10F);
  return 0;
}
