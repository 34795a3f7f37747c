// Another process that runs a subject, so that nothing the subject does can reach the judge.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "fpmath/utils/subject/worker/descriptor.h"

namespace fpmath::inline subject {

/// How long a worker may go without progress or a whole reply, apart from the time that it waits
/// for a processor. It starts at 5 seconds.
void set_hang_timeout(double seconds);
[[nodiscard]] double hang_timeout();

/// A worker died or stalled, and is gone. `what()` is such as "aborted" or "hung for 5 s".
class WorkerFailure : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// What a worker has done since it was last looked at, beside reading and writing.
enum class Activity {
  none,
  progress,
  /// It is starting or compiling, which may take ten minutes whatever the timeout.
  preparation,
};

/// Any program that reads requests from its standard input and replies on its standard output.
/// It shares this process's standard error, and no other file. It is no MPI rank. It and the
/// processes that it starts are killed when this object or this process ends, even by SIGKILL.
/// One thread at a time may use it.
class Worker {
 public:
  /// Where the program finds `Launch::file`.
  static constexpr int given_file = 4;

  struct Launch {
    /// The program, which is looked for on PATH, and its arguments.
    std::vector<std::string> command;
    /// NAME=VALUE, in place of this process's values.
    std::vector<std::string> environment{};
    std::optional<int> file{};
    /// Another process that does the program's work, or 0.
    pid_t deputy = 0;
  };
  /// Is asked several times a second while the worker is silent.
  using Watch = std::function<Activity()>;

  /// Throws `Error` if the program cannot be started.
  explicit Worker(Launch launch);
  /// Closes the program's input, and gives it a moment to end by itself.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Sends all of `request` and fills all of `reply`, both at once, so that a program may answer
  /// as it reads. Either may be empty. Throws `WorkerFailure`.
  void exchange(std::span<const std::byte> request, std::span<std::byte> reply,
                const Watch& watch = {});
  /// Like `exchange`, but it returns as soon as a `reply` that is not empty is filled, and leaves
  /// in `request` what is yet to be sent.
  void receive(std::span<const std::byte>& request, std::span<std::byte> reply,
               const Watch& watch = {});

  /// Kills the program, and throws `WorkerFailure`.
  [[noreturn]] void abandon(const std::string& cause);
  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] bool is_gone() const { return id_ == 0; }

 private:
  /// How the program ended, if it has or does so within `seconds`.
  [[nodiscard]] std::optional<std::string> ending(double seconds) const;
  void kill_all();

  pid_t id_ = 0;
  pid_t deputy_;
  /// The reading end stays open here too, so that writing to a dead worker raises no SIGPIPE.
  Pipe requests_;
  Descriptor replies_;
  /// When this closes, the kernel kills the worker's process group.
  Descriptor lifeline_;
};

}  // namespace fpmath::inline subject
