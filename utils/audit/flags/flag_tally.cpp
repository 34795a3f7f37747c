#include "fpmath/utils/audit/flags/flag_tally.h"

#include <algorithm>
#include <utility>

#include "fpmath/utils/conform/demands.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {
namespace {

/// Added to a stored rule's number if a digest follows its finding.
constexpr std::uint64_t with_digest = 256;

}  // namespace

std::uint64_t digest_of(Input first, std::uint64_t count) {
  const auto hash = [&] {
    std::uint64_t mixed = 0;
    for (const Encoding x : first) {
      for (const int shift : {0, 64})
        mixed = Random(mixed ^ static_cast<std::uint64_t>(x >> shift)).next();
    }
    return mixed;
  };
  // Each input counts as the next one's hash less its own, so all but the two ends cancel.
  const std::uint64_t start = hash();
  first[0] += count;
  return hash() - start;
}

std::string SignalRule::name() const {
  if (number < 2 * flag_count) {
    return flag_rule(every_flag.at(number % flag_count), number < flag_count ? 0 : FE_ALL_EXCEPT);
  }
  if (*this == of_modes()) return "environment";
  // In the order of `of_errno`: errno was left alone, set to another value, or set for no cause.
  const int kind = number - 2 * flag_count;
  return std::string(errno_rule(kind == 0 ? 0 : ERANGE, kind == 2 ? 0 : EDOM));
}

void SignalFinding::merge(const SignalFinding& other) {
  const SignalFinding mine = *this;
  if (count == 0 || other.input < input) *this = other;
  count = mine.count + other.count;
  last = std::max(mine.last, other.last);
  if (mine.count > 0)
    digest =
        mine.digest && other.digest ? std::optional(*mine.digest + *other.digest) : std::nullopt;
}

void append_words(const FlagTally& tally, std::vector<std::uint64_t>& words) {
  const auto put_wide = [&](Encoding x) {
    words.insert(words.end(), {static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(x >> 64)});
  };
  words.insert(words.end(),
               {tally.inputs, tally.wrong_flags, tally.wrong_errno, tally.findings.size()});
  put_wide(tally.sample);
  for (const auto& [rule, finding] : tally.findings) {
    words.insert(words.end(),
                 {static_cast<std::uint64_t>(rule.number) + (finding.digest ? with_digest : 0),
                  finding.count, finding.raised.flags, finding.raised.error_number});
    std::ranges::for_each(finding.input, put_wide);
    put_wide(finding.result);
    put_wide(finding.last);
    if (finding.digest) words.push_back(*finding.digest);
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
    const std::uint64_t rule = take();
    SignalFinding& finding = tally.findings[{static_cast<std::uint8_t>(rule)}];
    finding.count = take();
    finding.raised = {static_cast<std::uint8_t>(take()), static_cast<std::uint8_t>(take())};
    std::ranges::generate(finding.input, take_wide);
    finding.result = take_wide();
    finding.last = take_wide();
    if ((rule & with_digest) != 0) finding.digest = take();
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
    if (rule == SignalRule::undecided()) {
      report.undecided = broken.all;
    } else {
      report.rules.push_back(std::move(broken));
    }
  }
  return report;
}

}  // namespace fpmath::inline audit
