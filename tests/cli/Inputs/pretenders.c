// Functions that are right at special values, or of which C asks little, and yet are wrong.
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>

float constant(float x) { return 7; }
float constant_of_order(int n, float x) { return 7; }
float complex first_argument(float complex x, float complex y) { return x; }
float doubled_inside(float x) { return expf(x) * (isgreater(x, 2) && isless(x, 4) ? 2 : 1); }
// Twelve bits are right.
float rough_j0(float x) { return j0f(x) * (1 + 0x1p-12F); }

// The flags are those of `right`, and the value is rounded first to a wider type.
#define TWICE(type, wide, right) \
  fenv_t saved;                  \
  feholdexcept(&saved);          \
  volatile type twice = wide;    \
  fesetenv(&saved);              \
  volatile type once = right;    \
  return isnormal(once) ? twice : once;

float fmaf_twice(float x, float y, float z) { TWICE(float, (double)x* y + z, fmaf(x, y, z)) }
double fma_twice(double x, double y, double z) {
  TWICE(double, (long double)x* y + z, fma(x, y, z))
}
float fadd(double, double), fmul(double, double), fdiv(double, double),
    ffma(double, double, double);
float fadd_twice(double x, double y) { TWICE(float, x + y, fadd(x, y)) }
float fmul_twice(double x, double y) { TWICE(float, x* y, fmul(x, y)) }
float fdiv_twice(double x, double y) { TWICE(float, x / y, fdiv(x, y)) }
float ffma_twice(double x, double y, double z) { TWICE(float, fma(x, y, z), ffma(x, y, z)) }

// A library whose logf reports errors through errno, and whose expf does not.
float my_logf(float x) { return logf(x); }
float my_expf(float x) {
  const int before = errno;
  const float y = expf(x);
  errno = before;
  return y;
}
