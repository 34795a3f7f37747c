#include "fpmath/utils/audit/glibc_ulps.h"

#include <algorithm>
#include <map>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline audit {

bool GlibcUlps::starts_entry(std::span<const std::string> words) {
  return !words.empty() && (words[0] == "function:" || words[0] == "test");
}

std::optional<std::vector<std::string>> GlibcUlps::translate(std::span<const std::string> words) {
  static const std::map<std::string, std::string> roundings{
      {"_downward", "down"}, {"_towardzero", "zero"}, {"_upward", "up"}};
  static const std::map<std::string, std::string> suffixes{
      {"float:", "f"}, {"double:", ""}, {"ldouble:", "l"}, {"float128:", "f128"}};

  if (starts_entry(words)) {
    // Old releases have entries for single tests too, whose limits the function's takes in.
    function_.clear();
    if (words[0] == "test") return std::nullopt;
    const bool is_part = words.size() == 6 && (words[1] == "real" || words[1] == "imaginary");
    if (words.size() != 3 && !is_part) throw Error("expected Function: \"NAME\":");
    function_ = words[words.size() - 2];
    output_ = is_part ? words[1] : "";
    rounding_ = "nearest";
    for (const auto& [ending, rounding] : roundings) {
      if (!function_.ends_with(ending)) continue;
      function_.resize(function_.size() - ending.size());
      rounding_ = rounding;
    }
    return std::nullopt;
  }

  // A type with an i in front was for the inline forms of old releases.
  const bool is_inline = words[0].starts_with('i') && suffixes.contains(words[0].substr(1));
  if (words.size() != 2 || (!is_inline && !suffixes.contains(words[0])))
    throw Error("expected float, double, ldouble or float128, a colon and a limit");
  if (is_inline || function_.empty()) return std::nullopt;
  std::vector<std::string> line{function_ + suffixes.at(words[0]), rounding_, words[1]};
  if (std::ranges::count(all_operations(), line[0], &Operation::name) == 0) return std::nullopt;
  if (!output_.empty()) line.insert(line.begin() + 1, output_);
  return line;
}

}  // namespace fpmath::inline audit
