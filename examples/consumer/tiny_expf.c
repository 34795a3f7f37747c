#include <math.h>

// Taylor's series for |x| <= 1, and beyond that the square of e^(x/2).
static double wide_exp(double x) {
  if (x < -1 || x > 1) {
    const double root = wide_exp(x / 2);
    return root * root;
  }
  double sum = 1;
  for (int n = 12; n > 0; --n) sum = 1 + sum * x / n;
  return sum;
}

float tiny_expf(float x) {
  if (!isfinite(x)) return x == -INFINITY ? 0 : x + x;
  return (float)wide_exp(x);
}
