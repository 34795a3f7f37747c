// The search for hard cases over a range, in rounds of jobs. docs/internals/hard.md describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "fpmath/utils/hard/window.h"
#include "fpmath/utils/jobs/scheduler.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline hard {

struct HardSearchOptions {
  /// Whether the work is spread over all strata from random places, rather than done in order.
  bool sample = false;
  std::uint64_t seed = 1;
  /// In nominal seconds: the longest job, a power of two; and about the work of a batch.
  double longest_job = 2;
  double batch = 1e9;
  /// A batch has at least so many jobs, if its round has.
  std::size_t least_jobs = 1;
};

/// What it finds depends on neither the workers nor the scanner.
class HardSearch {
 public:
  /// `goal` and `scheduler` outlive this.
  HardSearch(const HardGoal& goal, const std::vector<Stretch>& strata,
             const HardSearchOptions& options, Scheduler& scheduler);

  /// Whether every input has been examined.
  [[nodiscard]] bool is_done() const;

  /// Runs the next batch of jobs. `on_progress` is told the nominal seconds that it has spent.
  [[nodiscard]] HardFindings advance(const std::function<void(double)>& on_progress = [](double) {
  });

 private:
  /// What is left of a stratum.
  struct Stratum {
    std::vector<Stretch> gaps;
    double inputs = 0;
    double nominal_seconds = 0;

    void divide(std::size_t count);
    void give_back(const Stretch& gap, const HardFindings& found);
  };
  struct Job {
    std::size_t stratum;
    Window window;
  };

  [[nodiscard]] double job_seconds(int round) const;
  void plan_round();

  const HardGoal& goal_;
  HardSearchOptions options_;
  Scheduler& scheduler_;
  Random random_;
  std::vector<Stratum> strata_;
  int round_ = 0;
  /// Those of this round that have not been run.
  std::vector<Job> jobs_;
};

}  // namespace fpmath::inline hard
