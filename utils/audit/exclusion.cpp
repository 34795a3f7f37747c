#include "fpmath/utils/audit/exclusion.h"

#include "fpmath/utils/support/error.h"

namespace fpmath::inline audit {

std::vector<Range> without(std::vector<Range> ranges, const Condition& excluded,
                           const NumberLine& line) {
  // Enough for about a thousand changes.
  constexpr int max_steps = 1 << 16;
  for (Range& range : ranges) {
    std::vector<Stretch> open(range.stretches.rbegin(), range.stretches.rend());
    std::vector<Stretch> kept;
    for (int step = 0; !open.empty(); ++step) {
      if (step == max_steps)
        throw Error("--exclude '{}' cuts the range into too many parts", excluded.text());
      const Stretch part = open.back();
      open.pop_back();
      const auto holds =
          excluded.holds_between({line.encoding(part.first)}, line.encoding(part.last));
      if (!holds && part.width() > 0) {
        const Ordinal middle = part.at(part.width() / 2);
        open.insert(open.end(), {{middle + 1, part.last}, {part.first, middle}});
      } else if (holds.value_or(false)) {
        continue;
      } else if (!kept.empty() && kept.back().last + 1 == part.first) {
        kept.back().last = part.last;
      } else {
        kept.push_back(part);
      }
    }
    range.stretches = std::move(kept);
  }
  if (ranges.front().stretches.empty())
    throw Error("--exclude '{}' leaves no input", excluded.text());
  std::erase_if(ranges, [](const Range& range) { return range.stretches.empty(); });
  return ranges;
}

}  // namespace fpmath::inline audit
