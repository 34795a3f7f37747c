// The cubic that stands for a scan's polynomial on one tile, and the arithmetic that goes with it.
// All of it needs rounding to nearest.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/lane.h"
#include "fpmath/utils/hard/fraction.h"

namespace fpmath::inline hard::scanning {

/// a * b + c. A GPU rounds it once and a CPU twice; every error bound allows for twice.
template <typename T>
[[nodiscard]] FPMATH_LANE T multiply_add(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// Adding this to a double below 2^51 in size, or a float below 2^22, rounds it to an integer.
template <typename T>
inline constexpr T integer_shifter = sizeof(T) == sizeof(double) ? 0x1.8p52 : 0x1.8p23;

template <typename T>
[[nodiscard]] FPMATH_LANE T whole(T x) {
  return (x + integer_shifter<T>)-integer_shifter<T>;
}
[[nodiscard]] FPMATH_LANE double whole_product(double x, double y) {
  return multiply_add(x, y, integer_shifter<double>) - integer_shifter<double>;
}
/// `x` modulo 1, in [-1/2, 1/2], exactly.
template <typename T>
[[nodiscard]] FPMATH_LANE T centred(T x) {
  return x - whole(x);
}
[[nodiscard]] FPMATH_LANE double centred_product(double x, double y) {
  return multiply_add(x, y, -whole_product(x, y));
}

/// The first four terms of a polynomial about the middle of a tile, for whole |i| <= 2^31.
struct Cubic {
  static constexpr int slope_bits = 22;

  double value;
  /// A multiple of 2^-`slope_bits`, so that its product with i is exact; and the rest.
  double slope_high;
  double slope_low;
  double square;
  double cube;

  [[nodiscard]] static FPMATH_LANE Cubic about(WrappedPolynomial polynomial, std::uint64_t middle) {
    polynomial.advance(middle, 4);
    constexpr std::uint64_t low_bits = ~std::uint64_t{0} >> slope_bits;
    Fraction low = polynomial.terms[1];
    const std::uint64_t high = low.limbs[Fraction::limb_count - 1] & ~low_bits;
    low.limbs[Fraction::limb_count - 1] &= low_bits;
    return {polynomial.terms[0].to_double(),
            static_cast<double>(static_cast<std::int64_t>(high)) * 0x1p-64, low.to_double(),
            polynomial.terms[2].to_double(), polynomial.terms[3].to_double()};
  }

  /// Modulo 1, in [-1/2, 1/2].
  [[nodiscard]] FPMATH_LANE double at(double i) const {
    const double rest = multiply_add(i, multiply_add(i, cube, square), slope_low);
    return centred(multiply_add(i, rest, value + centred_product(slope_high, i)));
  }
  /// What `slope_low` and `square` would be if `i` were the middle.
  [[nodiscard]] FPMATH_LANE double slope_low_at(double i) const {
    return multiply_add(i, square + square_at(i), slope_low);
  }
  [[nodiscard]] FPMATH_LANE double square_at(double i) const {
    return multiply_add(i, 3 * cube, square);
  }

  /// True only if the cubic is further than `band` from an integer at `i`.
  [[nodiscard]] FPMATH_LANE bool excludes(double i, double band) const {
    return __builtin_fabs(at(i)) > band;
  }
};

}  // namespace fpmath::inline hard::scanning
