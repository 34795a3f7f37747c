// The floating-point formats: one table of layouts, and the types that store their numbers.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace fpmath {

__extension__ using UInt128 = unsigned __int128;
__extension__ using Int128 = __int128;

/// Names a format at run time.
enum class FormatId {
  binary16,
  bfloat16,
  binary32,
  binary64,
  x87,
  binary128,
  e4m3,
  e5m2,
  e4m3fnuz,
  e5m2fnuz,
  e2m1,
};

inline constexpr std::array all_formats{FormatId::binary16, FormatId::bfloat16, FormatId::binary32,
                                        FormatId::binary64, FormatId::x87,      FormatId::binary128,
                                        FormatId::e4m3,     FormatId::e5m2,     FormatId::e4m3fnuz,
                                        FormatId::e5m2fnuz, FormatId::e2m1};

/// Which encodings of a format are not finite numbers.
enum class Specials : std::uint8_t {
  /// The top exponent holds the infinities and the NaNs.
  ieee,
  /// The largest magnitude is a NaN, which an overflow gives too.
  top_nan,
  /// The one NaN takes the place of -0, and an overflow gives it. The bias is one more than IEEE's.
  nan_for_minus_zero,
  /// An overflow gives the largest number. A byte with bits set beyond the format's width is no
  /// encoding, and so counts as a NaN.
  none,
};

/// A binary format. Normal numbers lie in [2^emin, 2^(emax+1)).
///
/// An *encoding* is the sign, the exponent and the fraction, so that consecutive numbers have
/// consecutive encodings. It is what memory holds, less an explicit leading bit.
struct FormatLayout {
  std::string_view name;
  std::array<std::string_view, 2> aliases;
  /// What a C function's name ends in.
  std::string_view suffix;
  /// In memory, without padding.
  int width;
  int precision;
  bool explicit_bit = false;
  Specials specials = Specials::ieee;
  /// These follow from the rest.
  bool has_infinity = true;
  int emin = 0;
  int emax = 0;

  [[nodiscard]] constexpr int encoding_width() const { return explicit_bit ? width - 1 : width; }
  [[nodiscard]] constexpr int fraction_width() const { return precision - 1; }
  [[nodiscard]] constexpr UInt128 sign_mask() const { return UInt128{1} << (encoding_width() - 1); }
  [[nodiscard]] constexpr UInt128 min_normal() const { return UInt128{1} << fraction_width(); }
  /// The magnitude after the largest finite one.
  [[nodiscard]] constexpr UInt128 infinity() const {
    return sign_mask() - (has_infinity ? min_normal() : specials == Specials::top_nan ? 1 : 0);
  }
  [[nodiscard]] constexpr bool has_minus_zero() const {
    return specials != Specials::nan_for_minus_zero;
  }
  /// The encoding without its sign. That of a NaN is `infinity()` or more.
  [[nodiscard]] constexpr UInt128 magnitude(UInt128 encoding) const {
    const bool is_stray_nan =
        encoding > last_encoding() || (encoding == sign_mask() && !has_minus_zero());
    return is_stray_nan ? infinity() : encoding & (sign_mask() - 1);
  }
  /// The encoding of a magnitude with a sign, or of what the format has in its place.
  [[nodiscard]] constexpr UInt128 with_sign(UInt128 magnitude, bool negative) const {
    if (specials == Specials::none && magnitude == infinity()) --magnitude;
    return negative && (magnitude != 0 || has_minus_zero()) ? magnitude | sign_mask() : magnitude;
  }
  [[nodiscard]] constexpr UInt128 last_encoding() const { return 2 * sign_mask() - 1; }
  /// The sign and exponent fields of an encoding.
  [[nodiscard]] constexpr std::uint32_t binade(UInt128 encoding) const {
    return static_cast<std::uint32_t>(encoding >> fraction_width());
  }

  /// The bits in memory of an encoding.
  [[nodiscard]] constexpr UInt128 to_memory(UInt128 encoding) const {
    if (!explicit_bit) return encoding;
    const UInt128 fraction = encoding & (min_normal() - 1);
    const bool normal = (encoding & infinity()) != 0;
    return (encoding - fraction) << 1 | (normal ? min_normal() : 0) | fraction;
  }
  /// Ignores padding. An explicit bit that contradicts the exponent is read as the x87 unit reads
  /// it: a pseudo-denormal is the number that it stands for, and the rest are NaNs.
  [[nodiscard]] constexpr UInt128 from_memory(UInt128 bits) const {
    if (!explicit_bit) return bits;
    const UInt128 encoding =
        (bits >> 1 & (last_encoding() ^ (min_normal() - 1))) | (bits & (min_normal() - 1));
    const UInt128 leading = bits & min_normal();
    if ((encoding & infinity()) == 0) return encoding | leading;
    return leading != 0 ? encoding : encoding | infinity() | min_normal() >> 1;
  }
};

namespace format_detail {

constexpr FormatLayout table(FormatId id) {
  switch (id) {
    case FormatId::binary16: return {"binary16", {"f16", "half"}, "f16", 16, 11};
    case FormatId::bfloat16: return {"bfloat16", {"bf16", "bfloat"}, "bf16", 16, 8};
    case FormatId::binary32: return {"binary32", {"f32", "float"}, "f", 32, 24};
    case FormatId::binary64: return {"binary64", {"f64", "double"}, "", 64, 53};
    case FormatId::x87: return {"x87", {"f80", "extended"}, "l", 80, 64, true};
    case FormatId::binary128: return {"binary128", {"f128", "quad"}, "f128", 128, 113};
    case FormatId::e4m3: return {"e4m3", {"fp8e4m3"}, "_e4m3", 8, 4, false, Specials::top_nan};
    case FormatId::e5m2: return {"e5m2", {"fp8e5m2"}, "_e5m2", 8, 3};
    case FormatId::e4m3fnuz:
      return {"e4m3fnuz", {"fp8e4m3fnuz"}, "_e4m3fnuz", 8, 4, false, Specials::nan_for_minus_zero};
    case FormatId::e5m2fnuz:
      return {"e5m2fnuz", {"fp8e5m2fnuz"}, "_e5m2fnuz", 8, 3, false, Specials::nan_for_minus_zero};
    case FormatId::e2m1: return {"e2m1", {"fp4e2m1", "fp4"}, "_e2m1", 4, 2, false, Specials::none};
  }
  __builtin_unreachable();
}

}  // namespace format_detail

