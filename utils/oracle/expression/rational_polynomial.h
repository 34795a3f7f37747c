#pragma once

#include <optional>
#include <string>

#include "fpmath/utils/oracle/expression/bounds.h"

#include <flint/fmpq_poly.h>

namespace fpmath::inline oracle::expressions {

/// Owns a polynomial with rational coefficients. Its arithmetic is exact.
class RationalPolynomial {
 public:
  RationalPolynomial(slong whole = 0) {
    fmpq_poly_init(value_);
    if (whole != 0) fmpq_poly_set_si(value_, whole);
  }
  /// The midpoint of `x`, whose exponent is moderate.
  explicit RationalPolynomial(const Ball& x);
  RationalPolynomial(const RationalPolynomial& other) : RationalPolynomial() {
    fmpq_poly_set(value_, other.value_);
  }
  RationalPolynomial(RationalPolynomial&& other) noexcept : RationalPolynomial() {
    fmpq_poly_swap(value_, other.value_);
  }
  RationalPolynomial& operator=(RationalPolynomial other) noexcept {
    fmpq_poly_swap(value_, other.value_);
    return *this;
  }
  ~RationalPolynomial() { fmpq_poly_clear(value_); }

  [[nodiscard]] static RationalPolynomial variable();
  /// digits * 10^exponent.
  [[nodiscard]] static RationalPolynomial decimal(const std::string& digits, slong exponent);

  /// -1 for zero.
  [[nodiscard]] slong degree() const { return fmpq_poly_degree(value_); }
  [[nodiscard]] bool is_zero() const { return degree() < 0; }
  /// The bits of the longest numerator and the denominator.
  [[nodiscard]] slong bits() const;
  /// The common denominator without its factors of 2, rounded up to a double.
  [[nodiscard]] double odd_denominator() const;
  /// It is exact, whatever the precision, if `odd_denominator()` is 1.
  [[nodiscard]] Ball coefficient(slong k, slong precision) const;
  /// Holds its values for the variable in `x`.
  [[nodiscard]] Bounds over(const Bounds& x) const;
  /// This, of `inner`.
  [[nodiscard]] RationalPolynomial of(const RationalPolynomial& inner) const {
    return apply(fmpq_poly_compose, *this, inner);
  }
  /// The largest integer that is not above a constant.
  [[nodiscard]] RationalPolynomial floor() const;
  /// A positive constant to a constant power, if that is a rational number of moderate length.
  [[nodiscard]] std::optional<RationalPolynomial> power(const RationalPolynomial& exponent) const;

  /// Times the variable to the power `places`, without the terms that fall below the constant.
  [[nodiscard]] RationalPolynomial shifted(slong places) const;
  [[nodiscard]] RationalPolynomial first_terms(slong count) const;
  [[nodiscard]] RationalPolynomial term(slong k) const { return shifted(-k).first_terms(1); }
  /// The first terms of 1 over this, whose constant term is not zero.
  [[nodiscard]] RationalPolynomial inverse_series(slong count) const;

  friend RationalPolynomial operator+(const RationalPolynomial& a, const RationalPolynomial& b) {
    return apply(fmpq_poly_add, a, b);
  }
  friend RationalPolynomial operator-(const RationalPolynomial& a, const RationalPolynomial& b) {
    return apply(fmpq_poly_sub, a, b);
  }
  friend RationalPolynomial operator*(const RationalPolynomial& a, const RationalPolynomial& b) {
    return apply(fmpq_poly_mul, a, b);
  }
  /// Without the remainder. `b` is not zero.
  friend RationalPolynomial operator/(const RationalPolynomial& a, const RationalPolynomial& b) {
    return apply(fmpq_poly_div, a, b);
  }
  friend bool operator==(const RationalPolynomial& a, const RationalPolynomial& b) {
    return fmpq_poly_equal(a.value_, b.value_) != 0;
  }

 private:
  using Binary = void (*)(fmpq_poly_struct*, const fmpq_poly_struct*, const fmpq_poly_struct*);
  static RationalPolynomial apply(Binary operation, const RationalPolynomial& a,
                                  const RationalPolynomial& b) {
    RationalPolynomial result;
    operation(result.value_, a.value_, b.value_);
    return result;
  }

  fmpq_poly_t value_;
};

}  // namespace fpmath::inline oracle::expressions
