#include "fpmath/utils/subject/worker/worker.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "fpmath/utils/support/spawn.h"

namespace fpmath::inline subject {
namespace {

std::atomic<double> hang_timeout = 5;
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

}  // namespace

void set_hang_timeout(double seconds) { hang_timeout = seconds; }

Worker::Worker(Launch launch) {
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
  // Polls are counted rather than time, so that a suspended process does not look hung.
  int silent = 0;
  int preparing = 0;
  while (true) {
    if (!request.empty()) {
      const ssize_t sent = write(requests_.writer.get(), request.data(), request.size());
      request = request.subspan(std::max<ssize_t>(sent, 0));
    }
    if (only_sends ? request.empty() : reply.empty()) return;
    std::array<pollfd, 2> ends{{{reply.empty() ? -1 : replies_.get(), POLLIN, 0},
                                {request.empty() ? -1 : requests_.writer.get(), POLLOUT, 0}}};
    const int ready = poll(ends.data(), ends.size(), poll_milliseconds);
    if (ready > 0) silent = 0;
    if (ready > 0 && ends[0].revents != 0) {
      const ssize_t got = read(replies_.get(), reply.data(), reply.size());
      if (got <= 0) abandon(ending(hang_timeout).value_or("closed its output"));
      reply = reply.subspan(got);
    }
    if (ready != 0) continue;

    // A child of the worker may keep the pipe open.
    if (const auto cause = ending(0)) abandon(*cause);
    const Activity activity = watch ? watch() : Activity::none;
    silent = activity == Activity::none ? silent + 1 : 0;
    preparing = activity == Activity::preparation ? preparing + 1 : 0;
    const double timeout =
        preparing > 0 ? std::max<double>(preparation_timeout, hang_timeout) : hang_timeout.load();
    if ((silent + preparing) * poll_milliseconds >= 1000 * timeout) {
      abandon(fmt::format("hung for {} s", timeout));
    }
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
