#pragma once

#include <map>
#include <mutex>

#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/native/reproducer.h"
#include "fpmath/utils/subject/native/watching.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// A subject that runs on the calling thread, and so leaves its flags and errno there. Only an
/// exception is caught here: `open_contained` puts it where a crash does no harm.
class CpuSubject final : public Subject {
 public:
  /// `linkage` is for the reproducer. `bare`, if set, is what is timed in place of `kernel`.
  CpuSubject(Operation operation, SubjectInfo info, BatchFunction kernel, std::size_t lanes = 1,
             Linkage linkage = {}, BatchFunction bare = {})
      : Subject(
            std::move(operation), std::move(info),
            {.lanes = lanes, .on_cpu = true, .denormals = which_of(all_denormals, cpu_supports)}),
        kernel_(std::move(kernel)),
        bare_(bare ? std::move(bare) : kernel_),
        linkage_(std::move(linkage)) {}

  /// Has `side_effects` say whether calls keep changing this memory.
  void watch(std::vector<std::span<const char>> memory) { watched_ = std::move(memory); }

  /// Its entry is null unless it was set.
  [[nodiscard]] const NativeCode& code() const { return code_; }
  void set_code(NativeCode code) { code_ = std::move(code); }

  /// The calls start in `program_state`. If one leaves another state, the batch gets the results
  /// that a program's next calls would, unless its column of signals records the change.
  void call(const Batch& batch, Mode mode) const override;
  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override;
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override;
  [[nodiscard]] SideEffects side_effects() const override;
  [[nodiscard]] double time(const Batch& batch, Mode mode, TimingKind timing) const override;

  /// The bare calls: no mode is set, and no exception is caught.
  [[nodiscard]] const BatchFunction& kernel() const { return kernel_; }

 private:
  /// The control state just before and just after a call.
  struct States {
    ControlState before;
    ControlState after;

    friend auto operator<=>(const States&, const States&) = default;
  };
  [[nodiscard]] States call_and_observe(const Batch& batch, Mode mode,
                                        ControlState from = program_state()) const;
  /// Throws `WorkerFailure` if the kernel throws.
  States attempt(const Batch& batch, Mode mode, ControlState from) const;

  /// Computes the batch again call by call, so that no call runs in a mode that another left.
  /// Says whether any call changed the mode again.
  [[nodiscard]] bool find_changes_of_mode(const Batch& batch, Mode mode) const;
  void note_change(const Batch& batch, std::size_t index, States states) const;
  [[nodiscard]] SideEffects effects_on_memory() const;

  BatchFunction kernel_;
  BatchFunction bare_;
  Linkage linkage_;
  NativeCode code_;
  /// The lowest input seen to make each change of the control state.
  mutable std::map<States, Input> changes_;
  /// The ends of the first batch that has two, and its mode.
  mutable std::optional<std::pair<std::array<Input, 2>, Mode>> tried_;
  mutable std::mutex change_mutex_;
  std::vector<std::span<const char>> watched_;
};

}  // namespace fpmath::inline subject
