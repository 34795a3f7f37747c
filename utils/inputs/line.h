// A type's values as consecutive integers, which makes intervals and bisection exact.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline inputs {

/// A number's place in increasing order: +0 is 0, -0 is -1. NaNs lie beyond the infinities,
/// except for one that takes the place of -0. An integer is its own ordinal.
using Ordinal = Int128;

/// The numbers from `first` to `last`, both included.
struct Stretch {
  Ordinal first;
  Ordinal last;

  [[nodiscard]] bool contains(Ordinal x) const { return first <= x && x <= last; }
  /// One less than the count, which may be 2^128.
  [[nodiscard]] UInt128 width() const {
    return static_cast<UInt128>(last) - static_cast<UInt128>(first);
  }
  [[nodiscard]] Ordinal at(UInt128 offset) const {
    return static_cast<Ordinal>(static_cast<UInt128>(first) + offset);
  }
  friend auto operator<=>(const Stretch&, const Stretch&) = default;
};

/// The numbers that are in both, if there are any.
[[nodiscard]] inline std::optional<Stretch> overlap(const Stretch& a, const Stretch& b) {
  const Stretch both{std::max(a.first, b.first), std::min(a.last, b.last)};
  return both.first <= both.last ? std::optional(both) : std::nullopt;
}

class NumberLine {
 public:
  /// That of a pair is its format's.
  explicit NumberLine(Type type)
      : type_(type.is_pair() ? type.format() : type),
        info_(layout_of(type.format())),
        sign_(Encoding{1} << (type_.width() - 1)) {}

  [[nodiscard]] Type type() const { return type_; }
  /// Not for an integer type.
  [[nodiscard]] const FormatLayout& info() const { return info_; }
  [[nodiscard]] Ordinal ordinal(Encoding encoding) const {
    if (type_.is_integer()) return type_.integer_value(encoding);
    const auto magnitude = static_cast<Ordinal>(encoding & (sign_ - 1));
    return encoding >= sign_ ? ~magnitude : magnitude;
  }
  [[nodiscard]] Encoding encoding(Ordinal x) const {
    if (type_.is_integer()) return static_cast<Encoding>(x) & (2 * sign_ - 1);
    return x < 0 ? static_cast<Encoding>(~x) | sign_ : static_cast<Encoding>(x);
  }
  [[nodiscard]] Real exact(Ordinal x) const { return type_.exact(encoding(x)); }
  /// `Type::approximate`.
  [[nodiscard]] double value(Ordinal x) const;

  /// `x` rounded into the type. A NaN gives the quiet NaN, or the integer 0.
  [[nodiscard]] Ordinal round(const Real& x, Rounding rounding = Rounding::nearest) const;
  [[nodiscard]] Ordinal round(double x, Rounding rounding = Rounding::nearest) const {
    return round(Real(53, x), rounding);
  }
  /// `round` for the end of an interval, where an overflow must not give a NaN.
  [[nodiscard]] Ordinal round_end(const Real& x, Rounding rounding) const;

  /// The numbers from -x to x.
  [[nodiscard]] static Stretch around_zero(Encoding magnitude) {
    return {~static_cast<Ordinal>(magnitude), static_cast<Ordinal>(magnitude)};
  }
  [[nodiscard]] Stretch all() const {
    return type_.is_unsigned() ? Stretch{0, static_cast<Ordinal>(2 * sign_ - 1)}
                               : around_zero(sign_ - 1);
  }
  [[nodiscard]] Stretch finite() const {
    return type_.is_integer() ? all() : around_zero(info_.infinity() - 1);
  }

 private:
  Type type_;
  FormatLayout info_;
  Encoding sign_;
};

/// The bits that `x` needs.
[[nodiscard]] constexpr int bit_width(UInt128 x) {
  const auto high = static_cast<std::uint64_t>(x >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high)
                                    : std::bit_width(static_cast<std::uint64_t>(x)));
}

/// A number of `stretch` that has a property while its successor does not, given that the first
/// has it and the last does not.
[[nodiscard]] Ordinal bisect(Stretch stretch, const std::function<bool(Ordinal)>& has_property);

}  // namespace fpmath::inline inputs
