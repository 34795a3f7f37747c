#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fpmath/utils/oracle/proof/polynomial.h"
#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle {

/// A polynomial in u that, with its remainder, encloses f(centre + radius * u) for all |u| <= 1.
class TaylorModel {
 public:
  /// `radius` may be negative. The model is not finite if `f` is not smooth on the interval.
  TaylorModel(const std::function<Series(const Series&)>& f, double centre, double radius,
              slong precision);

  /// A ball that holds every value.
  [[nodiscard]] Ball range() const;
  /// The coefficients, from the constant one, and a ball around zero that holds the remainder.
  [[nodiscard]] const std::vector<Ball>& terms() const { return terms_; }
  [[nodiscard]] const Ball& remainder() const { return remainder_; }
  /// The value at the centre.
  [[nodiscard]] const Ball& centre_value() const { return terms_[0]; }

  /// Makes this the model of the same function with half the radius.
  void halve();
  /// Makes this the model of f minus `constant + slope * u`.
  void subtract_line(const Ball& constant, const Ball& slope);

  struct Fit {
    Polynomial polynomial;
    /// Bounds the distance from f to the polynomial as Horner's rule evaluates it in binary64,
    /// with or without FMA.
    double error;
  };
  /// The polynomial of lowest degree that, evaluated exactly, is within `tolerance` of f.
  [[nodiscard]] std::optional<Fit> fit(double tolerance) const;

 private:
  std::vector<Ball> terms_;
  /// Centred on zero.
  Ball remainder_;
};

/// Lowers `reach` until `is_done` with a model of radius 2^reach, and says whether that happened
/// before it fell below `least`. `make(reach)` gives such a model. Halving one is cheap, but its
/// remainder stays that of the wider ball, so a new one is made after so many `halvings`.
template <typename Make, typename IsDone>
[[nodiscard]] bool halve_until(int& reach, int least, int halvings, const Make& make,
                               const IsDone& is_done) {
  while (reach >= least) {
    TaylorModel model = make(reach);
    const int next_start = reach - halvings;
    for (; model.remainder().is_finite() && reach > next_start && reach >= least; --reach) {
      if (is_done(model)) return true;
      model.halve();
    }
    reach = next_start;
  }
  return false;
}

}  // namespace fpmath::inline oracle
