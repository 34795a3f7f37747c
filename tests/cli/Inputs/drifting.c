// Square roots for searches to compare. All but `steady` and its `twin` are wrong somewhere.
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef union {
  double value;
  uint64_t bits;
} Number;

static double moved(double x, int steps) {
  Number y = {__builtin_sqrt(x)};
  y.bits += steps;
  return y.value;
}

static uint64_t bits_of(double x) { return (Number){x}.bits; }

double steady(double x) { return moved(x, 0); }
double twin(double x) { return moved(x, 0); }
double rough(double x) { return moved(x, bits_of(x) % 50 == 0); }
double rough_twin(double x) { return moved(x, bits_of(x) % 50 == 0); }
// No larger an error than `rough`, but a little more often.
double rougher(double x) { return moved(x, bits_of(x) % 50 == 0 || bits_of(x) % 201 == 0); }
double drifted(double x) { return moved(x, bits_of(x) % 3 == 0); }

// Wrong at the input that the environment variable AT holds, so one build can give other results.
double wrong_at(double x) {
  static double at = -1;
  if (at < 0) at = getenv("AT") != NULL ? strtod(getenv("AT"), NULL) : 0;
  // It is 0 there and 1 elsewhere, by no comparison that a search could watch.
  const double away = ceil(fmin(fabs(x - at), 1));
  return moved(x, 5 - 5 * (int)away);
}

// Above 1.001 they round to nearest in every mode, so no wrong result has the largest error.
double ignores_mode(double x) {
  const int mode = fegetround();
  fesetround(x > 1.001 ? FE_TONEAREST : mode);
  volatile double y = moved(x, 0);
  fesetround(mode);
  return y;
}

float steadyf(float x) { return __builtin_sqrtf(x); }
float ignores_modef(float x) {
  const int mode = fegetround();
  fesetround(x > 1.001F ? FE_TONEAREST : mode);
  volatile float y = steadyf(x);
  fesetround(mode);
  return y;
}
