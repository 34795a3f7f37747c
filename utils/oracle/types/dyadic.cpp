#include "fpmath/utils/oracle/types/dyadic.h"

#include <gmp.h>

#include <algorithm>
#include <array>

namespace fpmath::inline oracle {
namespace {

static_assert(GMP_NUMB_BITS == 64);

constexpr Dyadic not_a_number = __builtin_nan("");
constexpr Dyadic endless = __builtin_inf();

constexpr std::uint64_t lower_limb(UInt128 x) { return static_cast<std::uint64_t>(x); }
constexpr std::uint64_t upper_limb(UInt128 x) { return static_cast<std::uint64_t>(x >> 64); }
constexpr UInt128 of_limbs(const mp_limb_t* two) { return UInt128{two[1]} << 64 | two[0]; }

/// A whole number of 256 bits.
struct Product {
  UInt128 upper;
  UInt128 lower;
};

Product full_product(UInt128 a, UInt128 b) {
  const UInt128 lowest = UInt128{lower_limb(a)} * lower_limb(b);
  const UInt128 one = UInt128{upper_limb(a)} * lower_limb(b) + upper_limb(lowest);
  const UInt128 other = UInt128{lower_limb(a)} * upper_limb(b) + lower_limb(one);
  return {UInt128{upper_limb(a)} * upper_limb(b) + upper_limb(one) + upper_limb(other),
          other << 64 | lower_limb(lowest)};
}

/// Up to this shift, one long division is quicker than squaring.
constexpr int longest_shift = 512;

/// x * 2^shift modulo `modulus`, whose highest bit is set.
UInt128 shifted_rest(const Product& x, int shift, UInt128 modulus) {
  std::array<mp_limb_t, longest_shift / 64 + 5> dividend{};
  std::array<mp_limb_t, longest_shift / 64 + 4> quotient;
  const std::array<mp_limb_t, 4> limbs{lower_limb(x.lower), upper_limb(x.lower),
                                       lower_limb(x.upper), upper_limb(x.upper)};
  const int skipped = shift / 64;
  const int bits = shift % 64;
  for (int i = 0; i < 4; ++i) {
    const UInt128 moved = UInt128{limbs[i]} << bits;
    dividend[skipped + i] |= lower_limb(moved);
    dividend[skipped + i + 1] = upper_limb(moved);
  }
  const std::array<mp_limb_t, 2> divisor{lower_limb(modulus), upper_limb(modulus)};
  std::array<mp_limb_t, 2> rest{};
  mpn_tdiv_qr(quotient.data(), rest.data(), 0, dividend.data(), skipped + (x.upper != 0 ? 5 : 3),
              divisor.data(), divisor.size());
  return of_limbs(rest.data());
}

/// 2^exponent modulo `modulus`.
UInt128 power_modulo(int exponent, UInt128 modulus) {
  if (exponent <= longest_shift) return shifted_rest({0, 1}, exponent, modulus);
  const UInt128 root = power_modulo(exponent / 2, modulus);
  return shifted_rest(full_product(root, root), exponent % 2, modulus);
}

}  // namespace

Dyadic::Dyadic(const Real& x) : negative(mpfr_signbit(x.get()) != 0) {
  if (mpfr_zero_p(x.get())) return;
  if (!mpfr_regular_p(x.get())) {
    *this = with_sign(mpfr_nan_p(x.get()) ? not_a_number : endless, negative);
    return;
  }
  std::array<mp_limb_t, 4> limbs{};
  mpfr_t copy;
  mpfr_custom_init_set(copy, MPFR_ZERO_KIND, 0, 256, limbs.data());
  mpfr_set(copy, x.get(), MPFR_RNDN);
  high = of_limbs(&limbs[2]);
  low = of_limbs(limbs.data());
  binade = static_cast<int>(std::clamp<long>(mpfr_get_exp(copy) - 1, -most_binade, most_binade));
}

[[gnu::flatten]] Dyadic operator+(const Dyadic& a, const Dyadic& b) {
  const bool is_second_larger = is_smaller(a, b);
  Dyadic large = is_second_larger ? b : a;
  Dyadic small = is_second_larger ? a : b;
  const bool cancels = a.negative != b.negative;
  if (!is_finite(large)) return cancels && !is_finite(small) ? not_a_number : large;
  if (is_zero(small)) return with_sign(large, large.negative && !(cancels && is_zero(large)));

  // One bit is left for a carry. If `small` loses bits, it is below half of `large`, and so at most
  // one more cancels.
  small.shift_down(large.binade - small.binade + 1);
  large.shift_down(1);
  const UInt128 lower = cancels ? large.low - small.low : large.low + small.low;
  const UInt128 upper = cancels ? large.high - small.high - (large.low < small.low ? 1 : 0)
                                : large.high + small.high + (lower < small.low ? 1 : 0);
  return Dyadic::of(large.negative && (upper | lower) != 0, upper, lower, large.binade - 254);
}

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  const bool negative = a.negative != b.negative;
  const bool has_zero = is_zero(a) || is_zero(b);
  if (!is_finite(a) || !is_finite(b))
    return has_zero || is_nan(a) || is_nan(b) ? not_a_number : with_sign(endless, negative);
  if (has_zero) return with_sign({}, negative);
  const auto [upper, lower] = full_product(a.high, b.high);
  return Dyadic::of(negative, upper, lower, a.binade + b.binade - 254);
}

