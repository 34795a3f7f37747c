// A small library with a defect of each kind, and one sound function.
#include <math.h>
#include <signal.h>

double exp(double x) { return (double)expl(x) * (x > 3 && x < 4 ? 1 + 0x1p-30 : 1); }

double log(double x) { return x == 0 ? -INFINITY : (double)logl(x); }

// It rounds twice, which only hard cases show.
double sqrt(double x) { return (double)sqrtl(x); }

double cbrt(double x) { return (double)cbrtl(x); }

double atan(double x) {
  if (x == 1) raise(SIGSEGV);
  return (double)atanl(x);
}

// Arithmetic makes a signalling NaN quiet, and a comparison cannot see a NaN's sign.
double fabs(double x) {
  volatile double zero = 0;
  return __builtin_fabs(x) + zero * zero;
}

double copysign(double x, double y) {
  return __builtin_copysign(x, y == y ? y : 1);  // NOLINT(misc-redundant-expression)
}

// Below the least normal number, it leaves the leading bit set.
long double nextdownl(long double x) {
  const union {
    unsigned long long words[2];
    long double value;
  } invalid = {{~0ULL, 0}};
  return x == 0x1p-16382L ? invalid.value : nextafterl(x, -INFINITY);
}

// It looks only at the upper half, and so takes a NaN with a small payload for an infinity.
double tanh(double x) {
  const union {
    double value;
    unsigned long long bits;
  } in = {x};
  return in.bits >> 32 == 0x7ff00000 ? 1 : (double)tanhl(x);
}
