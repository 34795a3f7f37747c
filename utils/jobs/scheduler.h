// Shares numbered jobs among threads and ranks, and skips those that an earlier run finished.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/jobs/ranks.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline jobs {

/// One item of a job's result, as it is stored and sent. A type can be an item if there are
///   Words to_words(const Item&);
///   void from_words(std::span<const std::uint64_t>, Item&);
using Words = std::vector<std::uint64_t>;

class Checkpoint;

/// Watches each job, and has an item of its own stored and sent after the job's.
class JobObserver {
 public:
  virtual ~JobObserver() = default;
  /// Goes before the jobs' keys.
  [[nodiscard]] virtual std::string key() const = 0;
  /// Runs the job, and returns that item. Several threads may call it at once.
  [[nodiscard]] virtual Words watch(const std::function<void()>& job) const = 0;
  /// Is given the item of each finished job, in order, on every rank.
  virtual void collect(std::span<const std::uint64_t> item) = 0;
};

/// Who does the work.
struct Workers {
  int threads = 1;
  /// If set, all ranks make the same calls and get the same results.
  const Ranks* ranks = nullptr;
  /// Only rank 0 has one.
  Checkpoint* checkpoint = nullptr;
  bool show_progress = false;
};

template <typename Item>
struct Jobs {
  std::size_t count = 0;
  /// Says what a job computes, so that equal keys mean equal results.
  std::function<std::string(std::size_t index)> key;
  /// Returns at least one item. May throw `SubjectFailure`.
  std::function<std::vector<Item>(std::size_t index, int thread)> run;
  /// Set where one job at a time keeps the whole machine or device busy.
  bool one_at_a_time = false;
  /// Told the share of this run's jobs that is done.
  std::function<void(double done)> on_progress = [](double) {};
  /// Set where earlier jobs made the same calls, so that a `JobObserver` has seen them.
  bool repeats_calls = false;
};

/// Runs the jobs of one audit, or of any other long task.
class Scheduler {
 public:
  /// `prefix` tells this audit's keys from those of the others in the checkpoint.
  Scheduler(const Workers& workers, std::string prefix, JobObserver* observer = nullptr)
      : workers_(workers), prefix_(std::move(prefix)), observer_(observer) {}

  /// Each job's items. There are none if the job was not run, because of `stopped()`.
  template <typename Item>
  [[nodiscard]] std::vector<std::vector<Item>> run(const Jobs<Item>& jobs) {
    const auto as_words = [&](std::size_t index, int thread) {
      std::vector<Words> items;
      for (const Item& item : jobs.run(index, thread)) items.push_back(to_words(item));
      return items;
    };
    std::vector<std::vector<Item>> results;
    for (const std::vector<Words>& items :
         run_observed({jobs.count, jobs.key, as_words, jobs.one_at_a_time, jobs.on_progress,
                       jobs.repeats_calls})) {
      std::vector<Item>& result = results.emplace_back(items.size());
      for (std::size_t i = 0; i < items.size(); ++i) from_words(items[i], result[i]);
    }
    return results;
  }

  /// The keys of the recorded jobs that start with `start`, sorted, on every rank.
  [[nodiscard]] std::vector<std::string> recorded(const std::string& start) const;

  /// Records a total of the jobs so far whose keys start with `start`, and drops their records.
  /// With an observer it does nothing, since that needs every job's item.
  void record_total(const std::string& start, const std::vector<Words>& items) const;
  /// The items of that total, on every rank, if there is one.
  [[nodiscard]] std::vector<Words> recorded_total(const std::string& start) const;

  /// Whether `condition` holds on any rank.
  [[nodiscard]] bool any(bool condition) const;
  /// Whether the subject failed or the user interrupted. No more jobs are run.
  [[nodiscard]] bool stopped() const { return interrupted_ || failure_; }
  [[nodiscard]] const std::optional<SubjectFailure>& failure() const { return failure_; }
  [[nodiscard]] const Workers& workers() const { return workers_; }

 private:
  using Results = std::vector<std::vector<Words>>;

  Results run_observed(const Jobs<Words>& jobs);
  Results run_stored(const Jobs<Words>& jobs);
  /// Runs the jobs that `ask` hands out, on this rank's threads.
  void work_through(const Jobs<Words>& jobs, const Ranks::Ask& ask);
  void share(Results& results);
  [[nodiscard]] const Ranks& ranks() const {
    return workers_.ranks != nullptr ? *workers_.ranks : Ranks::alone();
  }
  void note(const SubjectFailure& failure);

  Workers workers_;
  std::string prefix_;
  JobObserver* observer_;
  bool interrupted_ = false;
  std::optional<SubjectFailure> failure_;
};

}  // namespace fpmath::inline jobs
