// The calls whose flags or errno were wrong. Like a tally, it merges associatively.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline audit {

/// A way for flags or errno to be wrong. The numbers are stored.
struct SignalRule {
  static constexpr int flag_count = 5;
  /// For `every_flag[index]`.
  [[nodiscard]] static SignalRule of_flag(int index, bool raised) {
    return {index + (raised ? flag_count : 0)};
  }
  [[nodiscard]] static SignalRule of_errno(int got, int wanted) {
    return {2 * flag_count + (got == 0 ? 0 : wanted != 0 ? 1 : 2)};
  }
  [[nodiscard]] static SignalRule of_modes() { return {2 * flag_count + 3}; }
  /// No rule is known to be broken: the flags depend on a value that the oracle cannot decide.
  [[nodiscard]] static SignalRule undecided() { return {2 * flag_count + 4}; }
  [[nodiscard]] bool is_of_flags() const {
    return number < 2 * flag_count || number == of_modes().number;
  }
  [[nodiscard]] bool is_of_errno() const {
    return number >= 2 * flag_count && number < of_modes().number;
  }
  /// That of `conform`, such as "missing-overflow".
  [[nodiscard]] std::string name() const;
  friend auto operator<=>(SignalRule, SignalRule) = default;

  int number;
};

/// Some calls that break one rule.
struct SignalFinding {
  std::uint64_t count = 0;
  /// The lowest input, and what its call gave.
  Input input{};
  Encoding result = 0;
  Raised raised{};
  /// The highest encoding of a first argument.
  Encoding last = 0;
  /// The sum of `digest_of` over the inputs. The checkpoints of earlier releases have none.
  std::optional<std::uint64_t> digest{};

  void merge(const SignalFinding& other);
};

/// A hash of `count` inputs whose first arguments follow that of `first`. The hashes of the parts
/// of a set of inputs add up to the same sum, however it is cut.
[[nodiscard]] std::uint64_t digest_of(Input first, std::uint64_t count);

struct FlagTally {
  /// The calls that were judged, and the first argument of one of them.
  std::uint64_t inputs = 0;
  Encoding sample = 0;
  std::uint64_t wrong_flags = 0;
  std::uint64_t wrong_errno = 0;
  std::map<SignalRule, SignalFinding> findings{};
};

void append_words(const FlagTally& tally, std::vector<std::uint64_t>& words);
/// Takes a tally from the front of `words`. Words past the end count as zeros.
[[nodiscard]] FlagTally take_flag_tally(std::span<const std::uint64_t>& words);

/// What a row says of flags and errno.
struct FlagReport {
  struct Broken {
    SignalRule rule;
    SignalFinding all;
    /// Each reaches from one such input to another, with no long gap between.
    std::vector<SignalFinding> intervals;
  };

  /// A search may judge the flags of some inputs that its figures leave out.
  std::uint64_t inputs = 0;
  std::uint64_t wrong_flags = 0;
  std::uint64_t wrong_errno = 0;
  std::vector<Broken> rules{};
  /// The calls of `SignalRule::undecided`, which is not among the rules.
  SignalFinding undecided{};
};

/// A gap is long if it holds all the encodings that agree above the bit `shift`.
[[nodiscard]] FlagReport summarise_flags(std::span<const FlagTally* const> tallies, Type argument,
                                         int shift);

}  // namespace fpmath::inline audit
