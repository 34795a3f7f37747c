// `check --update`: the file's text with the measured state in it.
#pragma once

#include "fpmath/utils/check/findings.h"

namespace fpmath::check {

struct Update {
  /// Of the whole new file.
  std::string text;
  /// The lines that went, after "- ", and those that came, after "+ ".
  std::vector<std::string> changes;
};

/// `bytes` are those that `file` was read from, whose byte-order mark and line ends are kept. So is
/// every comment, every line that a person wrote for a function that is still there, and every
/// measured line that holds. No measurement ended in a crash.
[[nodiscard]] Update updated(const Profile& file, std::string_view bytes,
                             const Measurements& measured, const Absent& absent,
                             bool requires_errno);

}  // namespace fpmath::check
