#include "fpmath/utils/audit/search/released_work.h"

#include <algorithm>
#include <cstdlib>

namespace fpmath::inline audit {

std::vector<std::vector<Subtotal>> released_work(const AuditContext& context) {
  const std::vector<std::string> keys = context.scheduler.recorded("cell ");
  const auto tallies = context.scheduler.run<Tally>({
      .count = keys.size(),
      .key = [&](std::size_t i) { return keys[i]; },
      .run = [](std::size_t, int) { return std::vector<Tally>(1); },
  });
  const NumberLine line(context.trial.operation().argument_type());
  std::vector<std::vector<Subtotal>> parts(keys.empty() ? 0 : context.trial.modes.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    // After "cell" come the ordinals of the ends of the first argument's side.
    char* rest = nullptr;
    const Encoding one = line.encoding(std::strtoll(&keys[i][keys[i].find(' ')], &rest, 16));
    const Encoding other = line.encoding(std::strtoll(rest, nullptr, 16));
    for (std::size_t mode = 0; mode < std::min(tallies[i].size(), parts.size()); ++mode) {
      parts[mode].push_back({std::min(one, other), std::max(one, other), tallies[i][mode]});
      context.audit.exact_calls += tallies[i][mode].exact_calls;
    }
  }
  return parts;
}

}  // namespace fpmath::inline audit
