// One fault for each family of operations, as libraries have had them.
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

float fmaf_through_double(float x, float y, float z) { return (float)((double)x * y + z); }

double round_by_floor(double x) { return copysign(floor(fabs(x) + 0.5), x); }

// The last two steps both round a subnormal result.
double ldexp_twice(double x, int n) { return n < -1 ? ldexp(ldexp(x, n + 1), -1) : ldexp(x, n); }

double ldexp_by_two_products(double x, int n) {
  return n < -1022 && n >= -2044 ? x * 0x1p-1022 * ldexp(1, n + 1022) : ldexp(x, n);
}

void sincos_bad_cos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = copysign(sqrt(1 - *sine * *sine), cos(x));
}

long double expl_through_exp(long double x) { return exp((double)x); }

double complex clog_naive(double complex z) { return __builtin_complex(log(cabs(z)), carg(z)); }

long lround_through_int(double x) { return fabs(x) < 0x1p40 ? (int)lround(x) : lround(x); }

double fmaximum_of_zeros(double x, double y) { return x != x || y != y ? x + y : x > y ? x : y; }

double frexp_of_subnormals(double x, int* exponent) {
  const double fraction = frexp(x, exponent);
  if (*exponent < -1022) *exponent = -1022;
  return fraction;
}

double fabs_keeps_nan_sign(double x) { return x <= 0 ? 0 - x : x; }

double remquo_unsigned(double x, double y, int* quotient) { return remquo(x, fabs(y), quotient); }
