#include "fpmath/utils/oracle/mpfr/exact_values.h"

#include <algorithm>
#include <array>

namespace fpmath::inline oracle::exact_values {
namespace {

int set_nan(mpfr_ptr y) {
  mpfr_set_nan(y);
  return 0;
}

/// MPFR's macro would outlive a temporary.
int set(mpfr_ptr y, const Real& x, mpfr_rnd_t mode) { return mpfr_set(y, x.get(), mode); }

bool has_sign(mpfr_srcptr x) { return mpfr_signbit(x) != 0; }

/// Room for any number of any format.
Real scratch() { return Real(113); }

Real rounded(mpfr_srcptr x, mpfr_rnd_t direction) {
  Real whole = scratch();
  direction == MPFR_RNDNA ? mpfr_round(whole.get(), x) : mpfr_rint(whole, x, direction);
  return whole;
}

int set_if_it_fits(mpfr_ptr y, const Real& whole, long width, bool is_unsigned, mpfr_rnd_t mode) {
  // No number reaches 2^(2^20).
  const long bits = std::min(width, 1L << 20) - (is_unsigned ? 0 : 1);
  const bool fits = width > 0 && mpfr_number_p(whole) != 0 &&
                    mpfr_cmp_si_2exp(whole, 1, bits) < 0 &&
                    mpfr_cmp_si_2exp(whole, is_unsigned ? 0 : -1, bits) >= 0;
  return fits ? set(y, whole, mode) : set_nan(y);
}

/// The place of an encoding in IEEE 754's total order.
Int128 place_of(Type type, Encoding encoding) {
  const FormatLayout layout = layout_of(type.format());
  const auto magnitude = static_cast<Int128>(layout.magnitude(encoding));
  return encoding >= layout.sign_mask() ? ~magnitude : magnitude;
}

Encoding magnitude_of(const Call& x, std::size_t i) {
  return layout_of(x.signature.arguments()[i].format()).magnitude(x.encodings[i]);
}

}  // namespace

Evaluator to_integer(std::optional<mpfr_rnd_t> direction) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    return set(y, rounded(x[0], direction.value_or(mpfr_mode(x.rounding))), mode);
  };
}

Evaluator to_integer_type(std::optional<mpfr_rnd_t> direction) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    return set_if_it_fits(y, rounded(x[0], direction.value_or(mpfr_mode(x.rounding))),
                          x.signature.results()[0].width(), false, mode);
  };
}

Evaluator from_fp(bool is_unsigned) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    // The values that glibc and LLVM libc give FP_INT_UPWARD and its kin.
    constexpr std::array directions{MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ, MPFR_RNDNA, MPFR_RNDN};
    const auto direction = static_cast<std::size_t>(std::min<Encoding>(x.encodings[1], 4));
    const Type result = x.signature.results()[0];
    const long width = static_cast<long>(x.encodings[2]);
    return set_if_it_fits(y, rounded(x[0], directions[direction]),
                          result.is_integer() ? std::min<long>(width, result.width()) : width,
                          is_unsigned, mode);
  };
}

Evaluator with_signed_zero(Evaluator value) {
  return [value = std::move(value)](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    const int ternary = value(y, x, mode);
    const bool cancels = ternary == 0 && mpfr_zero_p(y) && x.rounding == Rounding::down;
    return cancels ? value(y, x, MPFR_RNDD) : ternary;
  };
}

int logb(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  if (mpfr_regular_p(x[0])) return mpfr_set_si(y, mpfr_get_exp(x[0]) - 1, mode);
  if (mpfr_nan_p(x[0])) return set_nan(y);
  mpfr_set_inf(y, mpfr_zero_p(x[0]) ? -1 : 1);
  return 0;
}

int significand(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  return mpfr_mul_2si(y, x[0], mpfr_regular_p(x[0]) ? 1 - mpfr_get_exp(x[0]) : 0, mode);
}

int frexp_fraction(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  return mpfr_mul_2si(y, x[0], mpfr_regular_p(x[0]) ? -mpfr_get_exp(x[0]) : 0, mode);
}

int frexp_exponent(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  if (mpfr_number_p(x[0]) == 0) return set_nan(y);
  return mpfr_set_si(y, mpfr_zero_p(x[0]) ? 0 : mpfr_get_exp(x[0]), mode);
}

