// Square roots, and a few others, with the types that people give them.
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define EACH(statement) \
  for (size_t i = 0; i < (size_t)n; ++i) statement

typedef float four __attribute__((vector_size(16)));
#ifdef __clang__
// Without AVX it would return eight lanes in two registers, which is not the platform's ABI.
typedef four eight;
#else
typedef float eight __attribute__((vector_size(32)));
#endif
typedef struct {
  four lanes;
} wrapped;

four on_four(four x) { return (four){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])}; }
four one_lane(four x) { return (four){sqrtf(x[0]), 0, 0, 0}; }
four mixes_lanes(four x) { return x[1] > 1e10F ? x : on_four(x); }
wrapped in_a_struct(wrapped x) { return (wrapped){on_four(x.lanes)}; }
eight on_eight(eight x) {
  for (unsigned i = 0; i < sizeof x / sizeof x[0]; ++i) x[i] = sqrtf(x[i]);
  return x;
}

double wide(double x) { return sqrt(x); }
float two(float x, float y) { return sqrtf(x) + y; }
void stores(float x, float* y) { *y = sqrtf(x); }
void no_length(const float* x, float* y) { *y = sqrtf(*x); }
void wide_arrays(const double* x, double* y, size_t n) { EACH(y[i] = sqrt(x[i])); }
float by_reference(const float* x) { return sqrtf(*x); }
__attribute__((unused)) static float unexported(float x) { return sqrtf(x); }
uint16_t encodings(uint16_t x) { return x & 0x7fff; }

void x_y_n(const float* x, float* y, size_t n) { EACH(y[i] = sqrtf(x[i])); }
void n_y_x(const int n, float* y, const float* x) { EACH(y[i] = sqrtf(x[i])); }
void y_x_without_const(float* y, float* x, long n) { EACH(y[i] = sqrtf(x[i])); }
int x_y_without_const(float x[], float y[], unsigned n) {
  EACH(y[i] = sqrtf(x[i]));
  return 0;
}
void in_place(float* x, size_t n) { EACH(x[i] = sqrtf(x[i])); }
void length_pointer(float* y, const float* x, const int* count) { n_y_x(*count, y, x); }
void strides(int n, const float* x, int s, float* y, int t) { EACH(y[i * t] = sqrtf(x[i * s])); }
void opaque(const void* x, void* y, size_t n) { x_y_n(x, y, n); }
void pairs(size_t n, const float* x, const float* y, float* z) { EACH(z[i] = fmodf(x[i], y[i])); }

void ignores_a_stride(int n, const float* x, int s, float* y, int t) { strides(n, x, 1, y, t); }
void swaps_strides(int n, const float* x, int s, float* y, int t) { strides(n, x, t, y, s); }
void fills_gaps(int n, const float* x, int s, float* y, int t) {
  EACH(y[i * t + t - 1] = y[i * t] = sqrtf(x[i * s]));
}
void spoils(float* x, float* y, size_t n) { EACH((y[i] = sqrtf(x[i]), x[i] = 0)); }
void spoils_const(const float* x, float* y, size_t n) { spoils((float*)x, y, n); }
void wrong_at_first(float* x, float* y, size_t n) {
  static int calls;
  EACH(y[i] = calls == 0 ? 0 : sqrtf(x[i]));
  ++calls;
}

void first_divisor(size_t n, const float* x, const float* y, float* z) {
  EACH(z[i] = fmodf(x[i], y[i & ~1]));
}
void powers(size_t n, const float* x, const float* y, float* z) { EACH(z[i] = powf(x[i], y[i])); }
void first_power(size_t n, const float* x, const float* y, float* z) {
  EACH(z[i] = powf(x[i], y[i & ~8]));
}
void first_factor(size_t n, const float* x, const float* y, const float* z, float* sum) {
  EACH(sum[i] = fmaf(x[i], y[0], z[i]));
}

void drops_tail(const float* x, float* y, size_t n) { x_y_n(x, y, n / 8 * 8); }
void overruns(const float* x, float* y, size_t n) { x_y_n(x, y, (n + 7) / 8 * 8); }
void overruns_in_place(float* x, size_t n) { in_place(x, n + (n % 16 == 15)); }
void rounds_down_its_start(const float* x, float* y, size_t n) {
  if ((uintptr_t)y % 16 != 0) y[-1] = 0;
  x_y_n(x, y, n);
}
