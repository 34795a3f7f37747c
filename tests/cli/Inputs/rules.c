/* Subjects for tests/python/test_rules.py. Each says what is wrong with it, if anything is. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>

float junk(float x) { return 42; }
double wide_junk(double x) { return 42; }
float one(float x) { return 1; }
double wide_zero(double x) { return 0; }

/* Off by many ULPs, but by less than CUDA's absolute bound. */
float rough_j0(float x) { return j0(x) + 2e-6; }
float rough_yn(int n, float x) { return yn(n, x) + 2e-6; }
float junk_of_order(int n, float x) { return 42; }

/* C leaves these stored values open, and OpenCL does not. */
float frexp_stores(float x, int* exponent) {
  float fraction = frexpf(x, exponent);
  if (!isfinite(x)) *exponent = STORED;
  return fraction;
}
float lgamma_stores(float x, int* sign) {
  float y = lgammaf_r(x, sign);
  if (x <= 0 && x == floorf(x)) *sign = STORED;
  return y;
}
float remquo_stores(float x, float y, int* quotient) {
  float rest = remainderf(x, y);
  *quotient = isnan(rest) ? STORED : (int)fmod(((double)x - rest) / y, 128);
  return rest;
}
float rint_to_nearest(float x) { return roundevenf(x); }
float next_normal(float x, float y) { return copysignf(0x1p-126f, y); }

/* These drop the underflow flag of a result that is the smallest normal number. */
static float without_underflow(float y, int before) {
  if (fabsf(y) == 0x1p-126f && !before) feclearexcept(FE_UNDERFLOW);
  return y;
}
float quiet_ldexp(float x, int n) {
  int before = fetestexcept(FE_UNDERFLOW);
  volatile float y = ldexpf(x, n);
  return without_underflow(y, before);
}
float quiet_product(double x, double y) {
  int before = fetestexcept(FE_UNDERFLOW);
  volatile float product = fmul(x, y);
  return without_underflow(product, before);
}

float sum(float x, float y) { return x + y; }
float sum_without_minus_zero(float x, float y) { return x == -y ? 0 : x + y; }
float twice_positive_part(float x) { return x + fabsf(x); }
float zero(float x) { return 0; }
float sign_of_difference(float x, float y) { return copysignf(x, y - 1); }

float sine_of_degrees(float x) { return sin(x * M_PI / 180); }
double wide_sine_of_degrees(double x) { return sin(x * M_PI / 180); }
float one_that_underflows(float x) {
  feraiseexcept(FE_UNDERFLOW | FE_OVERFLOW);
  return 1;
}

/* Wrong at one exact case. */
double wrong_square(double x) {
  const double root = ROOT;
  return x == root * root ? nextafter(root, 2) : sqrt(x);
}
