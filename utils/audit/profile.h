// Limits for many functions, kept as data. docs/audit.md describes the format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline audit {

/// Limits by C name, or by `*` for every other function.
class Profile {
 public:
  /// A built-in profile's name, or a file's path. Throws `Error`, with file and line.
  explicit Profile(const std::string& name_or_path);

  /// It is not set where the profile gives none.
  [[nodiscard]] Limit limit(const Operation& operation) const;

  [[nodiscard]] static std::vector<std::string> built_in_names();

 private:
  /// Returns what is wrong with the line, or nothing.
  std::string add_line(std::string_view line);

  Metric metric_ = Metric::exact;
  std::map<std::string, Limit> limits_;
};

[[nodiscard]] std::string_view name(Metric metric);

}  // namespace fpmath::inline audit
