// Where a program meets subnormals, and what flushing them does to its time and its results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/support/turns.h"
#include "fpmath/utils/trace/launch.h"
#include "fpmath/utils/trace/numbers.h"
#include "fpmath/utils/trace/sites.h"

namespace fpmath::trace {

struct Request {
  std::vector<std::string> command;
  /// What to trace. Its mode is ignored.
  Orders orders;
  /// None leaves the program its own. The first is traced; if there are several, all are timed.
  std::vector<Denormals> modes;
  std::optional<int> turns;
  /// To be compared besides standard output.
  std::vector<OutputName> files;
  /// Whether the program's standard output goes to standard error.
  bool divert_output = false;
};

/// The program in one mode.
struct ModeRuns {
  Denormals mode = Denormals::ieee;
  /// The first that differs from the traced run's, if any does.
  Ending ending;
  /// One for each turn.
  std::vector<double> seconds;
  /// The first mode's time over this one's. Absent if that means nothing, as when a run failed.
  std::optional<Ratio> slowdown;
  /// From the first mode: for standard output, and then for each file.
  std::vector<OutputDifference> differences;
};

struct TraceResult {
  /// Of the traced run.
  Timed traced;
  Sites sites;
  std::vector<Note> notes;
  /// One for each mode. With a single mode, it is the traced run.
  std::vector<ModeRuns> runs;
  std::optional<std::string> busy;
  /// Why the modes could not be compared.
  std::optional<std::string> failure;

  /// Whether any event may have gone unseen for another reason than sampling.
  [[nodiscard]] bool has_gaps() const;
};

/// Runs the program once, traced and with its own standard streams. To compare modes, it then runs
/// it untraced and silently, ending in the first mode. Throws `Error` only before the first run.
[[nodiscard]] TraceResult conduct(const Request& request);

}  // namespace fpmath::trace
