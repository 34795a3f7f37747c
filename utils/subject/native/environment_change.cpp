#include "fpmath/utils/subject/native/environment_change.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <vector>

namespace fpmath::inline subject {
namespace {

/// The bits in which `program_state` differs from the default one.
std::atomic<ControlState> kept_changes = 0;

ControlState default_state() {
  static const ControlState state = [] {
    const ScopedMode scope(Mode{});
    return control_state();
  }();
  return state;
}

}  // namespace

std::string describe_change(ControlState before, ControlState after) {
  if (before == after) return "";
  const Mode old_mode = mode_of(before);
  const Mode new_mode = mode_of(after);
  std::vector<std::string> changes;
  if (new_mode.rounding != old_mode.rounding) {
    changes.push_back(fmt::format("rounding to {}", name(new_mode.rounding)));
  }
  if (new_mode.denormals != old_mode.denormals) {
    changes.push_back(fmt::format("denormals to {}", name(new_mode.denormals)));
  }
  if (changes.empty())
    return fmt::format("changes the control state from {:#x} to {:#x}", before, after);
  return fmt::format("sets {}", fmt::join(changes, " and "));
}

ControlState program_state() { return default_state() ^ kept_changes; }

void keep_change(ControlState before, ControlState after) {
  const ControlState changed = before ^ after;
  kept_changes = (kept_changes & ~changed) | ((after ^ default_state()) & changed);
}

std::string load_effect() { return describe_change(default_state(), program_state()); }

}  // namespace fpmath::inline subject
