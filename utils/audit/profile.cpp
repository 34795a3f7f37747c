#include "fpmath/utils/audit/profile.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline audit {
namespace {

struct BuiltIn {
  std::string_view name;
  std::string_view text;
};

constexpr std::array built_in{
#include "built_in_profiles.inc"
};

constexpr std::array<std::string_view, 3> metric_names{"exact", "opencl", "steps"};

std::optional<double> parse_double(const std::string& text) {
  const std::optional<Real> value = parse_real(text);
  if (!value || mpfr_nan_p(value->get())) return std::nullopt;
  return mpfr_get_d(*value, MPFR_RNDN);
}

}  // namespace

std::string_view name(Metric metric) { return metric_names[static_cast<std::size_t>(metric)]; }

std::vector<std::string> Profile::built_in_names() {
  std::vector<std::string> names;
  names.reserve(built_in.size());
  for (const BuiltIn& profile : built_in) names.emplace_back(profile.name);
  return names;
}

Profile::Profile(const std::string& name_or_path) {
  const auto* found = std::ranges::find(built_in, lower_case(name_or_path), &BuiltIn::name);
  if (found != built_in.end()) {
    std::istringstream lines{std::string(found->text)};
    for (std::string line; std::getline(lines, line);) {
      const std::string problem = add_line(line);
      if (!problem.empty()) throw Error("profile {}: {}", found->name, problem);
    }
    return;
  }
  if (name_or_path.find_first_of("/.") == std::string::npos &&
      !std::filesystem::exists(name_or_path)) {
    throw unknown_name("profile", name_or_path, built_in_names());
  }
  InputFile file(name_or_path);
  while (const auto line = file.next_line()) {
    const std::string problem = add_line(*line);
    if (!problem.empty()) throw file.line_error("{}", problem);
  }
  if (limits_.empty()) throw Error("the profile '{}' sets no limit", name_or_path);
}

std::string Profile::add_line(std::string_view line) {
  std::string text = lower_case(without_comment(line));
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ';' || c == '=' || c == '"'; }, ' ');
  std::istringstream stream(text);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (words.empty()) return "";
  if (words.size() != 2 && words.size() != 4)
    return "expected FUNCTION LIMIT [inside|outside LO:HI]";

  if (words[0] == "ulp") {
    const auto* found = std::ranges::find(metric_names, words[1]);
    if (found == metric_names.end() || words.size() != 2)
      return "expected ulp exact, opencl or steps";
    metric_ = static_cast<Metric>(found - metric_names.begin());
    return "";
  }
  try {
    if (words[0] != "*") (void)find_operation(words[0]);
  } catch (const Error& unknown) {
    return unknown.what();
  }

  Limit limit{.correctly_rounded = words[1] == "correct"};
  if (!limit.correctly_rounded && words[1] != "none") {
    limit.max_ulp = parse_double(words[1]).value_or(-1);
    if (limit.max_ulp < 0)
      return fmt::format("'{}' is not a number of ULPs, correct or none", excerpt(words[1]));
  }
  if (words.size() == 4) {
    const std::size_t colon = std::min(words[3].find(':'), words[3].size() - 1);
    const auto low = parse_double(words[3].substr(0, colon));
    const auto high = parse_double(words[3].substr(colon + 1));
    if ((words[2] != "inside" && words[2] != "outside") || !low || !high || *low > *high) {
      return "expected inside or outside, and LO:HI, after the limit";
    }
    limit.restricted = true;
    limit.outside = words[2] == "outside";
    limit.low = *low;
    limit.high = *high;
  }
  return limits_.emplace(words[0], limit).second ? "" : fmt::format("{} is listed twice", words[0]);
}

Limit Profile::limit(const Operation& operation) const {
  auto found = limits_.find(operation.name());
  if (found == limits_.end()) found = limits_.find("*");
  Limit limit = found != limits_.end() ? found->second : Limit{};
  limit.metric = metric_;
  return limit;
}

}  // namespace fpmath::inline audit
