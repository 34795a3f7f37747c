// For docs/internals/pairs-and-integers.md and docs/hard.md: functions whose results are pairs and
// integers.
#include <math.h>
#include <stdint.h>

typedef struct {
  double hi, lo;
} Pair;

/// 1 + x / n * a, for a positive x / n * a.
static Pair step(Pair a, double x, int n) {
  const double q = x / n, q_lo = fma(-q, n, x) / n;
  const double p = q * a.hi, p_lo = fma(q, a.hi, -p) + (q * a.lo + q_lo * a.hi);
  const double hi = 1 + p, p_part = hi - 1;
  return (Pair){hi, ((1 - (hi - p_part)) + (p - p_part)) + p_lo};
}

/// e^x near 1, as hi + lo.
Pair exp_inner(double x) {
  Pair sum = {1, 0};
  for (int n = 29; n > 0; --n) sum = step(sum, x, n);
  return sum;
}

double exp_whole(double x) {
  const Pair sum = exp_inner(x);
  return sum.hi + sum.lo;
}

/// About 32768 sin(pi a / 32768).
int16_t sin_q15(int16_t a) {
  const int32_t x = a > 16384 ? 32768 - a : a < -16384 ? -32768 - a : a, z = x * x >> 14;
  const int32_t y = x * (51472 - (z * (21024 - (z * 2320 >> 14)) >> 14)) >> 14;
  return y > 32767 ? 32767 : y < -32768 ? -32768 : y;
}

/// It rounds twice.
float to_float(uint64_t n) {
  volatile double wide = n;
  return wide;
}
