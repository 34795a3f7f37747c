// Judges the flags and errno of whole batches, by the rules of `conform`.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>

#include "fpmath/utils/audit/flags/flag_tally.h"
#include "fpmath/utils/conform/demands.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline audit {

/// The certified blocks of one result, made for each binade when they are first wanted. Several
/// threads may use it.
class LazyBlocks {
 public:
  /// `can_certify(operation)` holds, and `operation` outlives this.
  LazyBlocks(const Operation& operation, std::vector<Mode> modes);
  [[nodiscard]] const Block& find(std::uint32_t input);

 private:
  struct Binade {
    std::once_flag made;
    std::vector<Block> blocks;
  };

  const Operation& operation_;
  std::vector<Mode> modes_;
  std::vector<Binade> binades_;
};

/// How many encodings of a constant block, from `x` on, fall under the same rules. Zero, one and
/// infinity, which have rules of their own, begin their binades, and the quiet NaNs begin the
/// second half of one.
[[nodiscard]] inline std::uint32_t inputs_alike(const Block& block, std::uint32_t x,
                                                const FormatLayout& layout) {
  const auto fraction = static_cast<std::uint32_t>(layout.min_normal() - 1);
  return (x & fraction) == 0 ? 1 : std::min(block.last(), x | fraction >> 1) - x + 1;
}

/// What the judges of one audit share.
struct FlagRules {
  /// `Operation::outputs`.
  std::vector<Operation> outputs;
  /// Whether what C leaves open is wrong too.
  bool strict;
  /// Under `automatic`, errno may be left alone, but not be set wrongly.
  ErrnoPolicy errno_policy;
  bool mpfr_only;
  /// For each output, or null.
  std::vector<std::unique_ptr<LazyBlocks>> blocks{};

  /// The flags that a verdict depends on.
  [[nodiscard]] int watched() const;
};

/// One thread at a time may use it.
class FlagJudge {
 public:
  FlagJudge() = default;
  virtual ~FlagJudge() = default;
  FlagJudge(const FlagJudge&) = delete;
  FlagJudge& operator=(const FlagJudge&) = delete;

  /// `raised` has an entry for each call. Where inexact is not judged, a call that gives ordinary
  /// numbers and signals no error passes without the oracle: had it hidden an error, its result
  /// would be wrong too.
  virtual void judge(const Batch& batch, std::span<const Raised> raised, Rounding rounding,
                     FlagTally& tally) = 0;
};

/// `rules` outlives the judge.
[[nodiscard]] std::unique_ptr<FlagJudge> flag_judge(const FlagRules& rules);

}  // namespace fpmath::inline audit
