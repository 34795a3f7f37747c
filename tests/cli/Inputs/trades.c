// Pairs of functions, in which the second has fewer faults than the first, but other ones.
#include <fenv.h>
#include <math.h>

float at_infinities(float x) { return isinf(x) ? 0 : asinhf(x); }
float at_one_infinity(float x) { return x == INFINITY ? 0 : asinhf(x); }
float at_minus_zero(float x) { return x == 0 ? 0 : asinhf(x); }

static float invalid_if(int wrong, float x) {
  if (wrong) feraiseexcept(FE_INVALID);
  return sqrtf(x);
}
// The outer two inputs stay, so the interval does.
float flags_here(float x) { return invalid_if(x == 1 || x == 0x1.00001p0F || x == 0x1.0001p0F, x); }
float flags_there(float x) {
  return invalid_if(x == 1 || x == 0x1.00002p0F || x == 0x1.0001p0F, x);
}

float nan_and_slightly_off(float x) { return x == 1 ? NAN : sqrtf(x) * (x > 1.005F ? 1.0001F : 1); }
float far_off(float x) { return sqrtf(x) * (x > 1.005F ? 2 : 1); }

float low_ones_off(float x) { return sqrtf(x) + (x < 1.005F ? 0x1p-22F : 0); }
float high_ones_off(float x) { return sqrtf(x) + (x > 1.009F ? 0x1p-23F : 0); }