[[nodiscard]] constexpr FormatLayout layout_of(FormatId id) {
  FormatLayout layout = format_detail::table(id);
  const int exponents = 1 << (layout.encoding_width() - layout.precision);
  layout.has_infinity = layout.specials == Specials::ieee;
  layout.emin = (layout.has_minus_zero() ? 2 : 1) - exponents / 2;
  layout.emax = layout.emin + exponents - (layout.has_infinity ? 3 : 2);
  return layout;
}

// Storage for the formats that not every compiler has. There is no arithmetic: `FPBits` converts.
struct Float16 {
  std::uint16_t encoding;
};
struct BFloat16 {
  std::uint16_t encoding;
};
struct Float80 {
  UInt128 bits;
};
struct Float128 {
  UInt128 encoding;
};
struct Float8E4M3 {
  std::uint8_t encoding;
};
struct Float8E5M2 {
  std::uint8_t encoding;
};
struct Float8E4M3Fnuz {
  std::uint8_t encoding;
};
struct Float8E5M2Fnuz {
  std::uint8_t encoding;
};
struct Float4E2M1 {
  std::uint8_t encoding;
};

/// A layout as constants.
template <FormatId Id, typename Storage, int Precision = layout_of(Id).precision>
struct FormatParameters {
  using Bits = Storage;
  static constexpr FormatId id = Id;
  static constexpr int width = layout_of(Id).width;
  static constexpr int precision = Precision;
  static constexpr int fraction_width = precision - 1;
  static constexpr int emax = layout_of(Id).emax;
  static constexpr int emin = layout_of(Id).emin;
  /// The smallest subnormal is 2^min_ulp_exponent.
  static constexpr int min_ulp_exponent = emin - fraction_width;
  static constexpr bool explicit_bit = layout_of(Id).explicit_bit;
  static constexpr Specials specials = layout_of(Id).specials;
  static constexpr bool has_infinity = layout_of(Id).has_infinity;
};

template <typename F>
struct FormatTraits {};
template <>
struct FormatTraits<Float16> : FormatParameters<FormatId::binary16, std::uint16_t> {};
template <>
struct FormatTraits<BFloat16> : FormatParameters<FormatId::bfloat16, std::uint16_t> {};
template <>
struct FormatTraits<float> : FormatParameters<FormatId::binary32, std::uint32_t> {};
template <>
struct FormatTraits<double> : FormatParameters<FormatId::binary64, std::uint64_t> {};
template <>
struct FormatTraits<Float80> : FormatParameters<FormatId::x87, UInt128> {};
template <>
struct FormatTraits<Float128> : FormatParameters<FormatId::binary128, UInt128> {};
template <>
struct FormatTraits<Float8E4M3> : FormatParameters<FormatId::e4m3, std::uint8_t> {};
template <>
struct FormatTraits<Float8E5M2> : FormatParameters<FormatId::e5m2, std::uint8_t> {};
template <>
struct FormatTraits<Float8E4M3Fnuz> : FormatParameters<FormatId::e4m3fnuz, std::uint8_t> {};
template <>
struct FormatTraits<Float8E5M2Fnuz> : FormatParameters<FormatId::e5m2fnuz, std::uint8_t> {};
template <>
struct FormatTraits<Float4E2M1> : FormatParameters<FormatId::e2m1, std::uint8_t> {};

template <typename F>
concept Format = requires { FormatTraits<F>::precision; };

/// Calls `visitor` with a zero of the type that `id` names, and returns its result.
template <typename Visitor>
constexpr decltype(auto) visit_any_format(FormatId id, Visitor&& visitor) {
  switch (id) {
    case FormatId::binary16: return visitor(Float16{});
    case FormatId::bfloat16: return visitor(BFloat16{});
    case FormatId::binary32: return visitor(float{});
    case FormatId::binary64: return visitor(double{});
    case FormatId::x87: return visitor(Float80{});
    case FormatId::binary128: return visitor(Float128{});
    case FormatId::e4m3: return visitor(Float8E4M3{});
    case FormatId::e5m2: return visitor(Float8E5M2{});
    case FormatId::e4m3fnuz: return visitor(Float8E4M3Fnuz{});
    case FormatId::e5m2fnuz: return visitor(Float8E5M2Fnuz{});
    case FormatId::e2m1: return visitor(Float4E2M1{});
  }
  __builtin_unreachable();
}

/// `visit_any_format` for a visitor that takes only the formats of `Least` to `Most` bits. Throws
/// `std::invalid_argument` for another.
template <int Least, int Most, typename Visitor>
constexpr decltype(auto) visit_format_of_width(FormatId id, Visitor&& visitor) {
  return visit_any_format(id, [&]<Format F>(F zero) -> decltype(visitor(float{})) {
    if constexpr (FormatTraits<F>::width >= Least && FormatTraits<F>::width <= Most) {
      return visitor(zero);
    } else {
      throw std::invalid_argument("the format is too wide or too narrow for this use");
    }
  });
}

}  // namespace fpmath
