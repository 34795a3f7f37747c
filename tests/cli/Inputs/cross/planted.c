// Each function has one fault, at 1.0625 or at a special value.
#include <errno.h>
#include <fenv.h>
#include <math.h>

static const float place = 1.0625f;

float expf(float x) { return exp(x) + (x == place ? 0x1p-21 : 0); }

float logf(float x) {
  volatile float huge = 0x1p127f;
  if (x == place) huge *= huge;
  return log(x);
}

float sqrtf(float x) {
  const float root = sqrt(x);
  if (x < 0) errno = ERANGE;
  return root;
}

float cbrtf(float x) { return x == place ? *(volatile float*)0 : cbrt(x); }

float tanhf(float x) {
  for (volatile float y = x; y == place;) continue;
  return tanh(x);
}

float atanf(float x) {
  const float angle = atan(x);
  if (x == place) fesetround(FE_UPWARD);
  return angle;
}

float frexpf(float x, int* exponent) {
  if (x == place) exponent[1] = 0;
  return frexp(x, exponent);
}