int scale(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  if (mpfr_inf_p(x[1])) {
    Real factor = scratch();
    mpfr_exp2(factor, x[1], MPFR_RNDN);
    return mpfr_mul(y, x[0], factor, mode);
  }
  if (mpfr_integer_p(x[1]) == 0) return set_nan(y);
  // MPFR saturates both the exponent and the result.
  return mpfr_mul_2si(y, x[0], std::clamp(mpfr_get_si(x[1], MPFR_RNDN), -(1L << 32), 1L << 32),
                      mode);
}

Evaluator quotient(int bits) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    Real rest = scratch();
    long low_bits = 0;
    mpfr_remquo(rest, &low_bits, x[0], x[1], MPFR_RNDN);
    if (mpfr_nan_p(rest.get())) return set_nan(y);
    const long modulus = 1L << bits;
    mpfr_mul_2si(rest.get(), x[1], bits, MPFR_RNDN);
    const bool large = low_bits / modulus != 0 || mpfr_cmpabs(x[0], rest) >= 0;
    const long size = std::abs(low_bits % modulus) + (large ? modulus : 0);
    return mpfr_set_si(y, has_sign(x[0]) != has_sign(x[1]) ? -size : size, mode);
  };
}

Evaluator neighbour(int direction) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    if (mpfr_nan_p(x[0]) || (direction == 0 && mpfr_nan_p(x[1]))) return set_nan(y);
    const int step = direction != 0 ? direction : mpfr_cmp(x[1], x[0]);
    if (step == 0) return mpfr_set(y, x[1], mode);
    const Type type = x.signature.arguments()[0];
    const FormatLayout layout = layout_of(type.format());
    const Encoding magnitude = magnitude_of(x, 0);
    const bool negative = magnitude == 0 ? step < 0 : has_sign(x[0]);
    const Encoding next =
        negative == (step < 0) ? std::min(magnitude + 1, layout.infinity()) : magnitude - 1;
    return set(y, type.exact(layout.with_sign(next, negative)), mode);
  };
}

Evaluator choose(Choice choice) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    if (mpfr_nan_p(x[0]) || mpfr_nan_p(x[1])) {
      return choice.prefers_numbers ? mpfr_set(y, x[mpfr_nan_p(x[0]) ? 1 : 0], mode) : set_nan(y);
    }
    const int order = choice.by_magnitude ? mpfr_cmpabs(x[0], x[1]) : 0;
    if (order == 0) return (choice.larger ? mpfr_max : mpfr_min)(y, x[0], x[1], mode);
    return mpfr_set(y, x[(order > 0) == choice.larger ? 0 : 1], mode);
  };
}

Evaluator total_order(bool by_magnitude) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    const auto place = [&](std::size_t i) {
      return by_magnitude ? static_cast<Int128>(magnitude_of(x, i))
                          : place_of(x.signature.arguments()[i], x.encodings[i]);
    };
    return mpfr_set_si(y, place(0) <= place(1) ? 1 : 0, mode);
  };
}

Evaluator is_among(Classes classes) {
  return [=](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    const Classes given = x.signature.arguments()[0].class_of(x.encodings[0]);
    return mpfr_set_si(y, (given & classes) != 0 ? 1 : 0, mode);
  };
}

int payload(mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
  if (!mpfr_nan_p(x[0])) return mpfr_set_si(y, -1, mode);
  const Encoding quiet = layout_of(x.signature.arguments()[0].format()).min_normal() / 2;
  // A subnormal binary128 is its encoding times 2^-16494.
  return mpfr_mul_2si(y, Type(FormatId::binary128).exact(x.encodings[0] & (quiet - 1)), 16494,
                      mode);
}

Encoding nan_with_payload(const Call& x, bool signaling) {
  const FormatLayout layout = layout_of(x.signature.arguments()[0].format());
  if (mpfr_integer_p(x[0]) == 0 || mpfr_cmp_si(x[0], signaling ? 1 : 0) < 0 ||
      mpfr_cmp_si_2exp(x[0], 1, layout.precision - 2) >= 0) {
    return 0;
  }
  Real whole = rounded(x[0], MPFR_RNDN);
  return layout.infinity() | (signaling ? 0 : layout.min_normal() / 2) |
         static_cast<Encoding>(take_nearest_integer(whole));
}

}  // namespace fpmath::inline oracle::exact_values
