// Every audit checks itself. Plain MPFR judges a few of the calls that a tally sums up, and the
// tally must have room for each of those verdicts: if MPFR finds a result misrounded, the tally
// must count a misrounded one, and so on. Otherwise the fast path is wrong, and `InternalError` is
// thrown.
#pragma once

#include <cstdint>
#include <memory>

#include "fpmath/utils/verdict/judge.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {

/// A mode here is the effective one.
class SelfCheck {
 public:
  /// `operation` outlives this.
  SelfCheck(const Operation& operation, const Limit& limit)
      : operation_(operation), mpfr_(judge_for(operation, limit)) {}

  /// Which of a job's `count` calls to keep as its sample. `seed` tells the job from the others.
  [[nodiscard]] static std::uint64_t sampled(std::uint64_t seed, std::uint64_t count);

  /// Checks a job's tally by its sample, and by its worst case.
  void check_job(const Tally& tally, const Case& sample, Mode mode);
  /// Checks the tally by its worst case, and gives MPFR's precise figure for that.
  [[nodiscard]] double confirm_worst(const Tally& tally, Mode mode);
  /// Checks that the tally's examples of faults are such faults.
  void confirm_examples(const Tally& tally, Mode mode);

  [[nodiscard]] Judge& mpfr() { return *mpfr_; }

 private:
  void check_worst(const Tally& tally, const Verdict& verdict, Mode mode) const;
  void check_room(const Tally& tally, const Case& one, const Verdict& verdict, Mode mode) const;
  [[noreturn]] void fail(const Case& one, const Verdict& verdict, Mode mode,
                         std::string_view claim) const;

  const Operation& operation_;
  std::unique_ptr<Judge> mpfr_;
};

}  // namespace fpmath::inline verdict
