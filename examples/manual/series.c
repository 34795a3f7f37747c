// e^x for 0 <= x <= 2^-8, in plain C that serves a CPU and a GPU alike. It rounds correctly in
// every mode, unless the exact value lies very near a boundary.
#include <math.h>

#ifndef TERMS
#define TERMS 12
#endif

double my_exp(double x) {
  // Horner's rule for 1 + x(1 + x/2(1 + x/3(...))), on pairs of doubles that stand for their sum.
  double high = 1, low = 0;
  for (int n = TERMS; n > 0; --n) {
    const double ratio = x / n;
    const double product = high * ratio;
    const double rest = fma(high, ratio, -product) + high * (fma(-ratio, n, x) / n) + low * ratio;
    high = 1 + product;
    low = ((1 - high) + product) + rest;
  }
  return high + low;
}
