// What an atomic addition loses, and what it does to special values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fpmath/utils/sums/atomic_route.h"
#include "fpmath/utils/sums/spread.h"

namespace fpmath::inline sums {

/// A float counts ones no further.
inline constexpr std::size_t max_atomic_items = std::size_t{1} << 24;

/// Launches that each count to `items` by adding 1.
struct CountingTrial {
  std::size_t items = 0;
  int launches = 0;
  /// The launches that ended with another count.
  int wrong_launches = 0;
  /// The total of the differences.
  std::uint64_t lost_updates = 0;
};

/// Runs the control on more and more items, until it fails reliably or a limit is reached. If it
/// never failed, the device ran nothing concurrently.
[[nodiscard]] CountingTrial size_by_control(const AtomicDevice& device);

struct AtomicOptions {
  /// The launches that are timed, and the additions in each.
  int iterations = 16;
  std::size_t items = 16384;
  bool check_old_values = false;
};

enum class SpecialValue { kept, flushed, lost };
enum class AtomicVerdict { atomic, not_atomic, inconclusive };

[[nodiscard]] std::string_view name(SpecialValue outcome);
[[nodiscard]] std::string_view name(AtomicVerdict verdict);

struct AtomicReport {
  AtomicVerdict verdict = AtomicVerdict::inconclusive;
  /// From the median launch.
  double adds_per_second = 0;
  CountingTrial counting;
  /// If they were checked: how many of the counts 0 to items - 1 no addition returned.
  std::optional<std::uint64_t> wrong_old_values;
  /// 0 + 1e-40; and two normal numbers whose sum is subnormal.
  SpecialValue subnormal_term = SpecialValue::lost;
  SpecialValue subnormal_sum = SpecialValue::lost;
  /// A NaN as the first value, and as one term among many.
  SpecialValue nan = SpecialValue::lost;
  /// Many additions of -0 to -0.
  SpecialValue negative_zero = SpecialValue::lost;
  /// Of the timed launches, which all add the same random terms.
  SumSpread spread;
};

/// Counts with `route` as often as the `control` did, and runs the other checks.
[[nodiscard]] AtomicReport check_route(const AtomicRoute& route, const CountingTrial& control,
                                       const AtomicOptions& options);

struct AtomicRouteReport {
  std::string name;
  /// The report, or why the route was not run.
  std::variant<AtomicReport, std::string> outcome;
};

struct AtomicDeviceReport {
  std::string platform;
  std::string name;
  /// From the most to the least preferred.
  std::vector<AtomicRouteReport> routes{};
  /// None if no route ran.
  std::optional<CountingTrial> control{};

  /// Whether no route was found not to be atomic.
  [[nodiscard]] bool passed() const;
};

/// Checks each route that can run.
[[nodiscard]] AtomicDeviceReport check_device(const AtomicDevice& device,
                                              const AtomicOptions& options);

/// The terms of the timed launches: positive, with exponents within +-4.
[[nodiscard]] std::vector<float> timed_terms(std::size_t count);

}  // namespace fpmath::inline sums
