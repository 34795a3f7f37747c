// A function of a program that speaks the batch protocol.
#pragma once

#include <atomic>
#include <mutex>

#include "fpmath/utils/subject/program/connection.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// What a program has said of one function, and the way to call it.
struct ProgramFunction {
  std::shared_ptr<Connections> connections;
  std::string selection;
  protocol::Description description;
};

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(const Operation& operation, SubjectInfo info, ProgramFunction function);

  void call(const Batch& batch, Mode mode) const override;
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override;
  [[nodiscard]] Dependencies opened() const override;

  [[nodiscard]] const ProgramFunction& function() const { return function_; }
  /// Throws `WorkerFailure`.
  void call_on_device(const protocol::DeviceCall& call, std::uint32_t count, Mode mode) const;

 private:
  /// Throws `Error` if that process runs another build than the first did.
  void select_in(const Connections::Lease& connection) const;
  void note_opened(const Connections::Lease& connection) const;

  ProgramFunction function_;
  bool alone_;
  /// The calls in one request. It grows while they are quick, so a slow program does not look hung.
  mutable std::atomic<std::size_t> length_ = 1024;
  mutable std::mutex opened_mutex_;
  mutable Dependencies opened_;
};

}  // namespace fpmath::inline subject
