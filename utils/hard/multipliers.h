// Chooses the two multipliers of `parabola_test.h`, and carries them from one run to the next.
// They are only suggestions: no error here can lose an input.
//
// A good multiplier q is small, and brings q * slope near an integer. So it belongs to a short
// vector (q * slope - p, q) of a lattice, which Euclid's algorithm finds. From one run to the next
// the slope changes so little that a few steps make the last run's vectors short again.
#pragma once

#include "fpmath/utils/hard/cubic.h"

namespace fpmath::inline hard::scanning {

struct Multipliers {
  struct Vector {
    /// q * slope, less an integer.
    double miss;
    double q;
  };

  /// They are not short until `reduce` has been called often enough.
  [[nodiscard]] static FPMATH_LANE Multipliers of(double slope) { return {{slope, 1}, {1, 0}}; }

  FPMATH_LANE void add_to_slope(double change) {
    first.miss = multiply_add(first.q, change, first.miss);
    second.miss = multiply_add(second.q, change, second.miss);
  }

  /// Steps of Euclid's algorithm in Gauss's form, which stands still once it is done. A vector's
  /// squared length is weight * miss^2 + q^2. The shorter one ends up first.
  FPMATH_LANE void reduce(double weight) {
    shorten(second, first, weight);
    shorten(first, second, weight);
    shorten(second, first, weight);
    const bool swaps = product(second, second, weight) < product(first, first, weight);
    *this = {{swaps ? second.miss : first.miss, swaps ? second.q : first.q},
             {swaps ? first.miss : second.miss, swaps ? first.q : second.q}};
  }

  Vector first;
  Vector second;

 private:
  [[nodiscard]] static FPMATH_LANE double product(const Vector& a, const Vector& b, double weight) {
    return multiply_add(a.miss, b.miss * weight, a.q * b.q);
  }

  static FPMATH_LANE void shorten(Vector& vector, const Vector& by, double weight) {
#ifdef __CUDA_ARCH__
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(product(by, by, weight)));
    const double times = whole_product(product(vector, by, weight), inverse);
#else
    const double times = whole(product(vector, by, weight) / product(by, by, weight));
#endif
    vector = {multiply_add(-times, by.miss, vector.miss), multiply_add(-times, by.q, vector.q)};
  }
};

}  // namespace fpmath::inline hard::scanning
