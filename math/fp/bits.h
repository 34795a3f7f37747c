#pragma once

#include <cstdint>

#include "fpmath/math/fp/format.h"
#include "fpmath/math/fp/host_device.h"

namespace fpmath {

/// 2^exponent, for exponents in [-1022, 1023].
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double power_of_two(int exponent) {
  return __builtin_bit_cast(double, static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// A view of a floating-point number's encoding. Nothing here depends on the rounding or
/// denormal mode, or raises a flag.
template <Format F>
class FPBits {
 public:
  using Traits = FormatTraits<F>;
  using Bits = typename Traits::Bits;

  /// Holds any encoding, and the sums that make one.
  using Word = std::conditional_t<(Traits::width > 64), UInt128, std::uint64_t>;

  static constexpr Bits sign_mask = layout_of(Traits::id).sign_mask();
  static constexpr Bits fraction_mask = (Bits{1} << Traits::fraction_width) - 1;
  static constexpr Bits quiet_mask = Bits{1} << (Traits::fraction_width - 1);
  /// The magnitude after the largest finite one: infinity, or that of a NaN in a format without.
  static constexpr Bits beyond_finite = layout_of(Traits::id).infinity();

  constexpr FPBits() = default;
  FPMATH_HOST_DEVICE constexpr explicit FPBits(F x) : bits_(__builtin_bit_cast(Bits, x)) {
    if constexpr (Traits::explicit_bit) bits_ = layout_of(Traits::id).from_memory(bits_);
  }

  /// The number whose encoding is the low bits of `bits`.
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits from_bits(Word bits) {
    FPBits result;
    result.bits_ = static_cast<Bits>(bits);
    return result;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits from_magnitude(Word magnitude,
                                                                          bool negative) {
    if constexpr (!Traits::has_infinity) {
      constexpr FormatLayout layout = layout_of(Traits::id);
      return from_bits(static_cast<Word>(layout.with_sign(magnitude, negative)));
    }
    return from_bits(negative ? magnitude | sign_mask : magnitude);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits zero(bool negative = false) {
    return from_magnitude(0, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits min_subnormal(bool negative = false) {
    return from_magnitude(1, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits max_subnormal(bool negative = false) {
    return from_magnitude(fraction_mask, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits min_normal(bool negative = false) {
    return from_magnitude(fraction_mask + 1, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits max_normal(bool negative = false) {
    return from_magnitude(beyond_finite - 1, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits inf(bool negative = false) {
    return from_magnitude(beyond_finite, negative);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits quiet_nan() {
    if constexpr (Traits::specials == Specials::none) return from_bits(~Word{0});
    return from_bits(Traits::has_infinity ? beyond_finite | quiet_mask : beyond_finite);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr FPBits signaling_nan() {
    return Traits::has_infinity ? from_bits(beyond_finite | (quiet_mask >> 1)) : quiet_nan();
  }

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr F value() const {
    if constexpr (Traits::explicit_bit) return {layout_of(Traits::id).to_memory(bits_)};
    return __builtin_bit_cast(F, bits_);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Bits bits() const { return bits_; }
  /// The encoding without its sign. It grows with the absolute value.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Bits magnitude() const {
    if constexpr (beyond_finite == sign_mask) {
      constexpr FormatLayout layout = layout_of(Traits::id);
      return static_cast<Bits>(layout.magnitude(bits_));
    }
    return bits_ & (sign_mask - 1);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr int biased_exponent() const {
    return static_cast<int>(magnitude() >> Traits::fraction_width);
  }
  /// A finite number's absolute value is significand() * 2^ulp_exponent().
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Bits significand() const {
    return (bits_ & fraction_mask) | (biased_exponent() == 0 ? 0 : fraction_mask + 1);
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr int ulp_exponent() const {
    return Traits::min_ulp_exponent + (biased_exponent() == 0 ? 0 : biased_exponent() - 1);
  }

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_negative() const { return bits_ >= sign_mask; }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_zero() const { return magnitude() == 0; }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_subnormal() const {
    return !is_zero() && magnitude() <= fraction_mask;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_finite() const {
    return magnitude() < beyond_finite;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_inf() const {
    return Traits::has_infinity && magnitude() == beyond_finite;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_nan() const {
    return Traits::has_infinity ? magnitude() > beyond_finite : !is_finite();
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_signaling_nan() const {
    return Traits::has_infinity && is_nan() && (bits_ & quiet_mask) == 0;
  }

  /// Whether the two are the same result: all NaNs are equal, and +0 and -0 differ.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool same_result(FPBits other) const {
    return bits_ == other.bits_ || (is_nan() && other.is_nan());
  }

  /// The number as a double. A NaN keeps its sign, its payload and whether it signals.
  /// A number that a double cannot hold is rounded to odd, and so stays finite and nonzero.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double to_double() const {
    if constexpr (Traits::id == FormatId::binary64) {
      return value();
    } else if constexpr (Traits::width > 64) {
      return __builtin_bit_cast(double, std::uint64_t{is_negative()} << 63 | narrowed_magnitude());
    } else {
      if (!is_finite()) {
        const std::uint64_t payload =
            (bits_ & fraction_mask) | (Traits::has_infinity ? 0 : quiet_mask);
        return __builtin_bit_cast(double, (std::uint64_t{is_negative() ? 0xfffU : 0x7ffU} << 52) |
                                              (payload << (52 - Traits::fraction_width)));
      }
      const double absolute = static_cast<int>(significand()) * power_of_two(ulp_exponent());
      return is_negative() ? -absolute : absolute;
    }
  }

 private:
  /// The magnitude of `to_double()`, for a format that is wider than binary64.
  [[nodiscard]] constexpr std::uint64_t narrowed_magnitude() const {
    constexpr std::uint64_t infinity = std::uint64_t{0x7ff} << 52;
    const auto to_odd = [](Bits bits, int shift) {
      const Bits kept = shift < 128 ? bits >> shift : 0;
      return static_cast<std::uint64_t>(kept) | (kept << (shift & 127) != bits ? 1 : 0);
    };
    constexpr int lost = Traits::fraction_width - 52;
    if (!is_finite()) return infinity | to_odd(bits_ & fraction_mask, lost);
    const int binade = ulp_exponent() + Traits::fraction_width;
    if (binade > 1023) return infinity - 1;
    if (binade < -1022) return to_odd(significand(), lost - 1022 - binade);
    return (static_cast<std::uint64_t>(binade + 1022) << 52) + to_odd(significand(), lost);
  }

  Bits bits_ = 0;
};

}  // namespace fpmath
