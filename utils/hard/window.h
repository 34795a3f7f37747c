// One job of the search for hard cases: it goes through a stretch of inputs, piece by piece, until
// its share of work is spent.
#pragma once

#include "fpmath/utils/hard/findings.h"
#include "fpmath/utils/hard/scan.h"

namespace fpmath::inline hard {

/// What to look for.
struct HardGoal {
  static constexpr int most_bits = 200;

  const Curve& curve;
  /// Every input with at least so many bits. With 0, the hardest few of each job.
  int bits;
  Scanner scanner = scan_on_cpu;
  /// Whether each exact case that is met alone is kept, and not only a few.
  bool keeps_exact = false;
  /// The scans that a job gathers for one call of the scanner. A GPU needs many to be busy.
  std::size_t scans_at_once = 1;
};

struct Window {
  /// Within one of `Curve::strata`.
  Stretch inputs;
  /// The job goes from here to the last input, and then on from the first.
  Ordinal start;
  double nominal_seconds;
  /// Whether the job may take inputs far apart, where neighbours have nothing in common.
  bool may_scatter = false;
};

/// Covers at least one input. The findings do not depend on the scanner.
[[nodiscard]] HardFindings examine(const HardGoal& goal, const Window& window);

/// For one input, near the window's start.
struct Outlook {
  double nominal_seconds;
  /// The share of that which a scanner does.
  double scanning_seconds;
  /// The chance that it is listed.
  double cases;
};
[[nodiscard]] Outlook outlook(const HardGoal& goal, const Window& window);

}  // namespace fpmath::inline hard
