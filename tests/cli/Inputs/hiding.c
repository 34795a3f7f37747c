// Faults that the plain figures of an audit or a conformance run do not show.
#include <fenv.h>
#include <math.h>
#include <stddef.h>

// Wrong flags in a short band, in one twice as long, and nearly everywhere.
static double invalid_within(double x, double low, double high) {
  if (isgreater(x, low) && isless(x, high)) feraiseexcept(FE_INVALID);
  return exp(x);
}
double band(double x) { return invalid_within(x, 100, 101); }
double band_twin(double x) { return invalid_within(x, 100, 101); }
double longer_band(double x) { return invalid_within(x, 100, 102); }
double everywhere(double x) { return invalid_within(x, 1, 200); }

// Fewer wrong flags, but at another input.
float two_flags(float x) {
  if (x == 0x1.01p0F || x == 0x1.010002p0F) feraiseexcept(FE_INVALID);
  return sqrtf(x);
}
float moved_flag(float x) {
  if (x == 0x1.08p0F) feraiseexcept(FE_INVALID);
  return sqrtf(x);
}

// A NaN, an error of `large` at the next input, and one of 1 ULP at so many more.
static float masked(float x, float large, int small) {
  if (x == 0x1.01p0F) return NAN;
  if (x == 0x1.02p0F) return sqrtf(x) + large;
  return sqrtf(x) + (x > 0x1.04p0F && x <= 0x1.04p0F + 0x1p-23F * (float)small ? 0x1p-23F : 0);
}
float masked_old(float x) { return masked(x, 0x1p-16F, 2); }
float masked_far(float x) { return masked(x, 1000, 1); }
float masked_near(float x) { return masked(x, 0x1.02p-16F, 1); }
float masked_moved(float x) { return masked(x, 0x1.02p-16F, 0); }
float masked_mended(float x) { return masked(x, 0, 0); }

// Arrays of square roots. Those after the first are wrong in the elements that fill no block.
void whole(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i) y[i] = sqrtf(x[i]);
}
void nan_tail(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i) y[i] = i >= n / 8 * 8 && isnan(x[i]) ? 0 : sqrtf(x[i]);
}
void half_block(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i)
    y[i] = i >= n / 8 * 8 && i < n / 4 * 4 && isinf(x[i]) ? NAN : sqrtf(x[i]);
}
void overrun(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < (n + 7) / 8 * 8; ++i) y[i] = sqrtf(x[i]);
}

// One result is 1 ULP off, and in the second far off in an array of one.
void rough(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i) y[i] = sqrtf(x[i]) + (x[i] == 0x1.000004p0F ? 0x1p-23F : 0);
}
void wrong_alone(const float* x, float* y, size_t n) {
  rough(x, y, n);
  if (n == 1 && x[0] == 0x1.000004p0F) y[0] = 0;
}

// Wrong for one special value in one lane.
void third_lane(const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    const int all_alike = i % 4 == 3 && x[i] == x[i - 1];
    y[i] = all_alike && x[i] == INFINITY ? NAN : sqrtf(x[i]);
  }
}

float right(float x) { return sqrtf(x); }
float wrong_upward(float x) { return fegetround() == FE_UPWARD && x == 0 ? 1 : sqrtf(x); }
float keeps_snan(float x) { return isnan(x) ? x : sqrtf(x); }

// Gives 0 when rounding upward, and otherwise the results of `band_twin`.
double only_nearest(double x) { return fegetround() == FE_UPWARD ? 0 : exp(x); }
