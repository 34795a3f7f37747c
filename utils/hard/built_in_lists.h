// The hardest cases of binary64 functions, which `fpmath hard` found ahead of time.
//
// Each is a .wc file in lists/, written by make.py there. Its first line is the command, and its
// second is "# range LO:HI bits M mirrored 0|1 cases N". The N cases follow, and then the first and
// the last member of each dense family. A mirrored list is of an odd or even function, and leaves
// out the negative inputs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline hard {

struct BuiltInList {
  /// Every input of `range` that has `bits` or more, or is exact, is a case or in a family.
  Stretch range{};
  int bits = 0;
  std::vector<Ordinal> cases{};
  /// Each family's ends. Not every number between them need be a member.
  std::vector<Stretch> families{};
};

/// The C names of the functions that have a list.
[[nodiscard]] std::vector<std::string> built_in_list_names();

/// With both signs, where the file is mirrored.
[[nodiscard]] std::optional<BuiltInList> built_in_list(const Operation& operation);

}  // namespace fpmath::inline hard
