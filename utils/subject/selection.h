#pragma once

#include <span>

#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

struct Selection {
  /// By function, then by library, and then by result.
  std::vector<std::unique_ptr<Subject>> subjects;
  /// Whether they are whatever the libraries have, rather than functions that the user named.
  bool is_all = false;
  /// What was left out, and why.
  std::vector<std::string> notes{};
};

/// By its name or an alias, in any letter case. Throws `Error`.
[[nodiscard]] FormatId find_format(const std::string& text);

/// Throws `Error`, naming the format, if a machine with this `long double` lacks it.
void require_format(FormatId format, FormatId long_double = long_double_format);

/// `functions` holds C names, or just "all". `formats`, unless empty, holds the names of the
/// formats to keep. Throws `Error` for an unknown name or a missing function. For "all", the
/// selection may be empty.
[[nodiscard]] Selection select_subjects(std::span<const std::unique_ptr<Library>> libraries,
                                        std::span<const std::string> functions,
                                        std::span<const std::string> formats = {});

}  // namespace fpmath::inline subject
