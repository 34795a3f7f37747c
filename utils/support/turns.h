// Timing rivals in turns, and telling a difference from noise.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fpmath::inline support {

/// With fewer times of each rival, even a clean separation is too likely to be chance.
inline constexpr int fewest_turns = 5;

/// Whether to take another turn after `turns` that took `seconds` in all. Unless the user has
/// `wanted` a number, there are `fewest_turns`, and up to 15 while they are quick. It never depends
/// on who is ahead.
[[nodiscard]] bool wants_another_turn(int turns, double seconds, std::optional<int> wanted);

/// `values` is not empty.
[[nodiscard]] double median(std::vector<double> values);

/// The width of the middle half of `times` over their median: 0 for one time.
[[nodiscard]] double spread(std::vector<double> times);

/// How many times as long one rival takes as another.
struct Ratio {
  /// Of the medians.
  double value = 1;
  /// Hodges and Lehmann's 99% interval, which assumes no distribution. With too few times it is
  /// from 0 to infinity.
  double low = 0;
  double high = 0;

  [[nodiscard]] bool bounded() const { return low > 0; }
  [[nodiscard]] bool beyond_noise() const { return low > 1 || high < 1; }
};

/// Neither is empty. Of a long series, 64 evenly spaced times are used.
[[nodiscard]] Ratio ratio_of(std::span<const double> times, std::span<const double> rivals);

/// Such as "5.31x (5.02 to 5.77)", or "within noise (0.91 to 1.20)".
[[nodiscard]] std::string ratio_text(const Ratio& ratio);

/// The longest time that a living thread of `process` has been ready to run but without a core.
[[nodiscard]] double seconds_without_core(pid_t process);

/// A sentence if work of `seconds` spent so much of them `without_core` that its times mislead.
[[nodiscard]] std::optional<std::string> busy_warning(double without_core, double seconds);

/// Tells whether this process's threads have had to wait for cores since it was made.
class CoreWatch {
 public:
  CoreWatch();
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double without_core_;
};

}  // namespace fpmath::inline support
