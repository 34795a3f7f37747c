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

  /// Judges the function's built-in list, as far as it lies in the range. Gives each mode's parts
  /// if a result was wrong, and otherwise nothing: the search then goes on as it would without a
  /// list.
  [[nodiscard]] std::vector<std::vector<Subtotal>> run_built_in();

  /// Finds some with a fixed amount of work, and judges them: for each mode, the parts.
  [[nodiscard]] std::vector<std::vector<Subtotal>> run_round();

  /// Nothing before the first round.
  [[nodiscard]] std::optional<HardEvidence> evidence(std::size_t mode) const;

 private:
  void start_search();
  [[nodiscard]] bool is_excluded(Ordinal x) const;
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
  /// For each mode, the built-in list if every result on it was correctly rounded.
  std::vector<std::optional<ListEvidence>> built_in_;
};

}  // namespace fpmath::inline audit
