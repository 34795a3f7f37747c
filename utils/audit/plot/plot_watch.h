// Gathers an audit's plots. Each job has sinks of its own, whose columns are stored and sent with
// its tallies. So threads, ranks and resumed runs all give one picture.
#pragma once

#include <memory>

#include "fpmath/utils/audit/audit.h"

namespace fpmath::inline audit {

/// Where the job that this thread is running puts its errors in the trial's mode number `mode`.
/// Null if it is not plotted. Whatever adds a verdict to a tally must add it here too.
[[nodiscard]] ErrorSink* sink_of_job(std::size_t mode);

class PlotWatch final : public JobObserver {
 public:
  /// `inner`, if set, goes on watching the jobs. All that is passed outlives this.
  PlotWatch(const Trial& trial, const AuditRequest& request, Audit& audit, JobObserver* inner);
  ~PlotWatch() override;

  /// Gives the errors since the last call to each mode's first new row, which holds any others.
  /// Throws `InternalError` if that row has inputs which the plot lacks.
  void finish_rows();

  [[nodiscard]] std::string key() const override;
  [[nodiscard]] Words watch(const std::function<void()>& job) const override;
  void collect(std::span<const std::uint64_t> words) override;

 private:
  struct Sinks;

  const Trial& trial_;
  const std::string& by_;
  Audit& audit_;
  JobObserver* inner_;
  /// What the finished jobs add up to.
  std::unique_ptr<Sinks> total_;
  std::size_t finished_rows_ = 0;
};

}  // namespace fpmath::inline audit
