#include "fpmath/utils/oracle/proof/taylor_model.h"

#include <cmath>

namespace fpmath::inline oracle {
namespace {

/// The degree of the model. The terms above `Polynomial::max_degree` are economised away, and
/// they push the remainder, which Arb overestimates on wide balls, further down.
constexpr int order = 12;

/// Row n holds the coefficients of T_n / 2^(n-1), the monic Chebyshev polynomial. All are exact.
constexpr auto monic_chebyshev = [] {
  std::array<std::array<double, order + 1>, order + 1> rows{};
  rows[0][0] = rows[1][1] = 1;
  for (int n = 2; n <= order; ++n) {
    for (int k = 0; k <= n; ++k) {
      rows[n][k] = (k > 0 ? rows[n - 1][k - 1] : 0) - rows[n - 2][k] / (n == 2 ? 2 : 4);
    }
  }
  return rows;
}();

}  // namespace

TaylorModel::TaylorModel(const std::function<Series(const Series&)>& f, double centre,
                         double radius, slong precision) {
  // Lagrange's remainder is the next term of the series about some point of the interval.
  Ball interval = centre;
  interval.widen(radius);
  remainder_.widen(f(Series(interval, radius, order + 2, 64))[order + 1]);
  terms_.resize(order + 1);
  if (!remainder_.is_finite()) return;
  const Series series = f(Series(centre, radius, order + 1, precision));
  for (int k = 0; k <= order; ++k) terms_[k] = series[k];
}

Ball TaylorModel::range() const {
  Ball all = terms_[0];
  for (int k = 1; k <= order; ++k) all.widen(terms_[k]);
  all.widen(remainder_);
  return all;
}

void TaylorModel::halve() {
  for (int k = 1; k <= order; ++k) arb_mul_2exp_si(terms_[k].get(), terms_[k].get(), -k);
  arb_mul_2exp_si(remainder_.get(), remainder_.get(), -(order + 1));
}

void TaylorModel::subtract_line(const Ball& constant, const Ball& slope) {
  terms_[0] = terms_[0] - constant;
  terms_[1] = terms_[1] - slope;
}

std::optional<TaylorModel::Fit> TaylorModel::fit(double tolerance) const {
  if (!(remainder_.upper() <= tolerance) || !(range().upper() < 0x1p1000)) return std::nullopt;

  // Subtracting a multiple of the monic Chebyshev polynomial removes the leading term at the cost
  // of that polynomial's largest value on [-1, 1], which is 2^(1-n).
  std::vector<Ball> terms = terms_;
  Ball error = remainder_;
  int degree = order;
  for (; degree > 0; --degree) {
    Ball grown = error;
    grown.widen(terms[degree] * std::ldexp(1, 1 - degree));
    if (!(grown.upper() <= tolerance)) break;
    error = std::move(grown);
    for (int k = degree - 2; k >= 0; k -= 2) {
      arb_submul(terms[k].get(), terms[degree].get(), Ball(monic_chebyshev[degree][k]).get(), 128);
    }
  }
  if (degree > Polynomial::max_degree) return std::nullopt;

  // Horner's rule rounds term k at most 2k + 1 times; one more covers the second-order effects.
  Polynomial polynomial{.degree = degree};
  for (int k = 0; k <= degree; ++k) {
    polynomial.coefficients[k] = terms[k].nearest();
    error.widen(terms[k] - polynomial.coefficients[k]);
    error.widen(Ball(polynomial.coefficients[k]) * ((2 * k + 2) * 0x1p-53));
  }
  error.widen(0x1p-1000);  // Underflow in the evaluation.
  return Fit{polynomial, error.upper()};
}

}  // namespace fpmath::inline oracle
