#include "fpmath/utils/subject/worker/host.h"

#include <sys/resource.h>

#include <filesystem>

#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {
namespace {

Worker::Launch own_worker(const HostedLibrary& library) {
  if (rlimit files{};
      getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_max < first_worker_pipe + 2) {
    throw Error("too few open files are allowed: ulimit -n is {}, and a worker needs {}",
                files.rlim_max, first_worker_pipe + 2);
  }
  const std::string self = "/proc/self/exe";
  // An emulator or a debugger may stand before the program.
  std::vector<std::string> command = command_in("FPMATH_WORKER_PREFIX", self);
  if (command.front() != self) command.push_back(std::filesystem::read_symlink(self));
  command.emplace_back(worker_argument);
  // A subject that was built with AddressSanitizer loads that late, and a finding is an abort.
  const char* given = std::getenv("ASAN_OPTIONS");
  return {command,
          {fmt::format("ASAN_OPTIONS=verify_asan_link_order=0:abort_on_error=1:detect_leaks=0:{}",
                       given != nullptr ? given : "")},
          library.build.descriptor()};
}

}  // namespace

bool Host::start() {
  if (is_running()) return compiled_;
  subjects.clear();
  // The worker clears this when it comes to the subject's code.
  arena_.heartbeat().preparing = Heartbeat::yes;
  const std::uint32_t beats = arena_.heartbeat().beats;
  worker_ = std::make_unique<Worker>(own_worker(library_));
  try {
    compiled_ =
        reply_as<bool>(exchange(Ask::open, packed(arena_.id(), library_.spec, library_.options)));
  } catch (const WorkerFailure& failure) {
    // A worker beats once before it opens the library, so until then the subject is not to blame.
    if (arena_.heartbeat().beats == beats)
      throw Error("cannot start a worker: it {}", failure.what());
    throw WorkerFailure(fmt::format("{} while it was being loaded", failure.what()));
  } catch (...) {
    worker_.reset();
    throw;
  }
  arena_.heartbeat().preparing = 0;
  return compiled_;
}

std::string Host::ask(Ask ask, std::string_view request) {
  start();
  return exchange(ask, request);
}

std::string Host::exchange(Ask ask, std::string_view request) {
  Worker& worker = *worker_;
  Heartbeat& heartbeat = arena_.heartbeat();
  heartbeat.call = heartbeat.mode = 0;
  std::uint32_t beats = heartbeat.beats;
  const auto watch = [&] {
    if (heartbeat.preparing == Heartbeat::yes) return Activity::preparation;
    return std::exchange(beats, heartbeat.beats) != beats ? Activity::progress : Activity::none;
  };

  // An odd step near 2^64 / phi, so that stray bytes do not look like a header.
  serial_ += 0x9e3779b97f4a7c15;
  Header header{serial_, static_cast<std::uint32_t>(ask),
                static_cast<std::uint32_t>(request.size())};
  const std::string message = packed(header).append(request);
  worker.exchange(std::as_bytes(std::span(message)), std::as_writable_bytes(std::span(&header, 1)),
                  watch);
  if (header.serial != serial_ || header.bytes > Header::most_bytes) {
    worker.abandon(garbled_reply);
  }
  std::string reply(header.bytes, '\0');
  worker.exchange({}, std::as_writable_bytes(std::span(reply)));

  const auto answer = static_cast<Answer>(header.kind);
  if (answer == Answer::done) return reply;
  if (answer == Answer::error) throw Error("{}", reply);
  if (answer != Answer::failure) worker.abandon(reply);
  worker_.reset();
  const auto [cause, input, mode] = reply_as<std::string, Input, Mode>(reply);
  throw SubjectFailure(cause, input, mode);
}

}  // namespace fpmath::inline subject
