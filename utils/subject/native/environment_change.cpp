#include "fpmath/utils/subject/native/environment_change.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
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

ControlState state_after_call() {
#if defined(__x86_64__)
  // The control word comes first, and the tag word fifth: all ones if every register is empty.
  // Storing them masks the traps, so the control word is loaded again.
  std::array<std::uint16_t, 14> x87{};
  asm volatile("fnstenv %0; fldcw %0" : "+m"(x87));
  if (x87[4] != 0xffff) {
    x87[4] = 0xffff;
    asm volatile("fldenv %0" : : "m"(x87));
    return control_state() | x87_left_in_use;
  }
#endif
  return control_state();
}

std::string describe_change(ControlState before, ControlState after) {
  if (before == after) return "";
  if ((after & x87_left_in_use) != 0)
    return "leaves x87 registers in use, as MMX does without emms";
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
  const ControlState changed = (before ^ after) & ~x87_left_in_use;
  kept_changes = (kept_changes & ~changed) | ((after ^ default_state()) & changed);
}

std::string load_effect() { return describe_change(default_state(), program_state()); }

}  // namespace fpmath::inline subject
