// How `sum` and `atomics` print errors and spreads.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "fpmath/utils/sums/spread.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::inline sums {

/// Rounded up, to two decimals or, from a million on, to three digits.
[[nodiscard]] inline std::string error_text(double ulps) {
  if (ulps < 1e6) return fmt::format("{:.2f}", std::ceil(ulps * 100) / 100);
  const double step = std::isfinite(ulps) ? std::pow(10, std::floor(std::log10(ulps)) - 2) : 1;
  return fmt::format("{:.2e}", std::ceil(ulps / step) * step);
}

[[nodiscard]] inline Json spread_json(const SumSpread& spread) {
  return {{"runs", spread.runs},
          {"distinct_results", spread.distinct},
          {"max_ulp", json_figure(spread.max_ulp)},
          {"spread_ulp", json_figure(spread.spread_ulp)}};
}

}  // namespace fpmath::inline sums
