#include "fpmath/utils/subject/worker/worker.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>

#include "fpmath/utils/subject/worker/processor_use.h"
#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {
namespace {

std::atomic<double> hang_seconds = 5;
constexpr double preparation_timeout = 600;
constexpr int poll_milliseconds = 50;

std::vector<std::string> worker_environment(std::vector<std::string> variables) {
  std::vector<std::string> dropped{"OMPI_", "PMI_", "PMIX_"};
  for (const std::string& own : variables) dropped.push_back(own.substr(0, own.find('=') + 1));
  for (const std::string& entry : own_environment()) {
    if (std::ranges::none_of(dropped, [&](const auto& start) { return entry.starts_with(start); }))
      variables.push_back(entry);
  }
  return variables;
}

/// Each thread's worker for each library takes four files, and 1,024 is a usual soft limit.
bool allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 1 << 14));
  return setrlimit(RLIMIT_NOFILE, &files) == 0;
}

/// Times one wait for a worker. It counts looks rather than reading a clock, so that a job that was
/// suspended does not seem hung.
class HangClock {
 public:
  HangClock(pid_t group, pid_t deputy) : group_(group), deputy_(deputy) {}

  /// The timeout, once it has passed. This is called at least every `poll_milliseconds`.
  std::optional<double> expired(const Worker::Watch& watch) {
    if (Clock::now() < next_look_) return std::nullopt;
    const Activity activity = watch ? watch() : Activity::none;
    if (std::exchange(last_, activity) != activity || activity == Activity::progress) looks_ = 0;
    if (activity != Activity::progress) looks_ += share_that_counts();
    next_look_ = Clock::now() + interval;
    const double timeout =
        std::max(hang_timeout(), activity == Activity::preparation ? preparation_timeout : 0);
    return looks_ * poll_milliseconds >= 1000 * timeout ? std::optional(timeout) : std::nullopt;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{poll_milliseconds};

  /// Of the time since the last look: all if the worker is asleep, and otherwise what it got of a
  /// processor. The floor ends the wait for one that keeps giving its turn away.
  double share_that_counts() {
    const ProcessorUse use = processor_use(group_, deputy_);
    const double used = use.seconds - std::exchange(seconds_used_, use.seconds);
    return use.is_runnable ? std::clamp(1000 * used / poll_milliseconds, 0.01, 1.0) : 1;
  }

  pid_t group_;
  pid_t deputy_;
  Clock::time_point next_look_ = Clock::now() + interval;
  Activity last_ = Activity::none;
  double looks_ = 0;
  double seconds_used_ = 0;
};

}  // namespace

void set_hang_timeout(double seconds) { hang_seconds = seconds; }

double hang_timeout() { return hang_seconds; }

Worker::Worker(Launch launch) : deputy_(launch.deputy) {
  [[maybe_unused]] static const bool allowed = allow_many_files();
  Pipe replies;
  Pipe lifeline;
  std::vector files{requests_.reader.get(), replies.writer.get(), STDERR_FILENO,
                    lifeline.reader.get()};
  if (launch.file) files.push_back(*launch.file);
  id_ = spawn({.command = std::move(launch.command),
               .environment = worker_environment(std::move(launch.environment)),
               .files = files,
               .apart = true});

  // A pipe signals the owner of its reading end when the last writer has gone.
  fcntl(lifeline.reader.get(), F_SETOWN, -id_);
  fcntl(lifeline.reader.get(), F_SETSIG, SIGKILL);
  fcntl(lifeline.reader.get(), F_SETFL, O_ASYNC);
  fcntl(requests_.writer.get(), F_SETFL, O_NONBLOCK);
  replies_ = std::move(replies.reader);
  lifeline_ = std::move(lifeline.writer);
}

Worker::~Worker() {
  if (is_gone()) return;
  requests_.writer = {};
  (void)ending(0.5);
  kill_all();
}

void Worker::exchange(std::span<const std::byte> request, std::span<std::byte> reply,
                      const Watch& watch) {
  receive(request, reply, watch);
  if (!request.empty()) receive(request, {}, watch);
}

void Worker::receive(std::span<const std::byte>& request, std::span<std::byte> reply,
                     const Watch& watch) {
  if (is_gone()) throw WorkerFailure("had ended");
  const bool only_sends = reply.empty();
  HangClock clock(id_, deputy_);
  while (true) {
    if (!request.empty()) {
      const ssize_t sent = write(requests_.writer.get(), request.data(), request.size());
      request = request.subspan(std::max<ssize_t>(sent, 0));
    }
    if (only_sends ? request.empty() : reply.empty()) return;
    if (const auto timeout = clock.expired(watch)) abandon(fmt::format("hung for {} s", *timeout));
    std::array<pollfd, 2> ends{{{reply.empty() ? -1 : replies_.get(), POLLIN, 0},
                                {request.empty() ? -1 : requests_.writer.get(), POLLOUT, 0}}};
    const int ready = poll(ends.data(), ends.size(), poll_milliseconds);
    if (ready > 0 && ends[0].revents != 0) {
      const ssize_t got = read(replies_.get(), reply.data(), reply.size());
      if (got <= 0) abandon(ending(hang_timeout()).value_or("closed its output"));
      reply = reply.subspan(got);
    }
    if (ready != 0) continue;
    // A child of the worker may keep the pipe open.
    if (const auto cause = ending(0)) abandon(*cause);
  }
}

void Worker::abandon(const std::string& cause) {
  kill_all();
  throw WorkerFailure(cause);
}

std::optional<std::string> Worker::ending(double seconds) const {
  constexpr int pause_microseconds = 250;
  siginfo_t end{};
  for (int pauses = 0;; ++pauses) {
    // It is left unreaped, so that its number is not reused before its group is killed.
    if (waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0) return "ended";
    if (end.si_pid != 0) break;
    if (1e-6 * pause_microseconds * pauses >= seconds) return std::nullopt;
    usleep(pause_microseconds);
  }
  if (end.si_code == CLD_EXITED) return fmt::format("called exit({})", end.si_status);
  if (end.si_status == SIGABRT) return "aborted";
  return fmt::format("crashed ({})", strsignal(end.si_status));
}

void Worker::kill_all() {
  if (is_gone()) return;
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
}

}  // namespace fpmath::inline subject
