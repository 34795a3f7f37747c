// A function of a program that speaks the batch protocol.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "fpmath/utils/subject/program/connection.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// What a program has said of one function, and the way to call it.
struct ProgramFunction {
  std::shared_ptr<Connections> connections;
  std::string selection;
  protocol::Description description;
  /// The most inputs of one request.
  std::size_t longest_call = description.longest_call();
  /// What runs the program, if that is not this processor itself.
  std::string emulator{};
  /// If set, it takes the place of the program's own.
  std::function<std::string(const Subject&, const Repeat&)> reproducer{};
};

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(const Operation& operation, SubjectInfo info, ProgramFunction function);

  [[nodiscard]] bool has_signals() const override { return has_signals_; }
  void call(const Batch& batch, Mode mode) const override;
  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override;
  [[nodiscard]] SideEffects side_effects() const override;
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override;
  [[nodiscard]] Dependencies opened() const override;

  [[nodiscard]] const ProgramFunction& function() const { return function_; }
  /// Throws `WorkerFailure`.
  void call_on_device(const protocol::DeviceCall& call, std::uint32_t count, Mode mode) const;

 private:
  /// Throws `Error` if that process runs another build than the first did.
  void select_in(const Connections::Lease& connection) const;
  void note_opened(const Connections::Lease& connection) const;

  /// One request. It gives the signals of each call if `before` is set, and else none.
  std::span<const Raised> request(const Connections::Lease& connection, const Batch& part,
                                  Mode mode, std::optional<Signals> before) const;
  void note_change(const Input& input, Mode mode) const;
  /// Whether this is the call that was noted. What only a first call does cannot be repeated.
  [[nodiscard]] bool has_changed_modes(const Input& input, Mode mode) const;

  ProgramFunction function_;
  bool alone_;
  bool has_signals_;
  /// The calls in one request. It grows while they are quick, so a slow program does not look hung.
  mutable std::atomic<std::size_t> length_;
  /// It guards what follows.
  mutable std::mutex mutex_;
  mutable Dependencies opened_;
  /// The lowest input that was seen to leave other modes.
  mutable std::optional<Input> changing_input_;
  mutable Mode mode_of_change_;
};

/// Whether its calls raise exception flags. With arithmetic in software, a subject that
/// `has_signals` has only errno.
[[nodiscard]] bool has_flags(const Subject& subject);

/// The `ProgramFunction::emulator`; empty for a subject that is no program.
[[nodiscard]] std::string emulator_of(const Subject& subject);

}  // namespace fpmath::inline subject
