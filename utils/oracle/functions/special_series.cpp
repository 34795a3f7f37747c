#include "fpmath/utils/oracle/functions/special_series.h"

#include <arb_hypgeom.h>

#include <array>
#include <utility>

namespace fpmath::inline oracle {
namespace {

bool is_negative(const Series& x) { return arb_is_negative(x[0].get()) != 0; }

using BesselFunction = void (*)(arb_ptr, arb_srcptr, arb_srcptr, slong);

/// At an exact point. Arb's sums cancel, so the precision grows until the result is accurate.
Ball bessel_at(BesselFunction function, int order, const Ball& x, slong precision) {
  Ball value;
  for (slong bits = precision + 16; bits <= 8 * precision + 1024; bits *= 2) {
    function(value.get(), Ball(order).get(), x.get(), bits);
    if (arb_rel_accuracy_bits(value.get()) >= precision) break;
  }
  return value;
}

/// The series of the Bessel function C(n) or, if `of_next`, of C(n+1), from their values `c` and
/// `d` at x[0]. By DLMF 10.6.2, x c' = n c - x d, and x d' = x c - (n + 1) d.
Series bessel_from_values(int n, bool of_next, const Series& x, Ball c, Ball d) {
  const Ball scale = x[1];
  const Ball ratio = scale / x[0];
  Series result = x.constant(0);
  Ball earlier_c;
  Ball earlier_d;
  for (int k = 0; k < x.length(); ++k) {
    result.set(k, of_next ? d : c);
    const Ball next(k + 1);
    Ball next_c = Ball(0) - scale * d / next;
    Ball next_d = scale * (c + ratio * earlier_c) / next - ratio * d;
    // For n = 0 these terms are zero, but their balls are not.
    if (n > 0) {
      next_c = next_c + ratio * (c * (n - k) - scale * earlier_d) / next;
      next_d = next_d - ratio * d * n / next;
    }
    earlier_c = std::exchange(c, std::move(next_c));
    earlier_d = std::exchange(d, std::move(next_d));
  }
  return result;
}

/// `value(n)` encloses the function of order n at x[0].
template <typename Value>
Series bessel_from(int order, const Series& x, const Value& value) {
  const int lower = order == 1 ? 0 : order;
  return bessel_from_values(lower, order == 1, x, value(lower), value(lower + 1));
}

/// DLMF 10.2.2.
Series bessel_j_at_zero(int order, const Series& x) {
  const Ball half = x[1] / 2;
  Series result = x.constant(0);
  Ball term = order == 0 ? Ball(1) : half;
  for (int k = 0; 2 * k + order < x.length(); ++k) {
    result.set(2 * k + order, term);
    term = term * half * half / (-(k + 1) * (k + 1 + order));
  }
  return result;
}

Ball within(const Ball& bound) {
  Ball ball;
  ball.widen(bound);
  return ball;
}

/// Hankel's P and Q, with 8 terms each. For real t the remainder of each is below its first
/// neglected term (DLMF 10.17(iii)), which from t = 128 on is below 2^-88.
std::array<Series, 2> hankel_sums(int order, const Series& t) {
  const Series inverse = 1 / t;
  std::array sums{t.constant(1), t.constant(0)};
  Series term = t.constant(1);
  for (int k = 1; k < 16; ++k) {
    const Ball factor = Ball(4 * order * order - (2 * k - 1) * (2 * k - 1)) / Ball(8 * k);
    term = term * inverse * t.constant(k % 2 == 0 ? Ball(0) - factor : factor);
    sums[k % 2] = sums[k % 2] + term;
  }
  return sums;
}

}  // namespace

/// log |x|, for a series whose constant term keeps one sign.
static Series log_abs(const Series& x) { return log(is_negative(x) ? -x : x); }

Series log_gamma(const Series& x) {
  if (!is_negative(x)) return x.apply(arb_poly_lgamma_series);
  return log(x.pi()) - log_abs(sin_pi(x)) - log_gamma(1 - x);
}

Series gamma(const Series& x) {
  if (!is_negative(x)) return exp(log_gamma(x + 1)) / x;
  return x.pi() * exp(-log_gamma(1 - x)) / sin_pi(x);
}

Series bessel_j(int order, const Series& x) {
  if (arb_is_zero(x[0].get()) != 0) return bessel_j_at_zero(order, x);
  if (arb_is_exact(x[0].get()) != 0) {
    return bessel_from(
        order, x, [&](int n) { return bessel_at(arb_hypgeom_bessel_j, n, x[0], x.precision()); });
  }
  // No derivative of J exceeds 1 on the real line (DLMF 10.14.1 with 10.6.7).
  Series result = x.constant(0);
  Ball bound = 1;
  for (slong k = 0; k < x.length(); ++k) {
    result.set(k, within(bound));
    bound = bound * x[1] / static_cast<double>(k + 1);
  }
  return result;
}

Series bessel_y(int order, const Series& x) {
  const Ball lowest = arb_is_exact(x[0].get()) != 0 ? x[0] : Ball(x[0].lower());
  if (arb_is_positive(x[0].get()) == 0) return x.indeterminate();
  const auto value = [&](int n) {
    Ball y = bessel_at(arb_hypgeom_bessel_y, n, lowest, x.precision());
    if (arb_equal(x[0].get(), lowest.get()) != 0) return y;
    // |Y| is at most the modulus, which falls as x grows (DLMF 10.9.30) and is at most |J| + |Y|.
    Ball bound = within(y);
    bound.widen(bessel_at(arb_hypgeom_bessel_j, n, lowest, x.precision()));
    return bound;
  };
  return bessel_from(order, x, value);
}

Series bessel_modulus(int order, const Series& t) {
  const auto [p, q] = hankel_sums(order, t);
  return sqrt((p * p + q * q) * 2 / (t * t.pi()));
}

Series bessel_phase(int order, const Series& t) {
  const auto [p, q] = hankel_sums(order, t);
  return atan(q / p) / t.pi();
}

}  // namespace fpmath::inline oracle
