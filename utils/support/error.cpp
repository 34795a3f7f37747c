#include "fpmath/utils/support/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {
namespace {

/// The fewest insertions, deletions, substitutions and swaps of neighbours from `a` to `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string suggestion(std::string_view given, std::span<const std::string> known) {
  const std::string wanted = lower_case(given);
  const std::string* nearest = nullptr;
  std::size_t bound = std::min<std::size_t>(wanted.size() / 3 + 2, wanted.size());
  for (const std::string& name : known) {
    if (wanted.size() >= name.size() + bound) continue;
    if (const std::size_t distance = edit_distance(wanted, lower_case(name)); distance < bound) {
      bound = distance;
      nearest = &name;
    }
  }
  return nearest != nullptr ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

Error unknown_name(std::string_view what, std::string_view given,
                   std::span<const std::string> known) {
  constexpr std::size_t most_listed = 16;
  std::string hint = suggestion(given, known);
  if (hint.empty()) {
    hint = known.empty() || known.size() > most_listed
               ? "; see 'fpmath list'"
               : fmt::format("; choose from {}", fmt::join(known, ", "));
  }
  return Error("unknown {} '{}'{}", what, excerpt(given), hint);
}

}  // namespace fpmath::inline support
