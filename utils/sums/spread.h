// How far computed sums lie from the exact sum, and from each other.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <set>
#include <span>

#include "fpmath/math/exact_sum.h"

namespace fpmath::inline sums {

/// `result` - `exact` in ULPs of `exact`, by the harness's definition but with a sign. It is 0 for
/// a correct NaN or infinity, and infinite for a wrong NaN or a missed infinite term.
template <Summable F>
[[nodiscard]] double signed_ulp_error(F result, const ExactSum& exact) {
  using Traits = FormatTraits<F>;
  const FPBits<F> bits(result);
  if (!bits.is_finite() && bits.same_result(FPBits(exact.rounded<F>()))) return 0;
  if (bits.is_nan() || !std::isfinite(exact.rounded<double>(Rounding::zero))) {
    return std::numeric_limits<double>::infinity();
  }
  ExactSum difference = exact;
  if (bits.is_inf()) {
    difference.add_integer(bits.is_negative() ? 1 : -1, Traits::emax + 1);
  } else {
    difference.add(-result);
  }
  const int binade = std::max(exact.exponent().value_or(Traits::emin), Traits::emin);
  return -difference.scaled(Traits::fraction_width - binade);
}

/// Several attempts at one sum. Errors are in ULPs of the exact sum.
struct SumSpread {
  std::size_t runs = 0;
  /// Results with different bits; all NaNs count as one.
  std::size_t distinct = 0;
  double max_ulp = 0;
  /// From the lowest result to the highest.
  double spread_ulp = 0;
};

/// `results` must not be empty.
template <Summable F>
[[nodiscard]] SumSpread spread_of(std::span<const F> results, const ExactSum& exact) {
  std::set<typename FPBits<F>::Bits> encodings;
  std::set<double> errors;
  for (const F x : results) {
    encodings.insert((std::isnan(x) ? FPBits<F>::quiet_nan() : FPBits(x)).bits());
    errors.insert(signed_ulp_error(x, exact));
  }
  const double low = *errors.begin();
  const double high = *errors.rbegin();
  SumSpread spread{results.size(), encodings.size(), std::max(std::abs(low), std::abs(high)), 0};
  if (spread.distinct > 1)
    spread.spread_ulp = std::isinf(spread.max_ulp) ? spread.max_ulp : high - low;
  return spread;
}

}  // namespace fpmath::inline sums
