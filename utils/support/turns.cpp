#include "fpmath/utils/support/turns.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace fpmath::inline support {
namespace {

double quantile(std::vector<double>& values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - static_cast<double>(below));
}

std::vector<double> thinned(std::span<const double> times) {
  std::vector<double> kept(std::min<std::size_t>(times.size(), 64));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = times[i * times.size() / kept.size()];
  return kept;
}

/// The largest k such that, for m and n times from one distribution, Mann and Whitney's U is below
/// k with a probability of at most 0.5%.
std::size_t unlikely_pairs(std::size_t m, std::size_t n) {
  // U's distribution is the coefficients of the product of (1 - q^(n+i)) / (1 - q^i) * i / (n+i).
  std::vector<double> chances(m * n / 2 + 1);
  chances[0] = 1;
  for (std::size_t i = 1; i <= m; ++i) {
    for (std::size_t u = i; u < chances.size(); ++u) chances[u] += chances[u - i];
    for (std::size_t u = chances.size(); u-- > n + i;) chances[u] -= chances[u - n - i];
    for (double& chance : chances) chance *= static_cast<double>(i) / static_cast<double>(n + i);
  }
  std::size_t k = 0;
  double sum = chances[0];
  while (sum <= 0.005) sum += chances[++k];
  return k;
}

}  // namespace

bool wants_another_turn(int turns, double seconds, std::optional<int> wanted) {
  if (wanted) return turns < *wanted;
  return turns < fewest_turns || (turns < 15 && seconds < 2);
}

double median(std::vector<double> values) { return quantile(values, 0.5); }

double spread(std::vector<double> times) {
  const double width = quantile(times, 0.75) - quantile(times, 0.25);
  return width == 0 ? 0 : width / quantile(times, 0.5);
}

Ratio ratio_of(std::span<const double> times, std::span<const double> rivals) {
  const double value =
      median({times.begin(), times.end()}) / median({rivals.begin(), rivals.end()});
  const std::vector<double> own = thinned(times);
  const std::vector<double> others = thinned(rivals);
  std::vector<double> ratios;
  for (const double time : own) {
    for (const double other : others) ratios.push_back(time == other ? 1 : time / other);
  }
  std::ranges::sort(ratios);
  const std::size_t k = unlikely_pairs(own.size(), others.size());
  if (k == 0) return {value, 0, HUGE_VAL};
  return {value, std::min(value, ratios[k - 1]), std::max(value, ratios[ratios.size() - k])};
}

std::string ratio_text(const Ratio& ratio) {
  if (!ratio.bounded()) return fmt::format("unknown in fewer than {} turns", fewest_turns);
  return fmt::format("{} ({:.2f} to {:.2f})",
                     ratio.beyond_noise() ? fmt::format("{:.2f}x", ratio.value) : "within noise",
                     ratio.low, ratio.high);
}

double seconds_without_core(pid_t process) {
  double longest = 0;
  std::error_code gone;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), gone), end;
       task != end; task.increment(gone)) {
    double running = 0;
    double waiting = 0;
    std::ifstream(task->path() / "schedstat") >> running >> waiting;
    longest = std::max(longest, waiting / 1e9);
  }
  return longest;
}

std::optional<std::string> busy_warning(double without_core, double seconds) {
  if (without_core <= 0.1 * seconds) return std::nullopt;
  return fmt::format(
      "These times cannot be trusted: a thread waited for a core {:.0f}% of the time. The machine "
      "is busy, or has fewer cores than there are threads.",
      100 * std::min(without_core / seconds, 1.0));
}

CoreWatch::CoreWatch() : without_core_(seconds_without_core(getpid())) {}

std::optional<std::string> CoreWatch::warning() const {
  const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start_;
  return busy_warning(seconds_without_core(getpid()) - without_core_, passed.count());
}

}  // namespace fpmath::inline support
