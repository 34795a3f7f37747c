#include "fpmath/utils/jobs/scheduler.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <sstream>

#include "fpmath/utils/support/interrupt.h"
#include "fpmath/utils/support/parallel.h"

namespace fpmath::inline jobs {
namespace {

// The ranks run one program, so values travel as their bytes.
template <typename T>
void put(std::string& bytes, const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
T take(std::string_view& bytes) {
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

void put_items(std::string& bytes, std::size_t job, const std::vector<Words>& items) {
  for (const Words& item : items) {
    put(bytes, job);
    put(bytes, item.size());
    bytes.append(reinterpret_cast<const char*>(item.data()), std::span(item).size_bytes());
  }
}

/// Adds all the items in `bytes` to their jobs' results, and returns the last job.
std::size_t take_items(std::string_view bytes, std::vector<std::vector<Words>>& results) {
  std::size_t job = 0;
  while (!bytes.empty()) {
    job = take<std::size_t>(bytes);
    for (std::uint64_t& word : results[job].emplace_back(take<std::size_t>(bytes))) {
      word = take<std::uint64_t>(bytes);
    }
  }
  return job;
}

}  // namespace

bool Scheduler::any(bool condition) const {
  return std::ranges::count(ranks().all_gather(condition ? "1" : "0"), "1") > 0;
}

std::vector<std::string> Scheduler::recorded(const std::string& start) const {
  std::string lines;
  if (workers_.journal != nullptr) {
    const std::string prefix = prefix_ + (observer_ != nullptr ? observer_->key() : "");
    for (const std::string& key : workers_.journal->keys(prefix + start))
      lines += key.substr(prefix.size()) + '\n';
  }
  if (workers_.ranks != nullptr) lines = workers_.ranks->all_gather(lines).front();
  std::vector<std::string> keys;
  std::istringstream stream(lines);
  for (std::string key; std::getline(stream, key);) keys.push_back(key);
  return keys;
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
  if (workers_.journal != nullptr) {
    for (const std::size_t i : open) results[i] = workers_.journal->find(prefix_ + jobs.key(i));
  }
  std::erase_if(open, [&](std::size_t i) { return !results[i].empty(); });

  // Rank 0 hands out the jobs. A question is whether its asker has stopped, and then the items of
  // the job that it has finished. The answer is the next job, if there is one.
  std::size_t handed_out = 0;
  std::size_t done = 0;
  const auto answer = [&](std::string_view question) {
    if (take<bool>(question) || interrupted()) handed_out = open.size();
    if (!question.empty()) {
      const std::size_t job = take_items(question, results);
      if (workers_.journal != nullptr)
        workers_.journal->record(prefix_ + jobs.key(job), results[job]);
      jobs.on_progress(static_cast<double>(++done) / static_cast<double>(open.size()));
    }
    std::string next;
    if (handed_out < open.size()) put(next, open[handed_out++]);
    return next;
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
        std::string question;
        put(question, halted || interrupted());
        const std::string reply = ask(question + std::exchange(finished, {}));
        if (reply.empty()) return;
        std::string_view rest = reply;
        const auto job = take<std::size_t>(rest);
        try {
          put_items(finished, job, jobs.run(job, thread));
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
  std::string all;
  for (std::size_t job = 0; job < results.size(); ++job) put_items(all, job, results[job]);
  all = ranks().all_gather(all).front();
  if (ranks().rank() != 0) take_items(all, results);

  std::string failure;
  if (failure_) {
    put(failure, failure_->input);
    put(failure, failure_->mode);
    failure += failure_->what();
  }
  for (const std::string& message : ranks().all_gather(failure)) {
    if (message.empty()) continue;
    std::string_view rest = message;
    const auto input = take<Input>(rest);
    const auto mode = take<Mode>(rest);
    note({std::string(rest), input, mode});
  }
}

}  // namespace fpmath::inline jobs
