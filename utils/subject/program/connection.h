// The judge's side of the batch protocol.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/subject/observation.h"
#include "fpmath/utils/subject/program/protocol.h"
#include "fpmath/utils/subject/worker/arena.h"
#include "fpmath/utils/subject/worker/pool.h"
#include "fpmath/utils/subject/worker/worker.h"

namespace fpmath::inline subject {

/// A program said that it does not have a function.
class LackedFunction : public Error {
 public:
  using Error::Error;
};

/// A program said that it has a function, but that something is missing to call it.
class UnavailableFunction : public Error {
 public:
  using Error::Error;
};

/// One process of a program. After that has ended, `select` starts another. Each request throws
/// `WorkerFailure` if the program dies, stalls, breaks the protocol or says that it failed.
class Connection {
 public:
  /// `launch` outlives this.
  explicit Connection(const Worker::Launch& launch) : launch_(launch) {}

  /// Makes `selection` the function of the next requests. Throws `LackedFunction`,
  /// `UnavailableFunction`, or `Error` if the program cannot be started or says that it failed.
  const protocol::Description& select(const std::string& selection);

  /// The names of a Python file's functions. Throws `Error` if it cannot be loaded.
  [[nodiscard]] std::vector<std::string> names();
  /// `files_of_program`, after a `select`.
  [[nodiscard]] Dependencies files() const;

  /// The name of the emulator that runs the program, after a `select`; empty if none is known to.
  [[nodiscard]] std::string emulator() const;
  [[nodiscard]] pid_t process() const { return worker_->id(); }

  /// The batch has at most `most_calls(signature)`. Returns whether the program said that its calls
  /// left other modes.
  bool call(const Signature& signature, const Batch& batch, Mode mode);
  /// For a program that `offers_signals`: each call starts with `before`. Gives what each left,
  /// which holds until the next request.
  [[nodiscard]] std::span<const Raised> watched_call(const Signature& signature, const Batch& batch,
                                                     Mode mode, Signals before);
  [[nodiscard]] static std::size_t most_calls(const Signature& signature);
  void call_on_device(const protocol::DeviceCall& call, std::uint32_t count, Mode mode);
  /// The paths of the files that the program has said it opened, since this was last asked.
  [[nodiscard]] std::vector<std::string> take_opened() { return std::exchange(opened_, {}); }
  /// A program that makes this call: the subject's own, or else a shell script.
  [[nodiscard]] std::string source(const Signature& signature, const Input& input, Mode mode);

 private:
  void start();
  /// Sends `message_` until it can give the head of the reply.
  protocol::Head send();
  /// Sends `message_`, whose reply is to have `size` bytes.
  protocol::Head send_expecting(std::size_t size);
  void receive_results(const Signature& signature, const Batch& batch);
  [[nodiscard]] std::string read_text(const protocol::Head& head);

  const Worker::Launch& launch_;
  Arena arena_;
  std::unique_ptr<Worker> worker_;
  std::string selection_;
  protocol::Description description_;
  bool shares_memory_ = false;
  std::vector<std::string> opened_;
  std::string message_;
  std::vector<Raised> raised_;
  /// Its end, while a program replies before it has read all.
  std::span<const std::byte> unsent_;
};

using Connections = Pool<Connection, Worker::Launch>;

}  // namespace fpmath::inline subject
