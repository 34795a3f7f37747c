// A subject is one implementation of one operation: the thing under test.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/subject/identity.h"
#include "fpmath/utils/subject/observation.h"

namespace fpmath::inline audit {
class DeviceAuditor;
}

namespace fpmath::inline subject {

/// Exactly which code ran.
struct SubjectInfo {
  /// As the user named it, such as "glibc" or "sleef:u35".
  std::string library{};
  std::string version{};
  std::string file{};
  std::string build_id{};
  Dependencies dependencies{};
  std::string symbol{};
  /// The instruction set or the device; for scalar code, the host. See `describes_host`.
  std::string target{};
  /// The entry point's offset in the file, which tells apart the variants that a library chooses
  /// among at run time. 0 if there is none.
  std::uint64_t entry_offset = 0;
  /// What loading the library did to the floating-point environment, if anything. Calls get that.
  std::string load_effect{};
  /// For a C or C++ file, the compiler and its flags, quoted for a shell.
  std::string compiler{};
  /// The options after `--lib` that select this subject again.
  std::vector<std::string> arguments{};
  /// The type that it is called as, unless that is known to be the operation's own.
  std::string signature{};
  /// Whether nothing confirms that type.
  bool signature_assumed = false;
};

/// A call that a program is to repeat.
struct Repeat {
  Input input;
  Mode mode;
  Encoding correct;
};

/// The subject crashed, aborted or hung. `what()` says which.
class SubjectFailure : public std::runtime_error {
 public:
  SubjectFailure(const std::string& cause, Input culprit, Mode culprit_mode)
      : std::runtime_error(cause), input(culprit), mode(culprit_mode) {}

  Input input;
  Mode mode;
};

/// Something that calls did wrong beside their results.
struct SideEffect {
  /// Whether the call on `input` left other floating-point modes behind.
  [[nodiscard]] bool changes_mode() const { return kind.starts_with(change_of_mode); }

  /// The change follows it in a kind, where that is known.
  static constexpr const char* change_of_mode = "environment";

  Input input{};
  /// As a report stores it; see `Audit::warn`.
  std::string kind{};
  std::string text{};
};

/// For `pack`.
[[nodiscard]] inline auto members_of(SideEffect& effect) {
  return std::tie(effect.input, effect.kind, effect.text);
}

/// One of each kind, in the order of their inputs.
using SideEffects = std::vector<SideEffect>;

/// Of two of one kind, it keeps the one with the lower input.
void merge_effects(SideEffects& effects, const SideEffects& others);
[[nodiscard]] std::optional<SideEffect> first_change_of_mode(const SideEffects& effects);

enum class TimingKind {
  /// Calls that do not depend on each other.
  throughput,
  /// Calls that each wait for the one before; only `on_cpu`.
  latency,
  /// Calls of an empty function that each wait for the one before.
  empty_latency,
};

/// The plain facts of a subject.
struct Abilities {
  /// The inputs that one call of the function takes, side by side.
  std::size_t lanes = 1;
  /// The batch length at which the cost of a call itself no longer matters.
  std::size_t batch_size = 8192;
  /// Whether it is a function that a thread calls, rather than a device or another program.
  bool on_cpu = false;
  /// Whether it supports each of `all_roundings`, and each of `all_denormals`.
  std::array<bool, all_roundings.size()> roundings{true, true, true, true};
  std::array<bool, all_denormals.size()> denormals{true, true, true, true};
  /// Whether its flush mode also treats subnormal operands as zero, as a GPU's does.
  bool ftz_implies_daz = false;
};

/// For `Abilities`: whether each of `modes` is supported.
template <typename Kind, std::size_t Count, typename Predicate>
[[nodiscard]] std::array<bool, Count> which_of(const std::array<Kind, Count>& modes,
                                               Predicate is_supported) {
  std::array<bool, Count> supported{};
  std::ranges::transform(modes, supported.begin(), is_supported);
  return supported;
}

class PieceCaller;

class Subject {
 public:
  Subject(Operation operation, SubjectInfo info, const Abilities& abilities = {})
      : operation_(std::move(operation)), info_(std::move(info)), abilities_(abilities) {}
  virtual ~Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] const SubjectInfo& info() const { return info_; }
  void set_arguments(std::vector<std::string> arguments) { info_.arguments = std::move(arguments); }

