#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

namespace fpmath::inline support {

/// Such as "45 seconds" or "3.1 years".
[[nodiscard]] std::string duration_text(double seconds);

/// Says on standard error how long some work will take, if that is over two minutes.
void announce_duration(double seconds);

/// A line on standard error with the share done and the time left. It appears only on a terminal,
/// after half a second, and is erased on destruction. Anywhere, a note soon tells of a long run.
/// One thread at a time may use it.
class Progress {
 public:
  Progress(std::string label, bool wanted);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// `done` is in [0, 1].
  void show(double done);
  /// `announce_duration`, at most once.
  void announce(double seconds_left);
  /// Since construction.
  [[nodiscard]] double seconds() const;

 private:
  std::string label_;
  bool may_announce_;
  bool enabled_;
  /// The time and the share done at which the pace began to be measured.
  std::optional<std::pair<double, double>> pace_from_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_update_ = 0.5;
  bool shown_ = false;
};

}  // namespace fpmath::inline support
