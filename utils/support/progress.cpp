#include "fpmath/utils/support/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include "fpmath/utils/support/printable.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline support {

/// In seconds.
constexpr double long_run = 120;

std::string duration_text(double seconds) {
  constexpr std::pair<double, const char*> units[]{
      {365.25 * 86400, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}};
  for (const auto& [size, unit] : units) {
    if (seconds >= 2 * size) return fmt::format("{:.3g} {}", seconds / size, unit);
  }
  return fmt::format("{:.3g} seconds", seconds);
}

void announce_duration(double seconds) {
  if (seconds > long_run)
    fmt::print(stderr, "fpmath: note: this will take about {}\n", duration_text(seconds));
}

Progress::Progress(std::string label, bool wanted)
    : label_(std::move(label)),
      may_announce_(wanted),
      enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_) write_whole(STDERR_FILENO, "\r\033[K");
}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::announce(double seconds_left) {
  if (!may_announce_ || seconds_left <= long_run) return;
  may_announce_ = false;
  if (shown_) write_whole(STDERR_FILENO, "\r\033[K");
  announce_duration(seconds_left);
}

void Progress::show(double done) {
  const double elapsed = seconds();
  // The first seconds go into setting up, and tell nothing of the pace.
  constexpr double step = 2;
  if (!pace_from_ && elapsed > step) pace_from_ = {elapsed, done};
  if (const auto [since, then] = pace_from_.value_or(std::pair(elapsed, done));
      elapsed > since + step && done > then)
    announce((1 - done) * (elapsed - since) / (done - then));
  if (!enabled_ || done <= 0 || elapsed < next_update_) return;
  next_update_ = elapsed + 0.2;
  shown_ = true;
  const auto left = static_cast<long>(elapsed * (1 - done) / done) + 1;
  // `stderr` would escape the characters that control the terminal.
  write_whole(STDERR_FILENO, fmt::format("\r\033[K{}: {:.0f}%, {}:{:02} left", printable(label_),
                                         100 * done, left / 60, left % 60));
}

}  // namespace fpmath::inline support