  [[nodiscard]] const Abilities& abilities() const { return abilities_; }
  [[nodiscard]] std::size_t lanes() const { return abilities_.lanes; }
  [[nodiscard]] std::size_t batch_size() const { return abilities_.batch_size; }
  [[nodiscard]] bool on_cpu() const { return abilities_.on_cpu; }
  /// Whether its calls have flags and errno, so that `call` fills `Batch::signals`.
  [[nodiscard]] virtual bool has_signals() const { return on_cpu(); }
  [[nodiscard]] bool supports(Rounding mode) const {
    return abilities_.roundings[static_cast<std::size_t>(mode)];
  }
  [[nodiscard]] bool supports(Denormals mode) const {
    return abilities_.denormals[static_cast<std::size_t>(mode)];
  }
  /// What a supported mode really does.
  [[nodiscard]] Denormals effect_of(Denormals mode) const {
    return abilities_.ftz_implies_daz && mode != Denormals::ieee ? Denormals::ftz_daz : mode;
  }
  /// Throws `Error`, naming the mode, unless it is supported.
  void require(Mode mode) const;

  /// Computes the batch in a supported mode, and leaves this thread's mode as it was. Several
  /// threads may call it at once. Throws `SubjectFailure`.
  virtual void call(const Batch& batch, Mode mode) const = 0;
  /// For a sweep in these modes. The subject outlives it.
  [[nodiscard]] virtual std::unique_ptr<PieceCaller> piece_caller(
      std::span<const Mode> modes) const;
  /// The encoding of the result for one input.
  [[nodiscard]] Encoding call_one(const Input& input, Mode mode) const;
  /// One call, which starts with exactly the signals `before`. A subject without flags and errno
  /// gives only the results.
  [[nodiscard]] virtual Observation observe(const Input& input, Mode mode,
                                            Signals before = {}) const;
  /// A program that makes the call without fpmath. Its first line is a comment that says how to
  /// build it.
  [[nodiscard]] virtual std::string reproducer(const Repeat& repeat) const = 0;

  /// The subject that makes the calls, if this one only passes them on. A `dynamic_cast` to a kind
  /// of subject must start from it.
  [[nodiscard]] virtual const Subject& unwrapped() const { return *this; }

  /// What judges its results on the device that computes them, or null. It lives as long as this.
  [[nodiscard]] virtual const DeviceAuditor* device_auditor() const { return nullptr; }

  /// About the calls so far, while none is in hand. Throws `SubjectFailure` if the subject has
  /// crashed since, as in a thread of its own.
  [[nodiscard]] virtual SideEffects side_effects() const { return {}; }

  /// The build of each file that its calls have opened so far, by its path. An empty path stands
  /// for something that no build describes.
  [[nodiscard]] virtual Dependencies opened() const { return {}; }

  /// The seconds that the batch takes where the subject runs, without the way there and back. Its
  /// results may not be filled in. Throws `SubjectFailure`.
  [[nodiscard]] virtual double time(const Batch& batch, Mode mode, TimingKind timing) const;
  /// The time inside the function, in all batches so far, if it is `on_cpu`.
  [[nodiscard]] std::chrono::nanoseconds time_in_calls() const {
    return std::chrono::nanoseconds(nanoseconds_in_calls_);
  }

 protected:
  void add_time_in_calls(std::chrono::nanoseconds time) const {
    nanoseconds_in_calls_ += time.count();
  }

 private:
  Operation operation_;
  SubjectInfo info_;
  Abilities abilities_;
  mutable std::atomic<std::int64_t> nanoseconds_in_calls_ = 0;
};

}  // namespace fpmath::inline subject
