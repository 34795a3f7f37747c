// A tie t, an x and a first z are drawn, and y is (t - z) / x, rounded. The sum then misses t by
// the rounding error of y times x. That is least where t - z is a power of two and x is 1 + kε for
// a small k: y is 1 - kε, and the product 1 - k²ε². Half of the time z then takes up the error.
#include "fpmath/utils/audit/search/fused_ties.h"

#include <algorithm>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {
namespace {

constexpr std::size_t fused_tie_count = 8192;

class TieMaker {
 public:
  TieMaker(const Operation& operation, std::uint64_t seed)
      : line_(operation.argument_type()), results_(operation.result_type()), random_(seed) {}

  Input next() {
    // The tie is half a step above `below`. The step above the largest number is that below it.
    const Ordinal below = any_result();
    const Ordinal lower = std::min(below, results_.finite().last - 1);
    Real half_step(precision);
    mpfr_sub(half_step, results_.exact(lower + 1), results_.exact(lower), MPFR_RNDN);
    mpfr_div_2ui(half_step.get(), half_step.get(), 1, MPFR_RNDN);
    Real tie(precision);
    mpfr_add(tie, results_.exact(below), half_step, MPFR_RNDN);

    Ordinal z = chance(4) ? 0 : finite(line_.round(results_.exact(result_beside(below))));
    Real rest(precision);
    mpfr_sub(rest, tie, line_.exact(z), MPFR_RNDN);
    const Ordinal x = factor_of(rest);
    mpfr_div(rest, rest, line_.exact(x), MPFR_RNDN);
    const Ordinal y = finite(line_.round(rest));
    if (z == 0 || chance(2)) {
      mpfr_mul(rest, line_.exact(x), line_.exact(y), MPFR_RNDN);
      mpfr_sub(rest, tie, rest, MPFR_RNDN);
      z = line_.round(rest);
      z = finite(z + step(z == 0 ? line_.info().precision + 8 : 2));
    }

    // The complement of an ordinal is its negative.
    const Ordinal sum_sign = chance(2) ? 0 : -1;
    const Ordinal x_sign = chance(2) ? 0 : -1;
    Input input{line_.encoding(x ^ x_sign), line_.encoding(y ^ x_sign ^ sum_sign),
                line_.encoding(z ^ sum_sign)};
    if (chance(2)) std::swap(input[0], input[1]);
    return input;
  }

 private:
  /// It holds a product of two of the widest numbers.
  static constexpr mpfr_prec_t precision = 256;

  bool chance(std::uint64_t one_in) { return random_.up_to(one_in - 1) == 0; }
  Ordinal up_to(Ordinal most) {
    return static_cast<Ordinal>(random_.wide_up_to(static_cast<UInt128>(most)));
  }
  /// Up to 2^`bits`, and of any scale.
  Ordinal scaled(int bits) { return up_to(Ordinal{1} << random_.up_to(bits)); }
  Ordinal step(int bits) {
    const Ordinal size = scaled(bits);
    return chance(2) ? size : -size;
  }
  [[nodiscard]] Ordinal finite(Ordinal x) const {
    return std::clamp(x, line_.finite().first, line_.finite().last);
  }

  /// Not negative. One before a binade's start, the significand is all ones.
  Ordinal any_result() {
    const int bits = results_.info().fraction_width();
    const Ordinal binade = Ordinal{1} << bits;
    const Ordinal last = results_.finite().last;
    switch (random_.up_to(7)) {
      case 0: return scaled(bits);
      case 1: return up_to(binade);
      case 2: return std::min(up_to(binade * (bits + 2)), last);
      case 3: return binade - 1 + up_to(1) * binade;
      case 4: return last - up_to(1);
      case 5: return up_to(last) | (binade - 1);
      default: return up_to(last);
    }
  }

  /// Mostly one of the two around the tie.
  Ordinal result_beside(Ordinal below) {
    const Ordinal distance = chance(3) ? step(results_.info().precision) : up_to(1);
    const Ordinal last = results_.finite().last;
    return below + std::min(distance, last - below);
  }

  /// Positive: subnormal, or near 1, or near the root of `product`.
  Ordinal factor_of(const Real& product) {
    const int bits = line_.info().fraction_width();
    const Ordinal binade = Ordinal{1} << bits;
    Ordinal x = Ordinal{1} << random_.up_to(bits);
    if (!chance(4)) {
      Real size(precision, 1);
      if (chance(2)) {
        mpfr_abs(size.get(), product.get(), MPFR_RNDN);
        mpfr_sqrt(size, size, MPFR_RNDN);
      }
      x = line_.round(size) & ~(binade - 1);
    }
    // A long significand, a short one, or one beside a power of two.
    const Ordinal fraction = up_to(std::clamp<Ordinal>(x, 1, binade) - 1);
    switch (random_.up_to(3)) {
      case 0: x += fraction; break;
      case 1: x += fraction & -(binade >> random_.up_to(bits / 2)); break;
      default: x += step(bits / 2);
    }
    return std::max<Ordinal>(finite(x), 1);
  }

  NumberLine line_;
  NumberLine results_;
  Random random_;
};

}  // namespace

std::vector<Input> fused_ties(const Operation& operation, std::uint64_t seed) {
  if (operation.function->name != "fma" || operation.arity() != 3) return {};
  TieMaker maker(operation, seed);
  std::vector<Input> inputs(fused_tie_count);
  for (Input& input : inputs) input = maker.next();
  return inputs;
}

}  // namespace fpmath::inline audit
