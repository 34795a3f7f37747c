// JUnit XML, the form in which CI services take the results of tests.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fpmath::report {

/// One test. Its strings are plain text of any bytes.
struct JunitCase {
  /// What a CI service groups the tests by, such as the function's name.
  std::string group;
  std::string name;
  bool failed = false;
  /// What was found, in any number of lines.
  std::string text;
  /// Why it failed or was skipped, where that is not the first line of the text.
  std::string headline{};
  /// A word for the kind of failure.
  std::string kind{};
  /// It did not fail, but showed nothing either.
  bool skipped = false;
};

/// A whole file, with one suite. It holds no time or host, so equal results give equal bytes.
[[nodiscard]] std::string junit_text(std::string_view suite, std::span<const JunitCase> cases);

}  // namespace fpmath::report
