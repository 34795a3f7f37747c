#include "fpmath/utils/jobs/scheduler.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "fpmath/utils/jobs/checkpoint.h"
#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/packing.h"
#include "fpmath/utils/support/parallel.h"

namespace fpmath::inline jobs {

bool Scheduler::any(bool condition) const {
  return std::ranges::count(ranks().all_gather(condition ? "1" : "0"), "1") > 0;
}

std::vector<std::string> Scheduler::recorded(const std::string& start) const {
  std::vector<std::string> keys;
  if (workers_.checkpoint != nullptr) {
    const std::string prefix = prefix_ + (observer_ != nullptr ? observer_->key() : "");
    for (const std::string& key : workers_.checkpoint->keys(prefix + start))
      keys.push_back(key.substr(prefix.size()));
  }
  return unpacked<std::vector<std::string>>(ranks().all_gather(packed(keys)).front());
}

void Scheduler::record_total(const std::string& start, const std::vector<Words>& items) const {
  if (workers_.checkpoint != nullptr && observer_ == nullptr)
    workers_.checkpoint->replace(prefix_ + start, prefix_ + start + "total", items);
}

std::vector<Words> Scheduler::recorded_total(const std::string& start) const {
  std::vector<Words> items;
  if (workers_.checkpoint != nullptr && observer_ == nullptr)
    items = workers_.checkpoint->find(prefix_ + start + "total");
  return unpacked<std::vector<Words>>(ranks().all_gather(packed(items)).front());
}

void Scheduler::note(const SubjectFailure& failure) {
  if (!failure_ || failure.input < failure_->input) failure_ = failure;
}

Scheduler::Results Scheduler::run_observed(const Jobs<Words>& jobs) {
  if (observer_ == nullptr || jobs.repeats_calls) return run_stored(jobs);
  Jobs<Words> watched = jobs;
  watched.key = [&](std::size_t job) { return observer_->key() + jobs.key(job); };
  watched.run = [&](std::size_t job, int thread) {
    std::vector<Words> items;
    Words own = observer_->watch([&] { items = jobs.run(job, thread); });
    items.push_back(std::move(own));
    return items;
  };
  Results results = run_stored(watched);
  for (std::vector<Words>& items : results) {
    if (items.empty()) continue;
    observer_->collect(items.back());
    items.pop_back();
  }
  return results;
}

Scheduler::Results Scheduler::run_stored(const Jobs<Words>& jobs) {
  Results results(jobs.count);
  std::vector<std::size_t> open(jobs.count);
  std::iota(open.begin(), open.end(), 0);
  if (workers_.checkpoint != nullptr) {
    for (const std::size_t i : open) results[i] = workers_.checkpoint->find(prefix_ + jobs.key(i));
  }
  std::erase_if(open, [&](std::size_t i) { return !results[i].empty(); });

  // Rank 0 hands out the jobs. A question is whether its asker has stopped, and then the number and
  // the items of the job that it has finished, if any. The answer is the next job, if there is one.
  std::size_t handed_out = 0;
  std::size_t done = 0;
  const auto answer = [&](std::string_view question) {
    if (unpack<bool>(question) || interrupted()) handed_out = open.size();
    if (!question.empty()) {
      const auto job = unpack<std::size_t>(question);
      results[job] = unpack<std::vector<Words>>(question);
      if (workers_.checkpoint != nullptr)
        workers_.checkpoint->record(prefix_ + jobs.key(job), results[job]);
      jobs.on_progress(static_cast<double>(++done) / static_cast<double>(open.size()));
    }
    return handed_out < open.size() ? packed(open[handed_out++]) : "";
  };
  ranks().serve(answer, [&](const Ranks::Ask& ask) { work_through(jobs, ask); });
  if (ranks().size() > 1) share(results);
  interrupted_ = any(interrupted());
  return results;
}

void Scheduler::work_through(const Jobs<Words>& jobs, const Ranks::Ask& ask) {
  std::mutex mutex;
  std::atomic<bool> halted = stopped();
  const auto work = [&](std::size_t, int thread) {
    try {
      for (std::string finished;;) {
        const std::string reply =
            ask(packed(halted || interrupted()) + std::exchange(finished, {}));
        if (reply.empty()) return;
        const auto job = unpacked<std::size_t>(reply);
        try {
          finished = packed(job, jobs.run(job, thread));
        } catch (const SubjectFailure& failure) {
          halted = true;
          const std::scoped_lock lock(mutex);
          note(failure);
        }
      }
    } catch (...) {
      halted = true;
      throw;
    }
  };
  if (jobs.one_at_a_time) {
    work(0, 0);
  } else {
    parallel_for(std::min<std::size_t>(jobs.count, workers_.threads), workers_.threads, work);
  }
}

/// Gives every rank the results, which rank 0 has, and the first failure of any.
void Scheduler::share(Results& results) {
  results =
      unpacked<Results>(ranks().all_gather(ranks().rank() == 0 ? packed(results) : "").front());
  const std::string own =
      failure_ ? packed(std::string(failure_->what()), failure_->input, failure_->mode) : "";
  for (const std::string& message : ranks().all_gather(own)) {
    if (message.empty()) continue;
    const auto [cause, input, mode] = unpacked<std::string, Input, Mode>(message);
    note({cause, input, mode});
  }
}

}  // namespace fpmath::inline jobs
