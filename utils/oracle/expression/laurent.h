#pragma once

#include <optional>

#include "fpmath/utils/oracle/expression/rational_polynomial.h"
#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle::expressions {

/// The first terms of t^order (c0 + c1 t + ...), for a small positive t. The leading ones are exact
/// rationals as far as they can be, so that they cancel; the others are balls.
class Laurent {
 public:
  static constexpr slong max_terms = 20;

  /// The first `known` of `terms` hold, and the first `exact` of `head`.
  Laurent(slong order, const Series& terms, slong known, RationalPolynomial head, slong exact);
  [[nodiscard]] static Laurent exactly(const RationalPolynomial& polynomial, slong precision);
  [[nodiscard]] static Laurent constant(const Ball& value, slong precision);

  [[nodiscard]] slong order() const { return order_; }
  [[nodiscard]] slong precision() const { return terms_.precision(); }
  /// 1 or -1 for every t that is small enough; 0 if that is not known.
  [[nodiscard]] int sign() const;

  /// The limit as t falls to 0. The ball is not finite if there is none, or if it is not known.
  [[nodiscard]] Ball limit() const;
  [[nodiscard]] std::optional<RationalPolynomial> exact_limit() const;

  /// `sign()` is not 0.
  [[nodiscard]] Laurent inverse() const;
  /// f of this, whose limit is finite. `outer` is f(limit + t).
  [[nodiscard]] Laurent inside(const Laurent& outer) const;

  friend Laurent operator+(const Laurent& a, const Laurent& b);
  friend Laurent operator*(const Laurent& a, const Laurent& b);
  friend Laurent operator-(const Laurent& a) { return a * exactly(-1, a.precision()); }
  friend Laurent operator+(const Laurent& a, const RationalPolynomial& b) {
    return a + exactly(b, a.precision());
  }

 private:
  /// This series from a lower order on, so with zeros in front.
  [[nodiscard]] Laurent from(slong order) const;

  slong order_;
  Series terms_;
  slong known_;
  RationalPolynomial head_;
  slong exact_;
};

}  // namespace fpmath::inline oracle::expressions
