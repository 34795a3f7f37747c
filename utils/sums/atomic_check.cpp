#include "fpmath/utils/sums/atomic_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "fpmath/utils/sums/random_terms.h"

namespace fpmath::inline sums {
namespace {

void count_once(const AtomicAdder& add, std::span<const float> ones, std::span<float> old,
                CountingTrial& trial) {
  const auto items = static_cast<float>(ones.size());
  const float missing = std::abs(add(0, ones, old).result - items);
  ++trial.launches;
  if (missing == 0) return;
  ++trial.wrong_launches;
  trial.lost_updates += static_cast<std::uint64_t>(std::fmin(std::ceil(missing), items));
}

std::uint64_t missing_counts(std::span<const float> old) {
  std::vector<bool> seen(old.size());
  for (const float x : old) {
    if (x >= 0 && x < static_cast<float>(old.size()) && x == std::floor(x)) {
      seen[static_cast<std::size_t>(x)] = true;
    }
  }
  return std::count(seen.begin(), seen.end(), false);
}

SpecialValue outcome(const AtomicAdder& add, float start, std::span<const float> terms,
                     float expected) {
  const FPBits result(add(start, terms, {}).result);
  if (result.same_result(FPBits(expected))) return SpecialValue::kept;
  return result.is_zero() && FPBits(expected).is_subnormal() ? SpecialValue::flushed
                                                             : SpecialValue::lost;
}

/// `items` additions are enough to contend.
void probe_special_values(const AtomicAdder& add, std::size_t items, AtomicReport& report) {
  report.subnormal_term = outcome(add, 0, std::array{1e-40F}, 1e-40F);
  report.subnormal_sum = outcome(add, 0x1.8p-126F, std::array{-0x1p-126F}, 0x1p-127F);

  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  std::vector<float> terms(1024, 1);
  report.nan = outcome(add, nan, terms, nan);
  terms[terms.size() / 2] = nan;
  if (report.nan == SpecialValue::kept) report.nan = outcome(add, 0, terms, nan);

  // Losing the sign takes a race, so it gets several chances.
  terms.assign(items, -0.0F);
  report.negative_zero = SpecialValue::kept;
  for (int i = 0; i < 4 && report.negative_zero == SpecialValue::kept; ++i) {
    report.negative_zero = outcome(add, -0.0F, terms, -0.0F);
  }
}

void time_launches(const AtomicAdder& add, const AtomicOptions& options, AtomicReport& report) {
  const std::vector<float> terms = timed_terms(options.items);
  std::vector<float> results;
  std::vector<double> times;
  for (int i = 0; i < options.iterations; ++i) {
    const AtomicLaunch launch = add(0, terms, {});
    results.push_back(launch.result);
    times.push_back(launch.seconds);
  }
  std::ranges::sort(times);
  report.adds_per_second = static_cast<double>(terms.size()) / times[(times.size() - 1) / 2];
  ExactSum exact;
  exact.add(terms);
  report.spread = spread_of<float>(results, exact);
}

}  // namespace

std::string_view name(SpecialValue outcome) {
  constexpr std::array<std::string_view, 3> names{"kept", "flushed", "lost"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string_view name(AtomicVerdict verdict) {
  constexpr std::array<std::string_view, 3> names{"atomic", "not-atomic", "inconclusive"};
  return names[static_cast<std::size_t>(verdict)];
}

std::vector<float> timed_terms(std::size_t count) {
  std::vector<float> terms = random_terms<float>(count, 4);
  for (float& x : terms) x = std::abs(x);
  return terms;
}

CountingTrial size_by_control(const AtomicDevice& device) {
  const AtomicAdder& control = device.control;
  // A GPU fails at once, and must not get more: its compare-exchange loop takes quadratic time. A
  // CPU can finish a small launch on one thread before a second wakes.
  constexpr std::size_t most_items = std::size_t{1} << 22;
  constexpr int usual_launches = 8;
  constexpr int most_launches = 64;
  constexpr int enough_failures = 6;
  for (std::size_t items = std::size_t{1} << (device.is_cpu ? 20 : 14);; items *= 4) {
    const std::vector<float> ones(items, 1);
    CountingTrial trial{items};
    while (trial.launches < usual_launches) count_once(control, ones, {}, trial);
    if (trial.wrong_launches >= enough_failures) return trial;
    if (items < most_items) continue;
    while (trial.launches < most_launches && trial.wrong_launches < enough_failures) {
      count_once(control, ones, {}, trial);
    }
    return trial;
  }
}

AtomicReport check_route(const AtomicRoute& route, const CountingTrial& control,
                         const AtomicOptions& options) {
  AtomicReport report;
  const bool check_old = options.check_old_values && route.returns_old_value;
  report.counting.items = std::max(control.items, options.items);
  const std::vector<float> ones(report.counting.items, 1);
  std::vector<float> old(check_old ? ones.size() : 0);
  std::uint64_t wrong_old = 0;
  while (report.counting.launches < control.launches) {
    count_once(route.add, ones, old, report.counting);
    wrong_old += missing_counts(old);
  }
  if (check_old) report.wrong_old_values = wrong_old;
  if (report.counting.wrong_launches > 0 || wrong_old > 0) {
    report.verdict = AtomicVerdict::not_atomic;
  } else if (control.wrong_launches > 0) {
    report.verdict = AtomicVerdict::atomic;
  }
  probe_special_values(route.add, control.items, report);
  time_launches(route.add, options, report);
  return report;
}

bool AtomicDeviceReport::passed() const {
  return std::ranges::none_of(routes, [](const AtomicRouteReport& route) {
    const auto* report = std::get_if<AtomicReport>(&route.outcome);
    return report != nullptr && report->verdict == AtomicVerdict::not_atomic;
  });
}

AtomicDeviceReport check_device(const AtomicDevice& device, const AtomicOptions& options) {
  AtomicDeviceReport report{device.platform, device.name};
  for (const AtomicRoute& route : device.routes) {
    if (route.why_not) {
      report.routes.push_back({route.name, *route.why_not});
      continue;
    }
    if (!report.control) report.control = size_by_control(device);
    report.routes.push_back({route.name, check_route(route, *report.control, options)});
  }
  return report;
}

}  // namespace fpmath::inline sums
