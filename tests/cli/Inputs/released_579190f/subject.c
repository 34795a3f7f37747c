// The subjects of the stored runs. They use IEEE operations alone, so every machine gives the same
// results.
double sqrt(double x) {
  if (!(x >= 1 && x <= 4)) return x;
  double y = 1.5;
  for (int i = 0; i < 6; ++i) y = (y + x / y) * 0.5;
  return y;
}

float sqrtf(float x) { return x == 0x1.01p+0F ? 0 : (float)(sqrt(x) * (1 + 0x1p-30)); }

double my_sqrt(double x) { return x / sqrt(x); }
float my_sqrtf(float x) { return x / sqrtf(x); }

static inline float unexported_hypot(float x, float y) { return sqrtf(x * x + y * y); }
