#include "fpmath/utils/subject/native/environment_change.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace fpmath::inline subject {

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

}  // namespace fpmath::inline subject
