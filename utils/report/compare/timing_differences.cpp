#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/report/phrases.h"

namespace fpmath::report {
namespace {

/// The share of the old median by which noise alone can move it. `before.median` is positive.
double noise_between(const Measurement& before, const Measurement& after) {
  // The 99th percentile of Student's t, from 2 degrees of freedom up.
  constexpr std::array quantiles{6.97, 4.55, 3.75, 3.37, 3.15, 3.0, 2.9, 2.83, 2.77};
  constexpr double without_repetitions = 0.25;
  // A median's standard error over a mean's: sqrt(pi / 2).
  constexpr double median_factor = 1.2533;
  const auto standard_error = [](const Measurement& series) {
    const auto count = static_cast<double>(std::max<std::uint64_t>(series.repetitions, 1));
    return median_factor * series.spread / std::sqrt(count);
  };
  const double error = std::hypot(standard_error(before), standard_error(after)) / before.median;
  if (before.repetitions < 2 || after.repetitions < 2)
    return std::max(without_repetitions, quantiles.back() * error);
  const std::uint64_t place = before.repetitions + after.repetitions - 4;
  return quantiles[std::min<std::uint64_t>(place, quantiles.size() - 1)] * error;
}

Differences series_differences(const Measurement& before, const Measurement& after,
                               const std::string& what, double tolerance) {
  const double growth = after.median / before.median - 1;
  if (std::abs(growth) <= tolerance) return {};
  const double noise = noise_between(before, after);
  const Change trend = growth > 0 ? Change::worse : Change::better;
  const bool repeated = std::min(before.repetitions, after.repetitions) > 1;
  return {{std::abs(growth) > noise ? trend : Change::inconclusive,
           fmt::format("{}, {:+.1f}%; noise allows {:.1f}%{}", what, 100 * growth, 100 * noise,
                       repeated ? "" : " without --benchmark_repetitions")}};
}

/// Whether every library that took turns with a yardstick, in both runs, kept its ratio to it.
bool rivals_moved_alike(const BenchmarkRow& before, const BenchmarkRow& after, double tolerance) {
  bool any = false;
  for (const auto& [library, now] : after.rivals.entries) {
    const double* then = before.rivals.find(library);
    if (then == nullptr) continue;
    if (std::abs(now / *then - 1) > tolerance) return false;
    any = true;
  }
  return any;
}

}  // namespace

Differences differences(const BenchmarkRow& before, const BenchmarkRow& after,
                        const CompareOptions& options) {
  if (!after.error.empty()) {
    if (!before.error.empty()) return {};
    return {{Change::missing, "it no longer runs: " + after.error}};
  }
  if (!before.error.empty()) return {{Change::added, "it now runs"}};
  const std::string times =
      fmt::format("{} -> {}", time_text(before.median_ns), time_text(after.median_ns));
  if (before.ratio && after.ratio && before.yardstick == after.yardstick &&
      (before.rivals.empty() || after.rivals.empty())) {
    return series_differences(
        *before.ratio, *after.ratio,
        fmt::format("{}; ratio to {} {:.3g} -> {:.3g}", times, after.yardstick,
                    before.ratio->median, after.ratio->median),
        options.tolerance);
  }
  if (before.median_ns == after.median_ns) return {};
  if (before.median_ns == 0 || after.median_ns == 0) return {{Change::inconclusive, times}};
  Differences found = series_differences(before.times(), after.times(), times, options.tolerance);
  if (!found.empty() && rivals_moved_alike(before, after, options.tolerance)) {
    found[0].change = Change::inconclusive;
    found[0].text += "; its rivals moved alike, as if the machine did";
  }
  return found;
}

}  // namespace fpmath::report
