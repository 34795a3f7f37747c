#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle {

Series::Series(slong length, slong precision) : length_(length), precision_(precision) {
  arb_poly_init(terms_);
}

Series::Series(const Ball& centre, const Ball& scale, slong length, slong precision)
    : Series(length, precision) {
  set(1, scale);
  set(0, centre);
}

Series::Series(const Series& other) : Series(other.length_, other.precision_) {
  arb_poly_set(terms_, other.terms_);
}

Series::Series(Series&& other) noexcept : Series(other.length_, other.precision_) {
  arb_poly_swap(terms_, other.terms_);
}

Series& Series::operator=(Series other) noexcept {
  arb_poly_swap(terms_, other.terms_);
  length_ = other.length_;
  precision_ = other.precision_;
  return *this;
}

Ball Series::operator[](slong k) const {
  Ball coefficient;
  arb_poly_get_coeff_arb(coefficient.get(), terms_, k);
  return coefficient;
}

void Series::set(slong k, const Ball& coefficient) {
  arb_poly_set_coeff_arb(terms_, k, coefficient.get());
}

Series Series::constant(const Ball& value) const {
  Series result(length_, precision_);
  result.set(0, value);
  return result;
}

Series Series::log_of(ulong n) const {
  Ball value;
  arb_log_ui(value.get(), n, precision_);
  return constant(value);
}

Series Series::pi() const {
  Ball value;
  arb_const_pi(value.get(), precision_);
  return constant(value);
}

bool Series::is_finite() const { return _arb_vec_is_finite(terms_->coeffs, terms_->length) != 0; }

Series Series::indeterminate() const {
  Series result(length_, precision_);
  Ball unknown;
  arb_indeterminate(unknown.get());
  for (slong k = length_ - 1; k >= 0; --k) result.set(k, unknown);
  return result;
}

Series Series::with(slong length, slong precision) const {
  Series result(length, precision);
  arb_poly_set(result.terms_, terms_);
  return result;
}

Series Series::without_first(slong count) const {
  Series result(length_, precision_);
  arb_poly_shift_right(result.terms_, terms_, count);
  return result;
}

Series Series::about(const Series& inner) const {
  Series change = inner;
  change.set(0, 0);
  return with(inner.length_, precision_).apply(arb_poly_compose_series, change);
}

Series Series::apply(Unary function) const {
  Series result(length_, precision_);
  function(result.terms_, terms_, length_, precision_);
  return result;
}

Series Series::apply(Binary function, const Series& other) const {
  Series result(length_, precision_);
  function(result.terms_, terms_, other.terms_, length_, precision_);
  return result;
}

Series expm1(const Series& x) {
  Series result = exp(x);
  Ball constant;
  arb_expm1(constant.get(), x[0].get(), x.precision());
  result.set(0, constant);
  return result;
}

Series angle_of(const Series& x, const Series& y) {
  Series angle = x.constant(0);
  // Each of these differs from the angle by a constant, wherever it is finite.
  if (x.length() > 1)
    angle =
        arf_cmpabs(arb_midref(x[0].get()), arb_midref(y[0].get())) > 0 ? atan(y / x) : -atan(x / y);
  Ball constant;
  arb_atan2(constant.get(), y[0].get(), x[0].get(), x.precision());
  angle.set(0, constant);
  return angle;
}

Series operator+(const Series& a, const Series& b) { return a.apply(arb_poly_add_series, b); }
Series operator-(const Series& a, const Series& b) { return a.apply(arb_poly_sub_series, b); }
Series operator*(const Series& a, const Series& b) { return a.apply(arb_poly_mullow, b); }
Series operator/(const Series& a, const Series& b) { return a.apply(arb_poly_div_series, b); }

}  // namespace fpmath::inline oracle
