// A sound subject, each call of which takes 40 ms of a processor.
#include <time.h>

float fabsf(float x) {
  for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 25;) {
  }
  return __builtin_fabsf(x);
}
