#include "fpmath/utils/oracle/types/dyadic.h"

#include <algorithm>
#include <array>

#include "fpmath/utils/oracle/types/dyadic_arithmetic.h"

namespace fpmath::inline oracle {
namespace {

static_assert(GMP_NUMB_BITS == 64);

constexpr UInt128 of_limbs(const mp_limb_t* two) { return UInt128{two[1]} << 64 | two[0]; }

/// One step of Knuth's long division by two limbs, of which the highest bit is set. `rest` is below
/// `divisor`, and takes in `limb`. Returns the quotient's next limb.
std::uint64_t divide_step(UInt128& rest, std::uint64_t limb, UInt128 divisor) {
  const std::uint64_t leading = upper_limb(divisor);
  // This guess is too large by 2 at most.
  std::uint64_t quotient = upper_limb(rest) < leading ? lower_limb(rest / leading) : ~0ULL;
  UInt128 left = rest - UInt128{quotient} * leading;
  while (upper_limb(left) == 0 && UInt128{quotient} * lower_limb(divisor) > (left << 64 | limb)) {
    --quotient;
    left += leading;
  }
  rest = (left << 64 | limb) - UInt128{quotient} * lower_limb(divisor);
  return quotient;
}

/// a * b modulo `modulus`, whose highest bit is set. `a` is below it.
std::uint64_t product_modulo(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return lower_limb(UInt128{a} * b % modulus);
}
UInt128 product_modulo(UInt128 a, UInt128 b, UInt128 modulus) {
  auto [rest, lower] = full_product(a, b);
  divide_step(rest, upper_limb(lower), modulus);
  divide_step(rest, lower_limb(lower), modulus);
  return rest;
}

/// x * 2^shift modulo `modulus`, whose highest bit is set.
template <typename Word>
Word shifted_rest(Word x, int shift, Word modulus) {
  // The power of two of the shift's leading bits fits a word. Each further bit squares it.
  constexpr int leading_bits = std::countr_zero(8 * sizeof(Word));
  int bit = std::max(0, 32 - std::countl_zero(static_cast<std::uint32_t>(shift)) - leading_bits);
  Word power = Word{1} << (shift >> bit);
  power -= power >= modulus ? modulus : 0;
  while (bit-- > 0) {
    power = product_modulo(power, power, modulus);
    // A bit that is set doubles it too. The masks spare a branch that cannot be predicted.
    const Word added = power & -Word{(shift >> bit & 1) != 0};
    power += added - (modulus & -Word{added >= modulus - power});
  }
  return product_modulo(power, x, modulus);
}

}  // namespace

Dyadic::Dyadic(const Real& x) : negative(mpfr_signbit(x.get()) != 0) {
  if (mpfr_zero_p(x.get())) return;
  if (!mpfr_regular_p(x.get())) {
    *this = with_sign(mpfr_nan_p(x.get()) ? Dyadic::nan() : Dyadic::infinity(), negative);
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

Dyadic operator/(const Dyadic& a, const Dyadic& b) {
  if (is_nan(b)) return Dyadic::nan();
  if (is_zero(b)) return a * with_sign(Dyadic::infinity(), b.negative);
  if (!is_finite(b)) return a * with_sign({}, b.negative);
  if (is_zero(a) || !is_finite(a)) return a * b;
  // Halving a dividend that is not the smaller one makes the quotient's highest bit a one.
  const int halved = a.high >= b.high ? 1 : 0;
  UInt128 rest = a.high >> halved;
  Dyadic x;
  x.high = UInt128{divide_step(rest, (lower_limb(a.high) & halved) << 63, b.high)} << 64;
  x.high |= divide_step(rest, 0, b.high);
  x.low = rest != 0 ? 1 : 0;
  x.binade = a.binade - b.binade - 1 + halved;
  x.negative = a.negative != b.negative;
  return x;
}

Dyadic square_root(const Dyadic& x) {
  if (is_zero(x)) return x;
  if (x.negative || !is_finite(x)) return x.negative ? Dyadic::nan() : x;
  // The square is a whole number times an even power of two.
  Dyadic square = x;
  square.shift_down(~x.binade & 1);
  // A double's root of the upper 128 bits gives the start. It is scaled to a quarter, so that it
  // fits a limb. Each step of Newton's method then gives one limb, right or a little too large.
  constexpr UInt128 most_limb = ~std::uint64_t{0};
  const double guess = __builtin_sqrt(static_cast<double>(upper_limb(square.high) >> 1) * 0x1p61);
  const UInt128 start = std::min(UInt128{static_cast<std::uint64_t>(guess)} * 4, most_limb);
  UInt128 upper = std::min((start + square.high / start) / 2, most_limb);
  while (upper * upper > square.high) --upper;
  const UInt128 rest = (square.high - upper * upper) << 63 | upper_limb(square.low) >> 1;
  UInt128 root = upper << 64 | std::min(rest / upper, most_limb);
  const std::pair whole(square.high, square.low);
  while (full_product(root, root) > whole) --root;
  Dyadic y = Dyadic::of(false, root, (x.binade >> 1) - 127);
  y.low = full_product(root, root) != whole ? 1 : 0;
  return y;
}

Dyadic modulo(const Dyadic& x, const Dyadic& modulus) {
  if (is_smaller(x, modulus)) return with_sign(x, false);
  const int shift = x.binade - modulus.binade;
  const UInt128 rest =
      lower_limb(x.high | modulus.high) == 0
          ? UInt128{shifted_rest(upper_limb(x.high), shift, upper_limb(modulus.high))} << 64
          : shifted_rest(x.high, shift, modulus.high);
  return Dyadic::of(false, rest, modulus.binade - 127);
}

[[gnu::flatten]] void unpack(Type type, const void* array, std::size_t count, Dyadic* values) {
  if (type.is_integer()) {
    for (std::size_t i = 0; i < count; ++i) {
      const Int128 n = type.integer_value(type.load(array, i));
      values[i] = Dyadic::of(n < 0, n < 0 ? -n : n, 0);
    }
    return;
  }
  visit_any_format(type.format(), [&]<Format F>(F) {
    for (std::size_t i = 0; i < count; ++i) values[i] = Dyadic::of(static_cast<const F*>(array)[i]);
  });
}

}  // namespace fpmath::inline oracle
