// `audit --flags`. The audit calls a subject that stands in for the real one and judges the flags
// of every batch, so any way of choosing inputs has its flags judged without knowing of it.
#pragma once

#include <memory>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/flags/flag_judge.h"

namespace fpmath::inline audit {

/// Throws `Error` if the trial has no flags that can be judged.
void require_flags(const Trial& trial);

class FlagWatch final : public JobObserver {
 public:
  /// Gives the rows that are added to `audit` their `flags`. All three outlive it.
  FlagWatch(const Trial& trial, const AuditRequest& request, Audit& audit);
  ~FlagWatch() override;

  /// The one to audit.
  [[nodiscard]] const Trial& trial() const { return watched_; }
  /// For the rows that were added since the last jobs.
  void finish_rows();
  /// The number of jobs since the last row.
  [[nodiscard]] std::size_t jobs();
  /// The flags of those from number `first` on, in the trial's mode number `mode`.
  [[nodiscard]] FlagReport report_since(std::size_t first, std::size_t mode) const;

  [[nodiscard]] std::string key() const override;
  [[nodiscard]] Words watch(const std::function<void()>& job) const override;
  void collect(std::span<const std::uint64_t> words) override;

 private:
  class StandIn;

  const AuditRequest& request_;
  Audit& audit_;
  FlagRules rules_;
  std::unique_ptr<StandIn> stand_in_;
  Trial watched_;
  /// For each mode, a tally for each job since its last row.
  std::vector<std::vector<FlagTally>> tallies_;
  std::size_t finished_rows_ = 0;
};

}  // namespace fpmath::inline audit
