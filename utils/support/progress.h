#pragma once

#include <chrono>
#include <string>

namespace fpmath::inline support {

/// Such as "45 seconds" or "3.1 years".
[[nodiscard]] std::string duration_text(double seconds);

/// Says on standard error how long some work will take, if that is over two minutes.
void announce_duration(double seconds);

/// A line on standard error with the share done and the time left. It appears only on a terminal,
/// after half a second, and is erased on destruction. One thread at a time may use it.
class Progress {
 public:
  Progress(std::string label, bool wanted);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// `done` is in [0, 1].
  void show(double done);
  /// Since construction.
  [[nodiscard]] double seconds() const;

 private:
  std::string label_;
  bool enabled_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_update_ = 0.5;
  bool shown_ = false;
};

}  // namespace fpmath::inline support
