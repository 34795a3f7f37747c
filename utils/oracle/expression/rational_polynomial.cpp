#include "fpmath/utils/oracle/expression/rational_polynomial.h"

#include <cstdlib>

#include <flint/fmpq.h>
#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>

namespace fpmath::inline oracle::expressions {
namespace {

struct Fraction {
  Fraction() { fmpq_init(value); }
  Fraction(const Fraction&) = delete;
  Fraction& operator=(const Fraction&) = delete;
  ~Fraction() { fmpq_clear(value); }

  fmpq_t value;
};

}  // namespace

RationalPolynomial::RationalPolynomial(const Ball& x) : RationalPolynomial() {
  Fraction fraction;
  arf_get_fmpq(fraction.value, midpoint(x));
  fmpq_poly_set_fmpq(value_, fraction.value);
}

RationalPolynomial RationalPolynomial::variable() {
  RationalPolynomial x;
  fmpq_poly_set_coeff_si(x.value_, 1, 1);
  return x;
}

RationalPolynomial RationalPolynomial::decimal(const std::string& digits, slong exponent) {
  Fraction whole;
  fmpz_set_str(fmpq_numref(whole.value), digits.c_str(), 10);
  RationalPolynomial number;
  fmpq_poly_set_fmpq(number.value_, whole.value);
  RationalPolynomial scale = 10;
  fmpq_poly_pow(scale.value_, scale.value_, std::abs(exponent));
  return exponent < 0 ? number / scale : number * scale;
}

slong RationalPolynomial::bits() const {
  return std::abs(_fmpz_vec_max_bits(value_->coeffs, value_->length)) +
         static_cast<slong>(fmpz_bits(value_->den));
}

double RationalPolynomial::odd_denominator() const {
  Ball odd;
  arb_set_fmpz(odd.get(), value_->den);
  arb_mul_2exp_si(odd.get(), odd.get(), -static_cast<slong>(fmpz_val2(value_->den)));
  return odd.upper();
}

Ball RationalPolynomial::coefficient(slong k, slong precision) const {
  Ball x;
  if (k > degree()) return x;
  arb_set_fmpz(x.get(), value_->coeffs + k);
  const auto twos = fmpz_val2(value_->den);
  if (fmpz_bits(value_->den) == twos + 1) {
    arb_mul_2exp_si(x.get(), x.get(), -static_cast<slong>(twos));
  } else {
    arb_div_fmpz(x.get(), x.get(), value_->den, precision);
  }
  return x;
}

Bounds RationalPolynomial::over(const Bounds& x) const {
  Bounds sum;
  for (slong k = degree(); k >= 0; --k) {
    const Ball term = coefficient(k, x.precision());
    const Bounds bounds(term, term, x.precision());
    sum = k == degree() ? bounds : sum * x + bounds;
  }
  return sum;
}

RationalPolynomial RationalPolynomial::floor() const {
  RationalPolynomial whole;
  if (is_zero()) return whole;
  Fraction quotient;
  fmpz_fdiv_q(fmpq_numref(quotient.value), value_->coeffs, value_->den);
  fmpq_poly_set_fmpq(whole.value_, quotient.value);
  return whole;
}

std::optional<RationalPolynomial> RationalPolynomial::power(
    const RationalPolynomial& exponent) const {
  constexpr slong most_bits = 1 << 15;
  if (exponent.bits() > 32) return std::nullopt;
  const slong times = fmpz_get_si(exponent.value_->coeffs);
  const slong root = fmpz_get_si(exponent.value_->den);
  if (bits() * std::abs(times) / root > most_bits) return std::nullopt;
  RationalPolynomial result = *this;
  Fraction back;
  for (fmpz* part : {result.value_->coeffs, +result.value_->den}) {
    fmpz_root(fmpq_numref(back.value), part, root);
    fmpz_pow_ui(fmpq_denref(back.value), fmpq_numref(back.value), root);
    if (fmpz_equal(fmpq_denref(back.value), part) == 0) return std::nullopt;
    fmpz_pow_ui(part, fmpq_numref(back.value), std::abs(times));
  }
  return times < 0 ? 1 / result : result;
}

RationalPolynomial RationalPolynomial::shifted(slong places) const {
  RationalPolynomial result;
  (places < 0 ? fmpq_poly_shift_right : fmpq_poly_shift_left)(result.value_, value_,
                                                              std::abs(places));
  return result;
}

RationalPolynomial RationalPolynomial::first_terms(slong count) const {
  RationalPolynomial result = *this;
  fmpq_poly_truncate(result.value_, count);
  return result;
}

RationalPolynomial RationalPolynomial::inverse_series(slong count) const {
  RationalPolynomial result;
  fmpq_poly_inv_series(result.value_, value_, count);
  return result;
}

}  // namespace fpmath::inline oracle::expressions
