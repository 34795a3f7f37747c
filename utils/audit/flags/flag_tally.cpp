#include "fpmath/utils/audit/flags/flag_tally.h"

#include <algorithm>
#include <utility>

#include "fpmath/utils/conform/demands.h"

namespace fpmath::inline audit {

std::string SignalRule::name() const {
  if (number < 2 * flag_count) {
    return flag_rule(every_flag.at(number % flag_count), number < flag_count ? 0 : FE_ALL_EXCEPT);
  }
  if (*this == of_modes()) return "environment";
  const int kind = number - 2 * flag_count;
  return std::string(errno_rule(kind == 0 ? 0 : ERANGE, kind == 2 ? 0 : EDOM));
}

void SignalFinding::merge(const SignalFinding& other) {
  const SignalFinding mine = *this;
  if (count == 0 || other.input < input) *this = other;
  count = mine.count + other.count;
  last = std::max(mine.last, other.last);
}

void append_words(const FlagTally& tally, std::vector<std::uint64_t>& words) {
  const auto put_wide = [&](Encoding x) {
    words.insert(words.end(), {static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(x >> 64)});
  };
  words.insert(words.end(),
               {tally.inputs, tally.wrong_flags, tally.wrong_errno, tally.findings.size()});
  put_wide(tally.sample);
  for (const auto& [rule, finding] : tally.findings) {
    words.insert(words.end(), {static_cast<std::uint64_t>(rule.number), finding.count,
                               finding.raised.flags, finding.raised.error_number});
    std::ranges::for_each(finding.input, put_wide);
    put_wide(finding.result);
    put_wide(finding.last);
  }
}

FlagTally take_flag_tally(std::span<const std::uint64_t>& words) {
  const auto take = [&]() -> std::uint64_t {
    return words.empty() ? 0 : std::exchange(words, words.subspan(1)).front();
  };
  const auto take_wide = [&] {
    const std::uint64_t low = take();
    return Encoding{take()} << 64 | low;
  };
  FlagTally tally;
  tally.inputs = take();
  tally.wrong_flags = take();
  tally.wrong_errno = take();
  std::uint64_t findings = take();
  tally.sample = take_wide();
  for (; findings > 0 && !words.empty(); --findings) {
    SignalFinding& finding = tally.findings[{static_cast<std::uint8_t>(take())}];
    finding.count = take();
    finding.raised = {static_cast<std::uint8_t>(take()), static_cast<std::uint8_t>(take())};
    std::ranges::generate(finding.input, take_wide);
    finding.result = take_wide();
    finding.last = take_wide();
  }
  return tally;
}

FlagReport summarise_flags(std::span<const FlagTally* const> tallies, Type argument, int shift) {
  FlagReport report;
  std::map<SignalRule, std::vector<SignalFinding>> parts;
  for (const FlagTally* tally : tallies) {
    report.inputs += tally->inputs;
    report.wrong_flags += tally->wrong_flags;
    report.wrong_errno += tally->wrong_errno;
    for (const auto& [rule, finding] : tally->findings) parts[rule].push_back(finding);
  }
  const auto adjoins = [&](Encoding last, Encoding next) {
    return (last ^ next) >> (argument.width() - 1) == 0 && next >> shift <= (last >> shift) + 1;
  };
  for (auto& [rule, findings] : parts) {
    std::ranges::sort(findings, {}, &SignalFinding::input);
    FlagReport::Broken broken{rule, {}, {}};
    for (const SignalFinding& finding : findings) {
      if (broken.intervals.empty() || !adjoins(broken.intervals.back().last, finding.input[0])) {
        broken.intervals.emplace_back();
      }
      broken.intervals.back().merge(finding);
      broken.all.merge(finding);
    }
    report.rules.push_back(std::move(broken));
  }
  return report;
}

}  // namespace fpmath::inline audit
