// A floating-point number of 256 bits in plain integers. It holds every number of every format, and
// every product of two, so it is the cheap value that serves all formats.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "fpmath/utils/oracle/types/reference.h"
#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline oracle {

/// A number is ±significand * 2^(binade - 255), where the significand's highest bit is set.
///
/// A result that does not fit is cut, and gets a low bit set. It then lies between the same two
/// numbers of fewer bits as the exact result does, so it rounds to any format as that would.
struct Dyadic {
  /// With these binades, magnitudes are in the order of (binade, high, low).
  static constexpr int binade_of_zero = -(1 << 30);
  /// `high` is 0 for an infinity, and begins with the fraction field of a NaN.
  static constexpr int binade_of_specials = 1 << 30;
  static constexpr int binade_of_unknown = binade_of_specials + 1;
  /// No regular number is further out. Each format's range is far narrower.
  static constexpr int most_binade = 1 << 28;
  static constexpr UInt128 top_bit = UInt128{1} << 127;

  UInt128 high = 0;
  UInt128 low = 0;
  int binade = binade_of_zero;
  bool negative = false;

  constexpr Dyadic() = default;
  template <Format F>
  constexpr explicit Dyadic(FPBits<F> x) : negative(x.is_negative()) {
    using Traits = FormatTraits<F>;
    if (x.is_finite() && x.biased_exponent() != 0) [[likely]] {
      high = UInt128{x.significand()} << (128 - Traits::precision);
      binade = x.ulp_exponent() + Traits::fraction_width;
      return;
    }
    if (x.is_finite()) {
      *this = of(negative, x.significand(), x.ulp_exponent());
      return;
    }
    binade = binade_of_specials;
    high = Traits::has_infinity ? UInt128{x.bits()} << (128 - Traits::fraction_width) : top_bit;
  }
  constexpr Dyadic(double x) : Dyadic(FPBits(x)) {}
  /// `x` has at most 256 bits. Beyond `most_binade` it gives another number that far out.
  explicit Dyadic(const Real& x);

  /// An element of an array. A normal x87 number lies in memory nearly as it does here.
  template <Format F>
  [[nodiscard]] static constexpr Dyadic of(const F& element) {
    if constexpr (FormatTraits<F>::explicit_bit) {
      const auto bits = std::bit_cast<UInt128>(element);
      const int field = static_cast<int>(bits >> 64) & 0x7fff;
      if (field != 0 && field != 0x7fff && (bits >> 63 & 1) != 0) [[likely]] {
        Dyadic x;
        x.high = bits << 64;
        x.binade = field - FormatTraits<F>::emax;
        x.negative = (bits >> 79 & 1) != 0;
        return x;
      }
    }
    return Dyadic(FPBits<F>(element));
  }
  /// ±(upper * 2^128 + lower) * 2^exponent.
  [[nodiscard]] static constexpr Dyadic of(bool negative, UInt128 upper, UInt128 lower,
                                           int exponent) {
    if (upper == 0) return of(negative, lower, exponent);
    const int zeros = leading_zeros(upper);
    Dyadic x;
    x.high = upper << zeros | lower >> 1 >> (127 - zeros);
    x.low = lower << zeros;
    x.binade = exponent + 255 - zeros;
    x.negative = negative;
    return x;
  }
  /// ±whole * 2^exponent.
  [[nodiscard]] static constexpr Dyadic of(bool negative, UInt128 whole, int exponent) {
    Dyadic x;
    x.negative = negative;
    if (whole == 0) return x;
    const int zeros = leading_zeros(whole);
    x.high = whole << zeros;
    x.binade = exponent + 127 - zeros;
    return x;
  }
  [[nodiscard]] static constexpr Dyadic nan() { return __builtin_nan(""); }
  [[nodiscard]] static constexpr Dyadic infinity() { return __builtin_inf(); }
  /// Stands for a value that only MPFR can give.
  [[nodiscard]] static constexpr Dyadic unknown() {
    Dyadic x;
    x.binade = binade_of_unknown;
    return x;
  }

  [[nodiscard]] constexpr bool is_known() const { return binade != binade_of_unknown; }
  /// Moves the significand down by any number of places, and leaves the binade as it is.
  constexpr void shift_down(int places) {
    UInt128 lost = 0;
    if (places >= 128) {
      lost = std::exchange(low, std::exchange(high, 0));
      places -= 128;
    }
    if (places >= 128) {
      lost |= std::exchange(low, 0);
    } else if (places > 0) {
      lost |= low << (128 - places);
      low = low >> places | high << (128 - places);
      high >>= places;
    }
    low |= lost != 0 ? 1 : 0;
  }

