#include "fpmath/utils/audit/stored.h"

#include <algorithm>
#include <bit>

#include "fpmath/utils/oracle/types/dyadic_arithmetic.h"
#include "fpmath/utils/support/hash.h"

namespace fpmath::inline audit {
namespace {

/// The words of a case that the first release had no room for.
struct HighWords {
  std::array<std::uint64_t, 7> words{};

  HighWords() = default;
  explicit HighWords(const Case& one)
      : words{upper_limb(one.input[0]), upper_limb(one.input[1]), lower_limb(one.input[2]),
              upper_limb(one.input[2]), lower_limb(one.input[3]), upper_limb(one.input[3]),
              upper_limb(one.result)} {}

  static Encoding join(std::uint64_t high, std::uint64_t low) { return Encoding{high} << 64 | low; }
};

/// A case, as it is stored: all zeros if there is none.
struct StoredCase {
  /// The low words of the first two arguments, each plus 1, and that of the result.
  std::array<std::uint64_t, 3> low{};
  HighWords high{};

  StoredCase() = default;
  explicit StoredCase(const Case& one) {
    if (one == Case{}) return;
    low = {lower_limb(one.input[0]) + 1, lower_limb(one.input[1]) + 1, lower_limb(one.result)};
    high = HighWords(one);
  }

  [[nodiscard]] Case restore(bool exists) const {
    if (!exists) return {};
    const auto& h = high.words;
    const auto join = HighWords::join;
    return {{join(h[0], low[0] - 1), join(h[1], low[1] - 1), join(h[3], h[2]), join(h[5], h[4])},
            join(h[6], low[2])};
  }
};

/// The parts of a tally that are not plain words.
struct StoredParts {
  std::uint64_t error = 0;
  StoredCase worst;
  std::array<StoredCase, outcome_count> outcomes;
  StoredCase breach;
  std::array<std::uint64_t, 2> last_breach{};
  /// The largest absolute and relative errors, which are 0 if there is none.
  std::array<std::uint64_t, 2> measures{};
  /// Their cases, and the first undecided one.
  std::array<StoredCase, 3> cases{};
  /// The two sums, each with its low word first.
  std::array<std::uint64_t, 4> sums{};
};

/// Calls `visit` on each word, in the stored order. New words go at the end.
template <typename AnyTally, typename Visitor>
void visit_words(AnyTally& tally, StoredParts& parts, const Visitor& visit) {
  const auto visit_all = [&](auto& words) { std::ranges::for_each(words, visit); };
  visit_all(tally.histogram);
  visit(parts.error);
  visit_all(parts.worst.low);
  visit_all(tally.fingerprint);
  visit(tally.exact_calls);
  visit(tally.unranked);
  for (int i = 0; i < outcome_count; ++i) {
    visit(tally.outcomes[i].count);
    visit_all(parts.outcomes[i].low);
  }
  visit(tally.breaches.count);
  visit_all(parts.breach.low);
  visit_all(parts.last_breach);
  visit_all(parts.worst.high.words);
  visit_all(parts.breach.high.words);
  for (StoredCase& one : parts.outcomes) visit_all(one.high.words);
  visit(tally.measures.inputs);
  visit_all(parts.sums);
  visit_all(parts.measures);
  visit(tally.undecided.count);
  for (StoredCase& one : parts.cases) visit_all(one.low);
  for (StoredCase& one : parts.cases) visit_all(one.high.words);
}

}  // namespace

std::vector<std::uint64_t> to_words(const Tally& tally) {
  StoredParts parts{std::bit_cast<std::uint64_t>(tally.worst.error),
                    StoredCase(tally.worst.at),
                    {},
                    StoredCase(tally.breaches.first),
                    {lower_limb(tally.last_breach), upper_limb(tally.last_breach)}};
  for (int i = 0; i < outcome_count; ++i) parts.outcomes[i] = StoredCase(tally.outcomes[i].first);
  const auto& [inputs, absolute, relative, error_sum, signed_sum] = tally.measures;
  parts.measures = {std::bit_cast<std::uint64_t>(std::max(absolute.error, 0.0)),
                    std::bit_cast<std::uint64_t>(std::max(relative.error, 0.0))};
  parts.cases = {StoredCase(absolute.at), StoredCase(relative.at),
                 StoredCase(tally.undecided.first)};
  parts.sums = {lower_limb(error_sum), upper_limb(error_sum), lower_limb(signed_sum),
                upper_limb(signed_sum)};
  std::vector<std::uint64_t> words;
  words.reserve(sizeof(Tally) / sizeof(std::uint64_t));
  visit_words(tally, parts, [&](std::uint64_t word) { words.push_back(word); });
  while (words.back() == 0) words.pop_back();
  return words;
}

void from_words(std::span<const std::uint64_t> words, Tally& tally) {
  StoredParts parts;
  std::size_t next = 0;
  visit_words(tally, parts, [&]<typename T>(T& word) {
    word = next < words.size() ? static_cast<T>(words[next++]) : 0;
  });
  tally.worst.error = std::bit_cast<double>(parts.error);
  tally.worst.at = parts.worst.restore(tally.worst.error >= 0);
  for (int i = 0; i < outcome_count; ++i) {
    const bool keeps_case =
        static_cast<Outcome>(i) != Outcome::inaccurate || parts.outcomes[i].low != StoredCase().low;
    tally.outcomes[i].first = parts.outcomes[i].restore(keeps_case && tally.outcomes[i].count > 0);
  }
  tally.breaches.first = parts.breach.restore(tally.breaches.count > 0);
  tally.last_breach = HighWords::join(parts.last_breach[1], parts.last_breach[0]);

  // An error has an absolute and a relative figure, or neither. A relative one is never 0.
  const auto worst = [&](int i) {
    if (parts.measures[1] == 0) return Worst{};
    return Worst{std::bit_cast<double>(parts.measures[i]), parts.cases[i].restore(true)};
  };
  tally.measures.absolute = worst(0);
  tally.measures.relative = worst(1);
  tally.measures.error_sum = static_cast<Int128>(HighWords::join(parts.sums[1], parts.sums[0]));
  tally.measures.signed_sum = static_cast<Int128>(HighWords::join(parts.sums[3], parts.sums[2]));
  tally.undecided.first = parts.cases[2].restore(tally.undecided.count > 0);
}

std::uint64_t hash_of_list(std::span<const Input> inputs) {
  std::uint64_t hash = hash_of({});
  for (const Input& input : inputs) {
    hash = hash_word(lower_limb(input[1]), hash_word(lower_limb(input[0]), hash));
    const HighWords rest({input});
    if (rest.words == HighWords().words) continue;
    for (const std::uint64_t word : rest.words) hash = hash_word(word, hash);
  }
  return hash;
}

}  // namespace fpmath::inline audit
