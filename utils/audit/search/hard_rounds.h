// The part of a search that tries hard-to-round cases.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/context.h"
#include "fpmath/utils/hard/hard_search.h"

namespace fpmath::inline audit {

/// Whether only hard cases can still break the limit, or tell how nearly the subject is correctly
/// rounded. `seen` holds the verdicts of one mode.
[[nodiscard]] bool calls_for_hard_cases(const Tally& seen, Rounding rounding, const Limit& limit);

class HardRounds {
 public:
  /// `ranges` has one for each argument. It and `context` outlive this.
  HardRounds(const AuditContext& context, std::span<const Range> ranges);

  /// Whether there are hard cases left to find.
  [[nodiscard]] bool has_more() const;

  /// Finds some with a fixed amount of work, and judges them: for each mode, the parts.
  [[nodiscard]] std::vector<std::vector<Subtotal>> run_round();

  /// Nothing before the first round.
  [[nodiscard]] std::optional<HardEvidence> evidence(std::size_t mode) const;

 private:
  void start_search();
  void note_breaks(std::vector<HardCase> cases, const std::vector<std::vector<Subtotal>>& parts);

  const AuditContext& context_;
  std::span<const Range> ranges_;
  Random random_;
  int rounds_ = 0;
  std::unique_ptr<Curve> curve_;
  std::unique_ptr<HardGoal> goal_;
  std::unique_ptr<HardSearch> search_;
  /// Whether any were left out: members of a dense family, a run of exact cases, or other values
  /// of further arguments.
  bool has_skipped_ = false;
  HardEvidence evidence_{};
  /// For each mode.
  std::vector<int> misrounds_from_;
};

}  // namespace fpmath::inline audit
