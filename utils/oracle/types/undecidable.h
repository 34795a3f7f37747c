#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {

/// What an expression's `Evaluator` throws where it cannot tell how the value rounds, as for
/// log(8)/log(2), which no finite precision shows to be 3.
class Undecidable : public Error {
 public:
  Undecidable(std::optional<Real> boundary, std::vector<Real> bounds)
      : Error("the expression's value cannot be decided at this input"),
        near(std::move(boundary)),
        ends(std::move(bounds)) {}

  /// If it is known, the value rounded to nearest at the precision that was asked for. It is +0 for
  /// a value that is as many bits below the smallest subnormal number.
  std::optional<Real> near;
  /// Empty, or two numbers that the value lies between.
  std::vector<Real> ends;

  /// The numbers next to `near`. The value rounds as one of them does, or as `near` does.
  [[nodiscard]] std::array<Real, 2> sides() const {
    std::array both{near.value_or(Real(MPFR_PREC_MIN)), near.value_or(Real(MPFR_PREC_MIN))};
    mpfr_nextbelow(both[0]);
    mpfr_nextabove(both[1]);
    return both;
  }

  /// Whether the value is sure to be at most `distance` from `x`.
  [[nodiscard]] bool is_within(double distance, const Real& x) const {
    return !ends.empty() && std::ranges::all_of(ends, [&](const Real& end) {
      Real gap(53);
      mpfr_sub(gap, end, x, MPFR_RNDA);
      return std::abs(mpfr_get_d(gap, MPFR_RNDA)) <= distance;
    });
  }
};

}  // namespace fpmath::inline oracle
