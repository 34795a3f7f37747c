// Decides whether a difference is for the better or for the worse.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "fpmath/utils/audit/flags/flag_judge.h"
#include "fpmath/utils/diff/diff.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::diff {

/// What the weighers of one diff share.
struct WeighingRules {
  /// `pair` outlives this.
  explicit WeighingRules(const Pair& pair);

  /// Null if the operation has no stand-ins, or they are not wanted.
  std::unique_ptr<LazyBlocks> blocks;
  FlagRules flags;
};

/// One thread at a time may use it.
class Weigher {
 public:
  /// Both outlive this.
  Weigher(const Pair& pair, const WeighingRules& rules);

  struct Weight {
    /// Whether the two calls differ in a way that was asked about.
    bool counts;
    /// So many consecutive inputs from this one on weigh the same, if their calls give the same.
    std::uint64_t alike;
  };
  /// Sets the effect and the errors of `change`, which is call number `place` of both batches.
  /// Only an input that is `in_run` repays the proof of a block.
  Weight weigh(Change& change, Mode mode, const Both<Batch>& batches, std::size_t place,
               bool in_run);

 private:
  using Verdicts = Both<Verdict>;

  [[nodiscard]] const Block* block_at(const Input& input);
  [[nodiscard]] Effect effect_of_results(Change& change, Mode mode, const Block* block);
  [[nodiscard]] Effect effect_of_flags(const Change& change, Rounding rounding,
                                       const Both<Batch>& batches, std::size_t place);

  const Pair& pair_;
  const WeighingRules& rules_;
  NumberLine results_;
  std::unique_ptr<Judge> mpfr_;
  /// Gives nothing where the block does not decide.
  std::function<std::optional<Verdicts>(const Block&, const Change&, Both<Mode>)> by_stand_in_;
  const Block* block_ = nullptr;
  std::unique_ptr<FlagJudge> flag_judge_;
};

}  // namespace fpmath::diff