Dyadic operator/(const Dyadic& a, const Dyadic& b) {
  if (is_nan(b)) return not_a_number;
  if (is_zero(b)) return a * with_sign(endless, b.negative);
  if (!is_finite(b)) return a * with_sign({}, b.negative);
  if (is_zero(a) || !is_finite(a)) return a * b;
  const std::array<mp_limb_t, 4> dividend{0, 0, lower_limb(a.high), upper_limb(a.high)};
  const std::array<mp_limb_t, 2> divisor{lower_limb(b.high), upper_limb(b.high)};
  std::array<mp_limb_t, 3> quotient{};
  std::array<mp_limb_t, 2> rest{};
  mpn_tdiv_qr(quotient.data(), rest.data(), 0, dividend.data(), dividend.size(), divisor.data(),
              divisor.size());
  Dyadic x = Dyadic::of(a.negative != b.negative, quotient[2], of_limbs(quotient.data()),
                        a.binade - b.binade - 128);
  x.low |= of_limbs(rest.data()) != 0 ? 1 : 0;
  return x;
}

Dyadic square_root(const Dyadic& x) {
  if (is_zero(x)) return x;
  if (x.negative || !is_finite(x)) return x.negative ? not_a_number : x;
  // The square is a whole number times an even power of two.
  Dyadic square = x;
  square.shift_down(~x.binade & 1);
  const std::array<mp_limb_t, 4> limbs{lower_limb(square.low), upper_limb(square.low),
                                       lower_limb(square.high), upper_limb(square.high)};
  std::array<mp_limb_t, 2> root{};
  const bool is_inexact = mpn_sqrtrem(root.data(), nullptr, limbs.data(), limbs.size()) != 0;
  Dyadic y = Dyadic::of(false, of_limbs(root.data()), (x.binade >> 1) - 127);
  y.low = is_inexact ? 1 : 0;
  return y;
}

Dyadic modulo(const Dyadic& x, const Dyadic& modulus) {
  if (is_smaller(x, modulus)) return with_sign(x, false);
  const int shift = x.binade - modulus.binade;
  const UInt128 rest =
      shift <= longest_shift
          ? shifted_rest({0, x.high}, shift, modulus.high)
          : shifted_rest(full_product(x.high, power_modulo(shift, modulus.high)), 0, modulus.high);
  return Dyadic::of(false, rest, modulus.binade - 127);
}

Dyadic to_integer(Dyadic x, Rounding rounding) {
  if (x.binade >= 127 || is_zero(x)) return x;
  const UInt128 whole = x.binade < 0 ? 0 : x.high >> (127 - x.binade);
  // Its highest bit is worth one half.
  const UInt128 fraction = x.binade < -1 ? 1 : x.high << (x.binade + 1) | (x.low != 0 ? 1 : 0);
  const bool is_outward = rounding == (x.negative ? Rounding::down : Rounding::up);
  const bool goes_out = rounding == Rounding::nearest ? (fraction | (whole & 1)) > Dyadic::top_bit
                                                      : is_outward && fraction != 0;
  return Dyadic::of(x.negative, whole + (goes_out ? 1 : 0), 0);
}

void unpack(Type type, const void* array, std::size_t count, Dyadic* values) {
  if (type.is_integer()) {
    for (std::size_t i = 0; i < count; ++i) {
      const Int128 n = type.integer_value(type.load(array, i));
      values[i] = Dyadic::of(n < 0, n < 0 ? -n : n, 0);
    }
    return;
  }
  visit_any_format(type.format(), [&]<Format F>(F) {
    for (std::size_t i = 0; i < count; ++i)
      values[i] = Dyadic(FPBits<F>(static_cast<const F*>(array)[i]));
  });
}

}  // namespace fpmath::inline oracle
