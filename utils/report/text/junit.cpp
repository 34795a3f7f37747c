#include "fpmath/utils/report/text/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/report/markup.h"

namespace fpmath::report {
namespace {

std::string junit_attribute(std::string_view text) { return xml_text(printable(text)); }

std::string junit_element(const JunitCase& test) {
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                        junit_attribute(test.group), junit_attribute(test.name));
  if (!test.failed && !test.skipped && test.text.empty()) return start + "/>\n";
  // Of the control characters, XML allows just those that `terminal_text` keeps.
  const std::string body = xml_text(terminal_text(test.text));
  const std::string message = junit_attribute(
      test.headline.empty() ? test.text.substr(0, test.text.find('\n')) : test.headline);
  std::string content = fmt::format("<system-out>{}</system-out>", body);
  if (test.failed) {
    content =
        fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                    test.kind.empty() ? "failure" : junit_attribute(test.kind), message, body);
  } else if (test.skipped) {
    content = fmt::format(R"(<skipped message="{}"/>{})", message, content);
  }
  return fmt::format("{}>\n      {}\n    </testcase>\n", start, content);
}

}  // namespace

std::string junit_text(std::string_view suite, std::span<const JunitCase> cases) {
  const std::string totals = fmt::format(
      R"(name="{}" tests="{}" failures="{}" errors="0" skipped="{}")", junit_attribute(suite),
      cases.size(), std::ranges::count_if(cases, &JunitCase::failed),
      std::ranges::count_if(cases, &JunitCase::skipped));
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  text += fmt::format("<testsuites {0}>\n  <testsuite {0}>\n", totals);
  for (const JunitCase& test : cases) text += junit_element(test);
  return text + "  </testsuite>\n</testsuites>\n";
}

}  // namespace fpmath::report
