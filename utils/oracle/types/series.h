#pragma once

#include "fpmath/utils/oracle/types/ball.h"

#include <arb_poly.h>

namespace fpmath::inline oracle {

/// A truncated power series in u whose coefficients are balls. A function of a series encloses
/// the Taylor coefficients of that function at every point of the constant term's ball.
class Series {
 public:
  /// `centre + scale * u`. Results keep `length` terms, computed with `precision` bits.
  Series(const Ball& centre, const Ball& scale, slong length, slong precision);
  Series(const Series& other);
  Series(Series&& other) noexcept;
  Series& operator=(Series other) noexcept;
  ~Series() { arb_poly_clear(terms_); }

  [[nodiscard]] slong length() const { return length_; }
  [[nodiscard]] slong precision() const { return precision_; }
  /// -1 if every term is exactly zero.
  [[nodiscard]] slong degree() const { return arb_poly_degree(terms_); }
  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] Ball operator[](slong k) const;
  void set(slong k, const Ball& coefficient);

  /// A constant with this series' length and precision.
  [[nodiscard]] Series constant(const Ball& value) const;
  [[nodiscard]] Series log_of(ulong n) const;
  [[nodiscard]] Series pi() const;
  /// A series of this length, of which no term is known.
  [[nodiscard]] Series indeterminate() const;

  /// These terms, whose results have another length and precision.
  [[nodiscard]] Series with(slong length, slong precision) const;
  /// This divided by u^count. Its last `count` terms are not to be used.
  [[nodiscard]] Series without_first(slong count) const;
  /// f(inner), where this is f(inner[0] + u).
  [[nodiscard]] Series about(const Series& inner) const;

  /// One of Arb's `_series` functions, of this series.
  using Unary = void (*)(arb_poly_struct*, const arb_poly_struct*, slong, slong);
  [[nodiscard]] Series apply(Unary function) const;

  friend Series operator+(const Series& a, const Series& b);
  friend Series operator-(const Series& a, const Series& b);
  friend Series operator*(const Series& a, const Series& b);
  friend Series operator/(const Series& a, const Series& b);

 private:
  Series(slong length, slong precision);

  using Binary = void (*)(arb_poly_struct*, const arb_poly_struct*, const arb_poly_struct*, slong,
                          slong);
  [[nodiscard]] Series apply(Binary function, const Series& other) const;

  arb_poly_t terms_;
  slong length_;
  slong precision_;
};

inline Series operator+(const Series& a, double b) { return a + a.constant(b); }
inline Series operator-(const Series& a, double b) { return a - a.constant(b); }
inline Series operator-(double a, const Series& b) { return b.constant(a) - b; }
inline Series operator*(const Series& a, double b) { return a * a.constant(b); }
inline Series operator/(double a, const Series& b) { return b.constant(a) / b; }

inline Series operator-(const Series& a) { return 0 - a; }

inline Series exp(const Series& x) { return x.apply(arb_poly_exp_series); }
inline Series log(const Series& x) { return x.apply(arb_poly_log_series); }
inline Series log1p(const Series& x) { return x.apply(arb_poly_log1p_series); }
inline Series sqrt(const Series& x) { return x.apply(arb_poly_sqrt_series); }
inline Series sin(const Series& x) { return x.apply(arb_poly_sin_series); }
inline Series sin_pi(const Series& x) { return x.apply(arb_poly_sin_pi_series); }
inline Series cos(const Series& x) { return x.apply(arb_poly_cos_series); }
inline Series tan(const Series& x) { return x.apply(arb_poly_tan_series); }
inline Series asin(const Series& x) { return x.apply(arb_poly_asin_series); }
inline Series acos(const Series& x) { return x.apply(arb_poly_acos_series); }
inline Series atan(const Series& x) { return x.apply(arb_poly_atan_series); }
Series expm1(const Series& x);
/// The absolute value and the argument of x + iy. The ball of y does not hold 0.
inline Series modulus_of(const Series& x, const Series& y) { return sqrt(x * x + y * y); }
Series angle_of(const Series& x, const Series& y);

}  // namespace fpmath::inline oracle
