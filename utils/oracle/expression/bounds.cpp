#include "fpmath/utils/oracle/expression/bounds.h"

#include <algorithm>

namespace fpmath::inline oracle::expressions {

Bounds::Bounds(const Ball& a, const Ball& b, slong precision) : precision_(precision) {
  Ball other;
  arb_get_lbound_arf(midpoint(low_), a.get(), precision);
  arb_get_lbound_arf(midpoint(other), b.get(), precision);
  arf_min(midpoint(low_), midpoint(low_), midpoint(other));
  arb_get_ubound_arf(midpoint(high_), a.get(), precision);
  arb_get_ubound_arf(midpoint(other), b.get(), precision);
  arf_max(midpoint(high_), midpoint(high_), midpoint(other));
}

std::optional<Bounds> Bounds::of(const Ball& x, slong precision) {
  return x.is_finite() ? std::optional(Bounds(x, x, precision)) : std::nullopt;
}

Ball Bounds::ball() const {
  Ball all;
  arb_set_interval_arf(all.get(), midpoint(low_), midpoint(high_), precision_);
  return all;
}

int Bounds::sign() const {
  if (arf_sgn(midpoint(low_)) > 0) return 1;
  return arf_sgn(midpoint(high_)) < 0 ? -1 : 0;
}

bool Bounds::is_above(double x) const { return arf_cmp_d(midpoint(low_), x) > 0; }
bool Bounds::is_below(double x) const { return arf_cmp_d(midpoint(high_), x) < 0; }

bool Bounds::is_small_beside(const Bounds& other) const {
  const Ball most = times_power_of_two(magnitude().high_, 2);
  return arf_cmp(midpoint(most), midpoint(other.magnitude().low_)) <= 0;
}

Bounds Bounds::magnitude() const {
  if (sign() > 0) return *this;
  Bounds size = -*this;
  if (sign() == 0) {
    arf_max(midpoint(size.high_), midpoint(size.high_), midpoint(high_));
    size.low_ = 0;
  }
  return size;
}

Bounds Bounds::within(const Bounds& other) const {
  Bounds both = *this;
  arf_max(midpoint(both.low_), midpoint(low_), midpoint(other.low_));
  arf_min(midpoint(both.high_), midpoint(high_), midpoint(other.high_));
  return both;
}

Bounds operator-(const Bounds& a) {
  Bounds negated;
  negated.precision_ = a.precision_;
  arb_neg(negated.low_.get(), a.high_.get());
  arb_neg(negated.high_.get(), a.low_.get());
  return negated;
}

Bounds operator+(const Bounds& a, const Bounds& b) {
  Bounds sum;
  const slong bits = sum.precision_ = std::max(a.precision_, b.precision_);
  arf_add(midpoint(sum.low_), midpoint(a.low_), midpoint(b.low_), bits, ARF_RND_FLOOR);
  arf_add(midpoint(sum.high_), midpoint(a.high_), midpoint(b.high_), bits, ARF_RND_CEIL);
  return sum;
}

template <typename Operator>
Bounds Bounds::over_corners(const Bounds& a, const Bounds& b, const Operator& apply) {
  Bounds all;
  const slong bits = all.precision_ = std::max(a.precision_, b.precision_);
  arf_pos_inf(midpoint(all.low_));
  arf_neg_inf(midpoint(all.high_));
  Ball corner;
  for (const Ball* x : {&a.low_, &a.high_}) {
    for (const Ball* y : {&b.low_, &b.high_}) {
      apply(midpoint(corner), midpoint(*x), midpoint(*y), bits, ARF_RND_FLOOR);
      arf_min(midpoint(all.low_), midpoint(all.low_), midpoint(corner));
      apply(midpoint(corner), midpoint(*x), midpoint(*y), bits, ARF_RND_CEIL);
      arf_max(midpoint(all.high_), midpoint(all.high_), midpoint(corner));
      if (b.is_point()) break;
    }
    if (a.is_point()) break;
  }
  return all;
}

Bounds operator*(const Bounds& a, const Bounds& b) {
  return Bounds::over_corners(
      a, b, [](arf_ptr z, arf_srcptr x, arf_srcptr y, slong bits, arf_rnd_t mode) {
        arf_mul(z, x, y, bits, mode);
      });
}

Bounds operator/(const Bounds& a, const Bounds& b) { return Bounds::over_corners(a, b, arf_div); }

}  // namespace fpmath::inline oracle::expressions
