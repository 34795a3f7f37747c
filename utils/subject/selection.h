#pragma once

#include <span>

#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// A function that `all` asks for, and that cannot be judged.
struct LeftOut {
  std::string function;
  std::string library;
  std::string cause;

  friend bool operator==(const LeftOut&, const LeftOut&) = default;
};

/// A line for each, such as "logf is left out: CAUSE".
[[nodiscard]] std::vector<std::string> left_out_notes(std::span<const LeftOut> functions);

struct Selection {
  /// By function, then by library, and then by result.
  std::vector<std::unique_ptr<Subject>> subjects;
  /// Whether they are whatever the libraries have, rather than functions that the user named.
  bool is_all = false;
  std::vector<LeftOut> left_out{};
  /// What else the user should know, which bears on no verdict.
  std::vector<std::string> notes{};
};

/// By its `Type::format_name` or an alias, in any letter case. Throws `Error`.
[[nodiscard]] Type find_format(const std::string& text);

/// Throws `Error`, naming the format, if a machine with this `long double` lacks it.
void require_format(FormatId format, FormatId long_double = long_double_format);

/// `libraries` has one for each of `specs`, which are as the user gave them. `functions` holds C
/// names, or just "all". `formats`, unless empty, holds the names of the formats to keep. Throws
/// `Error` for an unknown name or a missing function. For "all", the selection may be empty.
[[nodiscard]] Selection select_subjects(std::span<const std::string> specs,
                                        std::span<const std::unique_ptr<Library>> libraries,
                                        std::span<const std::string> functions,
                                        std::span<const std::string> formats = {});

}  // namespace fpmath::inline subject
