#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "fpmath/utils/subject/native/source_file.h"

namespace fpmath::inline subject {

/// The macros that hold at the end of a source file, and so in a program that includes it.
class Macros {
 public:
  /// Throws `Error` with the preprocessor's messages.
  explicit Macros(SourceFile source);

  /// Whether `name` is one. Those of the C library's own math headers do not count: a file that
  /// defines `isnan` beside <math.h> means its own.
  [[nodiscard]] bool has(const std::string& name);
  /// Whether `name(...)` is the use of a macro with parameters, perhaps under another name.
  [[nodiscard]] bool takes_arguments(const std::string& name);
  /// What is left of `name` when each macro without parameters is replaced.
  [[nodiscard]] std::string replaced(std::string name) const;

 private:
  SourceFile source_;
  /// What follows each name in its #define.
  std::map<std::string, std::string> definitions_;
  /// The names that the C library defined last. They are found when they are first needed.
  std::optional<std::set<std::string>> standard_;
};

}  // namespace fpmath::inline subject
