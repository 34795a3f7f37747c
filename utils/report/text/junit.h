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
  /// What was found, in any number of lines. The first is a failure's headline.
  std::string text;
};

/// A whole file, with one suite. It holds no time or host, so equal results give equal bytes.
[[nodiscard]] std::string junit_text(std::string_view suite, std::span<const JunitCase> cases);

}  // namespace fpmath::report