 private:
  [[nodiscard]] static constexpr int leading_zeros(UInt128 x) {
    const auto upper = static_cast<std::uint64_t>(x >> 64);
    return upper != 0 ? std::countl_zero(upper)
                      : 64 + std::countl_zero(static_cast<std::uint64_t>(x));
  }
};

// These follow IEEE 754, to nearest. short_double.h has them for doubles, with comments.

[[nodiscard]] constexpr bool is_negative(const Dyadic& x) { return x.negative; }
[[nodiscard]] constexpr bool is_zero(const Dyadic& x) { return x.binade == Dyadic::binade_of_zero; }
[[nodiscard]] constexpr bool is_finite(const Dyadic& x) {
  return x.binade < Dyadic::binade_of_specials;
}
[[nodiscard]] constexpr bool is_infinite(const Dyadic& x) { return !is_finite(x) && x.high == 0; }
[[nodiscard]] constexpr bool is_nan(const Dyadic& x) { return !is_finite(x) && x.high != 0; }
[[nodiscard]] constexpr bool is_signaling(const Dyadic& x) {
  return is_nan(x) && x.high < Dyadic::top_bit;
}
[[nodiscard]] constexpr int binade_of(const Dyadic& x) { return x.binade; }
[[nodiscard]] constexpr Dyadic payload_of(const Dyadic& x, int precision) {
  return Dyadic::of(false, x.high << 1 >> (130 - precision), 0);
}

[[nodiscard]] constexpr Dyadic with_sign(Dyadic x, bool negative) {
  x.negative = negative;
  return x;
}
[[nodiscard]] constexpr Dyadic operator-(const Dyadic& x) { return with_sign(x, !x.negative); }
[[nodiscard]] constexpr Dyadic scaled(Dyadic x, int exponent) {
  if (is_finite(x) && !is_zero(x)) x.binade += exponent;
  return x;
}

[[nodiscard]] constexpr bool is_smaller(const Dyadic& a, const Dyadic& b) {
  if (a.binade != b.binade) return a.binade < b.binade;
  return a.high != b.high ? a.high < b.high : a.low < b.low;
}
[[nodiscard]] constexpr bool operator==(const Dyadic& a, const Dyadic& b) {
  return a.binade == b.binade && a.high == b.high && a.low == b.low && !is_nan(a) &&
         (a.negative == b.negative || is_zero(a));
}
[[nodiscard]] constexpr bool operator<(const Dyadic& a, const Dyadic& b) {
  if (is_nan(a) || is_nan(b) || (is_zero(a) && is_zero(b))) return false;
  if (a.negative != b.negative) return a.negative;
  return a.negative ? is_smaller(b, a) : is_smaller(a, b);
}
[[nodiscard]] constexpr bool operator<=(const Dyadic& a, const Dyadic& b) {
  return a < b || a == b;
}

/// `x` is whole and below 2^127 in size.
[[nodiscard]] constexpr Int128 integer_of(const Dyadic& x) {
  const auto size = static_cast<Int128>(is_zero(x) ? 0 : x.high >> (127 - x.binade));
  return x.negative ? -size : size;
}

/// A value that `is_known`, seen from a format.
template <Format F>
[[nodiscard]] constexpr Reference<F> reference_of(Dyadic value) {
  using Traits = FormatTraits<F>;
  using Kind = typename Reference<F>::Kind;
  Reference<F> exact{.negative = value.negative};
  if (!is_finite(value)) exact.kind = is_nan(value) ? Kind::nan : Kind::infinite;
  if (!is_finite(value) || is_zero(value)) return exact;
  if (value.binade >= Traits::emin) {
    exact.exponent = value.binade - Traits::fraction_width;
  } else {
    value.shift_down(Traits::emin - value.binade);
  }
  // The first bits count half ULPs. Read as a signed number, the next 64 are the offset from the
  // nearest of those.
  constexpr int whole_bits = Traits::precision + 1;
  const UInt128 rest = value.high << whole_bits | value.low >> (128 - whole_bits);
  const bool has_more = (rest << 64 | value.low << whole_bits) != 0;
  const std::uint64_t fraction = static_cast<std::uint64_t>(rest >> 64) | (has_more ? 1 : 0);
  exact.halves = static_cast<typename Reference<F>::Halves>((value.high >> (128 - whole_bits)) +
                                                            (fraction >> 63));
  exact.offset = static_cast<double>(static_cast<std::int64_t>(fraction)) * 0x1p-65;
  return exact;
}

/// The most calls whose values are computed at a time. They stay in the first-level cache.
inline constexpr std::size_t values_at_once = 128;

/// Sets `count` values to the elements of an array of a format or an integer type.
void unpack(Type type, const void* array, std::size_t count, Dyadic* values);

}  // namespace fpmath::inline oracle
