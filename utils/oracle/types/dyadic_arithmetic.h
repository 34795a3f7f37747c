// IEEE 754's operations on `Dyadic` numbers. The common ones are inline, so that a loop keeps
// its numbers in registers.
#pragma once

#include "fpmath/utils/oracle/types/dyadic.h"

namespace fpmath::inline oracle {

[[nodiscard]] constexpr std::uint64_t lower_limb(UInt128 x) {
  return static_cast<std::uint64_t>(x);
}
[[nodiscard]] constexpr std::uint64_t upper_limb(UInt128 x) { return lower_limb(x >> 64); }

/// The upper and the lower 128 bits.
[[nodiscard]] constexpr std::pair<UInt128, UInt128> full_product(UInt128 a, UInt128 b) {
  const UInt128 lowest = UInt128{lower_limb(a)} * lower_limb(b);
  const UInt128 one = UInt128{upper_limb(a)} * lower_limb(b) + upper_limb(lowest);
  const UInt128 other = UInt128{lower_limb(a)} * upper_limb(b) + lower_limb(one);
  return {UInt128{upper_limb(a)} * upper_limb(b) + upper_limb(one) + upper_limb(other),
          other << 64 | lower_limb(lowest)};
}

/// The operands have at most 254 bits. The sum's first 254 are right.
[[nodiscard]] constexpr Dyadic operator+(Dyadic large, Dyadic small) {
  if (is_smaller(large, small)) std::swap(large, small);
  const bool cancels = large.negative != small.negative;
  if (!is_finite(large)) return cancels && !is_finite(small) ? Dyadic::nan() : large;
  if (is_zero(small)) return with_sign(large, large.negative && !(cancels && is_zero(large)));

  small.shift_down(large.binade - small.binade);
  if (cancels) {
    // If `small` lost bits, it is below half of `large`, and so at most one bit cancels.
    const UInt128 lower = large.low - small.low;
    const UInt128 upper = large.high - small.high - UInt128{large.low < small.low};
    return Dyadic::of(large.negative && (upper | lower) != 0, upper, lower, large.binade - 255);
  }
  large.low += small.low;
  large.high += small.high + UInt128{large.low < small.low};
  const bool has_carried =
      large.high != small.high ? large.high < small.high : large.low < small.low;
  if (has_carried) {
    large.shift_down(1);
    large.high |= Dyadic::top_bit;
    ++large.binade;
  }
  return large;
}
[[nodiscard]] constexpr Dyadic operator-(const Dyadic& a, const Dyadic& b) { return a + -b; }
[[nodiscard]] constexpr Dyadic sum_to_odd(const Dyadic& a, const Dyadic& b) { return a + b; }

// In the rest, operands have at most 128 bits. A quotient or root has 127 that are right.

[[nodiscard]] constexpr Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  const bool negative = a.negative != b.negative;
  const bool has_zero = is_zero(a) || is_zero(b);
  if (!is_finite(a) || !is_finite(b)) {
    return has_zero || is_nan(a) || is_nan(b) ? Dyadic::nan()
                                              : with_sign(Dyadic::infinity(), negative);
  }
  if (has_zero) return with_sign({}, negative);
  const auto [upper, lower] = full_product(a.high, b.high);
  return Dyadic::of(negative, upper, lower, a.binade + b.binade - 254);
}
[[nodiscard]] Dyadic operator/(const Dyadic& a, const Dyadic& b);
[[nodiscard]] Dyadic square_root(const Dyadic& x);
[[nodiscard]] Dyadic modulo(const Dyadic& x, const Dyadic& modulus);

/// `x` may be a quotient too.
[[nodiscard]] constexpr Dyadic to_integer(Dyadic x, Rounding rounding) {
  if (x.binade >= 127 || is_zero(x)) return x;
  const bool is_nearest = rounding == Rounding::nearest;
  const bool is_outward = rounding == (x.negative ? Rounding::down : Rounding::up);
  const bool has_low = std::exchange(x.low, 0) != 0;
  if (x.binade < 0) {
    const bool is_over_half = x.binade == -1 && (x.high != Dyadic::top_bit || has_low);
    return Dyadic::of(x.negative, UInt128{is_nearest ? is_over_half : is_outward}, 0);
  }
  // The bias carries into the units if the number is to be rounded outward.
  const UInt128 fraction = ~UInt128{0} >> 1 >> x.binade;
  const bool is_odd = (x.high & (fraction + 1)) != 0;
  const UInt128 bias = is_nearest   ? fraction / 2 + UInt128{is_odd || has_low}
                       : is_outward ? fraction + UInt128{has_low}
                                    : 0;
  x.high = (x.high + bias) & ~fraction;
  x.binade += x.high == 0 ? 1 : 0;
  x.high |= Dyadic::top_bit;
  return x;
}

}  // namespace fpmath::inline oracle
