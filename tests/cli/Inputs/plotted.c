/* Subjects for test_plot.py, which calls them too. */
#include <math.h>

/* 2^x, with a mistake in entry 19 of a table of 32. */
float by_table(float x) {
  const int k = (int)rintf(32 * x);
  const float entry = (float)exp2((k & 31) / 32.0) + ((k & 31) == 19 ? 0x3p-23F : 0);
  return (float)ldexp(entry * exp2(x - k / 32.0), k >> 5);
}

/* One result is 5 ULPs low. */
float one_low(float x) { return x == 2.25F ? 1.5F - 0x5p-23F : sqrtf(x); }

/* Errors of both signs, some of them large, for results of both signs. */
float rough(float x) {
  const int place = (int)(fabsf(x) * 0x1p23F) % 4099;
  return 1 / x * (place == 7 ? 1.5F : 1 + (float)(place % 5 - 1) * 0x1p-23F);
}
double rough64(double x) {
  const long long place = (long long)(fabs(x) * 0x1p52) % 4099;
  return 1 / x * (place == 7 ? 1.5 : 1 + (double)(place % 5 - 1) * 0x1p-52);
}

/* Wrong in one corner. */
float corner(float x, float y) { return x > 1.00005F && y < 2.00004F ? x * y + 0x1p-19F : x * y; }
