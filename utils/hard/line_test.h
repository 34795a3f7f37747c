// Whether a line comes near an integer on a run of inputs: the one source of the SIMD and GPU
// kernels. It needs rounding to nearest. docs/hard.md derives it.
#pragma once

#include <cstdint>

#include "fpmath/math/fp/lane.h"
#include "fpmath/utils/hard/fraction.h"

namespace fpmath::inline hard::line_test {

/// Adding this to a number below 2^51 in size rounds it to an integer.
inline constexpr double integer_shifter = 0x1.8p52;

[[nodiscard]] FPMATH_LANE double whole(double x) { return (x + integer_shifter) - integer_shifter; }
/// `x` modulo 1, in [-1/2, 1/2], exactly.
[[nodiscard]] FPMATH_LANE double centred(double x) { return x - whole(x); }
[[nodiscard]] FPMATH_LANE double distance(double x) { return __builtin_fabs(centred(x)); }

/// The first four terms of a polynomial about the middle of a tile, for whole |i| <= 2^31.
struct Cubic {
  static constexpr int slope_bits = 20;

  double value;
  /// A multiple of 2^-`slope_bits`, so that its product with i is exact; and the rest.
  double slope_high;
  double slope_low;
  double square;
  double cube;

  /// From a polynomial that has been advanced to the middle.
  [[nodiscard]] static FPMATH_LANE Cubic of(const WrappedPolynomial& polynomial) {
    constexpr std::uint64_t low_bits = ~std::uint64_t{0} >> slope_bits;
    Fraction low = polynomial.terms[1];
    const std::uint64_t high = low.limbs[Fraction::limb_count - 1] & ~low_bits;
    low.limbs[Fraction::limb_count - 1] &= low_bits;
    return {polynomial.terms[0].to_double(),
            static_cast<double>(static_cast<std::int64_t>(high)) * 0x1p-64, low.to_double(),
            polynomial.terms[2].to_double(), polynomial.terms[3].to_double()};
  }

  [[nodiscard]] FPMATH_LANE double at(double i) const {
    return (value + centred(slope_high * i)) + i * (slope_low + i * (square + i * cube));
  }
  [[nodiscard]] FPMATH_LANE double slope_at(double i) const {
    return slope_high + (slope_low + i * (2 * square + i * (3 * cube)));
  }
};

/// Runs of one length.
struct Level {
  /// A run has 2^`bits` inputs. If that is one, only `band` matters.
  int bits;
  /// The calls of `Basis::reduce`.
  int rounds;
  /// Half of the length.
  double half;
  /// At an input that must be found, the line is nearer than this to an integer, even after the
  /// rounding errors of `excludes`. At least 2^-48.
  double band;
  /// `band / half`, and its inverse.
  double aspect;
  double inverse_aspect;
};

/// offset + slope * j modulo 1, for j from -half to half.
struct Line {
  double offset;
  double slope;

  /// For the run that starts at `first`. It lies halfway between the tangent and the chord.
  [[nodiscard]] static FPMATH_LANE Line of(const Cubic& tile, const Level& level, double first) {
    const double middle = first + level.half;
    return {centred(tile.at(middle) + tile.square * (level.half * level.half / 2)),
            centred(tile.slope_at(middle))};
  }
};

/// Two short vectors (q * slope - p, q * aspect) with whole p and q. They only suggest multipliers
/// to `excludes`: no error in them can lose an input.
struct Basis {
  double ux, uy, vx, vy;

  [[nodiscard]] static FPMATH_LANE Basis of(const Line& line, const Level& level) {
    return {line.slope, level.aspect, 1, 0};
  }

  /// Two steps of Euclid's algorithm in Gauss's form, which stands still once it is done.
  FPMATH_LANE void reduce() {
    shorten(vx, vy, ux, uy);
    shorten(ux, uy, vx, vy);
  }

 private:
  static FPMATH_LANE void shorten(double& x, double& y, double by_x, double by_y) {
#ifdef __CUDA_ARCH__
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(fma(by_x, by_x, by_y * by_y)));
    const double times = integer_shifter - fma(fma(x, by_x, y * by_y), inverse, integer_shifter);
    x = fma(times, by_x, x);
    y = fma(times, by_y, y);
#else
    const double times = whole((x * by_x + y * by_y) / (by_x * by_x + by_y * by_y));
    x -= times * by_x;
    y -= times * by_y;
#endif
  }
};

/// True only if the line stays out of the band on the whole run. If offset + slope * j is within
/// the band of an integer, then q * offset is within |q * slope mod 1| * half + |q| * band of one,
/// for every whole q.
[[nodiscard]] FPMATH_LANE bool excludes(const Line& line, const Level& level, const Basis& basis) {
  const auto proves = [&](double y) __attribute__((always_inline)) {
    const double q = whole(y * level.inverse_aspect);
    return distance(q * line.offset) >
           distance(q * line.slope) * level.half + __builtin_fabs(q) * level.band;
  };
  const bool by_u = proves(basis.uy);
  const bool by_v = proves(basis.vy);
  return by_u || by_v;
}

/// True only if the cubic is out of the band at `i`, which is a run of one input.
[[nodiscard]] FPMATH_LANE bool excludes(const Cubic& tile, const Level& level, double i) {
  return distance(tile.at(i)) > level.band;
}

}  // namespace fpmath::inline hard::line_test
