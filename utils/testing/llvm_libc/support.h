// The helpers that LLVM libc's tests take from its sources to make inputs and expected values.
// Those that round ask the oracle, and never the library under test.
#pragma once

#include <fenv.h>
#include <math.h>

#include <climits>
#include <limits>
#include <string_view>
#include <tuple>

#include "fpmath/utils/testing/llvm_libc/types.h"
#include "fpmath/utils/testing/mpfr_match.h"

namespace fpmath::testing::mpfr {

template <Floating T>
[[nodiscard]] T round(T x, RoundingMode mode) {
  return correct<T>(Operation::Rint, x, mode);
}

/// Returns whether the integer is out of range, and then stores the nearest that is not.
template <Floating T>
bool round_to_long(T x, RoundingMode mode, long& result) {
  const auto whole = static_cast<long double>(round(x, mode));
  const bool fits = whole >= -0x1p63L && whole < 0x1p63L;
  result = fits ? static_cast<long>(whole) : whole < 0 ? LONG_MIN : whole > 0 ? LONG_MAX : 0;
  return !fits;
}

/// Rounds to the nearest `long`, with ties away from zero.
template <Floating T>
bool round_to_long(T x, long& result) {
  return round_to_long(correct<T>(Operation::Round, x), RoundingMode::Nearest, result);
}

}  // namespace fpmath::testing::mpfr

namespace fpmath::testing::fputil {

template <typename T>
using FPBits = LibcBits<T>;

struct FPType {
  static constexpr FormatId X86_Binary80 = FormatId::x87;
};

template <Floating T>
constexpr FormatId get_fp_type() {
  return FormatTraits<typename FormatOf<T>::Type>::id;
}

inline int clear_except(int flags) { return feclearexcept(flags); }
inline int test_except(int flags) { return fetestexcept(flags); }
inline int raise_except(int flags) { return feraiseexcept(flags); }
inline int disable_except(int flags) { return fedisableexcept(flags); }
inline int get_round() { return fegetround(); }
inline int set_round(int direction) { return fesetround(direction); }

template <Floating To, Floating From>
constexpr To cast(From x) {
  return static_cast<To>(x);
}

template <Floating T>
constexpr T abs(T x) {
  return FPBits<T>(x).abs().get_val();
}

template <Floating T>
T trunc(T x) {
  return mpfr::correct<T>(mpfr::Operation::Trunc, x);
}

template <Floating T>
T hypot(T x, T y) {
  return mpfr::correct<T>(mpfr::Operation::Hypot, std::tuple(x, y), detail::current_rounding());
}

template <Floating T>
T frexp(T x, int& exponent) {
  const auto parts = mpfr::correct<mpfr::BinaryOutput<T>>(mpfr::Operation::Frexp, x);
  exponent = parts.i;
  return parts.f;
}

/// What `ilogb` and `llogb` give for a zero, a NaN and an infinity.
template <std::integral Integer>
struct IntLogbConstants {
  static constexpr Integer FP_LOGB0 = FP_ILOGB0;
  static constexpr Integer FP_LOGBNAN = FP_ILOGBNAN;
  static constexpr Integer T_MAX = std::numeric_limits<Integer>::max();
};

/// A number times any power of two. It is rounded to nearest when it becomes a T.
template <Floating T>
class NormalFloat {
  using Bits = FPBits<T>;

 public:
  using StorageType = typename Bits::StorageType;
  static constexpr StorageType ONE = Bits::FRACTION_MASK + 1;

  explicit NormalFloat(T x, int exponent = 0) : x_(x), exponent_(exponent) {}
  /// `mantissa / ONE` times 2^`exponent`. From `ONE` on, the mantissa's whole part is taken as 1.
  NormalFloat(Sign sign, int exponent, StorageType mantissa)
      : exponent_(exponent + Bits::EXP_BIAS - 1) {
    Bits bits = mantissa >= ONE ? Bits::min_normal(sign) : Bits::zero(sign);
    bits.set_mantissa(mantissa);
    x_ = bits.get_val();
  }

  [[nodiscard]] NormalFloat mul2(int exponent) const {
    return NormalFloat(x_, exponent_ + exponent);
  }
  operator T() const { return mpfr::correct<T>(mpfr::Operation::Ldexp, std::tuple(x_, exponent_)); }

 private:
  T x_;
  int exponent_;
};

}  // namespace fpmath::testing::fputil

namespace fpmath::testing::literals {

/// Only hexadecimal.
consteval UInt128 operator""_u128(const char* text) {
  const std::string_view all = text;
  if (!all.starts_with("0x")) throw std::invalid_argument("a 128-bit literal starts with 0x");
  UInt128 value = 0;
  for (const char c : all.substr(2)) {
    if (c != '\'') value = value << 4 | (c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
  }
  return value;
}
consteval UInt128 operator""_u96(const char* text) { return operator""_u128(text); }

}  // namespace fpmath::testing::literals
