// Faulty functions that call no library, so that their results are the same on every x86-64.
double fma(double x, double y, double z) { return x * y + z; }
long double expl(long double x) { return 1 + x * (1 + x / 2); }
double cabs(double _Complex z) {
  return __builtin_sqrt(__real__ z * __real__ z + __imag__ z * __imag__ z);
}
