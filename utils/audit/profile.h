// Limits for many functions, kept as data. docs/audit.md describes the format.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline audit {

/// Limits by C name, or by `*` for every other function.
class Profile {
 public:
  /// A built-in profile's name, or a file's path. Throws `Error`, with file and line.
  explicit Profile(const std::string& name_or_path);

  /// Nothing if the profile has no line for the function, or none for any input of `ranges`, which
  /// has one for each argument or is empty. The limit is not set if the line says `none`.
  [[nodiscard]] std::optional<Limit> limit(const Operation& operation,
                                           std::span<const Range> ranges = {}) const;

  [[nodiscard]] static std::vector<std::string> built_in_names();

 private:
  /// Throws `Error`.
  void add_line(std::string_view line);

  Metric metric_ = Metric::exact;
  std::map<std::string, std::vector<LimitPiece>> lines_;
};

[[nodiscard]] std::string_view name(Metric metric);

}  // namespace fpmath::inline audit
