// glibc's `libm-test-ulps`, read as a profile.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fpmath::inline audit {

/// The file has entries such as
///
///     Function: Real part of "cacos_downward":
///     double: 3
///     float: 2
///
/// Its limits count from the correctly rounded result, and are 0 for whatever it does not list.
class GlibcUlps {
 public:
  /// Whether a line with these `profile_words` starts an entry.
  [[nodiscard]] static bool starts_entry(std::span<const std::string> words);

  /// The words of the profile's line that says the same as this one of the file, if any does. None
  /// does for a function that fpmath does not know, or for a vector form. Throws `Error`.
  [[nodiscard]] std::optional<std::vector<std::string>> translate(
      std::span<const std::string> words);

 private:
  /// Of the entry in hand.
  std::string function_;
  std::string output_;
  std::string rounding_;
};

}  // namespace fpmath::inline audit
