// Numbers modulo 1 in fixed point. Sums and whole multiples of them are exact.
#pragma once

#include <array>
#include <cstdint>

#include "fpmath/math/fp/host_device.h"

namespace fpmath::inline hard {

struct Fraction {
  static constexpr int limb_count = 6;
  static constexpr int bits = 64 * limb_count;

  /// The number times 2^`bits`, from the lowest limb.
  std::array<std::uint64_t, limb_count> limbs{};

  /// `*this + x * n`.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Fraction plus(const Fraction& x,
                                                           std::uint64_t n) const {
    __extension__ using Product = unsigned __int128;
    Fraction sum;
    Product carry = 0;
    for (int i = 0; i < limb_count; ++i) {
      carry = Product{x.limbs[i]} * n + limbs[i] + (carry >> 64);
      sum.limbs[i] = static_cast<std::uint64_t>(carry);
    }
    return sum;
  }

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Fraction operator-() const {
    Fraction negated;
    bool borrow = false;
    for (int i = 0; i < limb_count; ++i) {
      negated.limbs[i] = 0 - limbs[i] - (borrow ? 1 : 0);
      borrow = borrow || limbs[i] != 0;
    }
    return negated;
  }

  /// The representative in [-1/2, 1/2], with a relative error of at most 6 * 2^-53.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double to_double() const {
    const bool negative = limbs[limb_count - 1] >> 63 != 0;
    const Fraction size = negative ? -*this : *this;
    double sum = 0;
    for (const std::uint64_t limb : size.limbs) sum = (sum + static_cast<double>(limb)) * 0x1p-64;
    return negative ? -sum : sum;
  }
};

/// A polynomial whose values at the integers matter modulo 1 only.
struct WrappedPolynomial {
  static constexpr int degree = 7;

  /// From the constant one.
  std::array<Fraction, degree + 1> terms{};

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Fraction at(std::uint64_t i) const {
    Fraction sum = terms[degree];
    for (int k = degree - 1; k >= 0; --k) sum = terms[k].plus(sum, i);
    return sum;
  }

  /// Makes the first `count` terms those of P(origin + i), and leaves the others meaningless.
  FPMATH_HOST_DEVICE constexpr void advance(std::uint64_t origin, int count = degree) {
    for (int done = 0; done < count; ++done) {
      for (int k = degree - 1; k >= done; --k) terms[k] = terms[k].plus(terms[k + 1], origin);
    }
  }

  /// Makes this P(-i).
  constexpr void mirror() {
    for (int k = 1; k <= degree; k += 2) terms[k] = -terms[k];
  }
};

}  // namespace fpmath::inline hard
