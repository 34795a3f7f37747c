// What the judge and its own workers say to each other. Both run one program, so a value travels as
// its bytes. The numbers of a batch lie in the arena.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/packing.h"

namespace fpmath::inline subject {

/// The only argument of a program that is to be a worker.
inline constexpr std::string_view worker_argument = "--serve-subjects";

/// A worker moves its pipes to files with this number and the next, which a subject is unlikely to
/// use.
inline constexpr int first_worker_pipe = 60;

/// What a request holds, and then its reply. From `describe` on, a subject's number comes first.
/// After `describe`, a reply starts with `opened_by_calls`.
enum class Ask : std::uint32_t {
  open,      ///< The arena's id, the spec and `LibraryOptions`: whether it is compiled.
  has,       ///< `OperationName`: whether the library has it.
  exports,   ///< Nothing: its `Exports`.
  describe,  ///< `OperationName`: `SubjectInfo`, `Abilities` and its signature.
  call,      ///< The count, `WantedSignals` and `Mode`: the time in calls.
  time,      ///< What `call` holds, and `TimingKind`: seconds.
  run,  ///< `Piece`, the `Mode`s, the capacity and whether `Repeats` are wanted: the time in calls,
        ///< and those.
  observe,     ///< `Input`, `Mode` and `Signals`: `Observation`.
  reproducer,  ///< `Repeat`: the text.
  effects,     ///< Nothing: `SideEffects`.
  paths,       ///< `PathRequest`: `Paths`. The arena's room starts with the input in hand.
};

enum class Answer : std::uint32_t {
  done,
  /// `Error`'s message.
  error,
  /// `SubjectFailure`'s cause, input and mode.
  failure,
  /// `WorkerFailure`'s cause: the worker is of no more use.
  spoiled,
};

struct Header {
  static constexpr std::uint32_t most_bytes = 1 << 26;

  /// Counts the requests, and so tells a reply from whatever a subject may write to the pipe.
  std::uint64_t serial;
  /// An `Ask` or an `Answer`.
  std::uint32_t kind;
  std::uint32_t bytes;
};

/// Enough of an operation to call it, whether or not it is in the table.
struct OperationName {
  std::string c_name;
  std::string function;
  std::string prototype;
  Type format;
  Type result_format;
  int result_index;
};

// These are for `pack`. A member that is added to a struct and not here does not compile.

inline auto members_of(SubjectInfo& info) {
  auto& [library, version, file, build_id, dependencies, symbol, target, entry_offset, load_effect,
         compiler, arguments, signature, signature_assumed] = info;
  return std::tie(library, version, file, build_id, dependencies, symbol, target, entry_offset,
                  load_effect, compiler, arguments, signature, signature_assumed);
}

inline auto members_of(Observation& observation) {
  auto& [result, output, on_cpu, flags, error_number, environment_change] = observation;
  return std::tie(result, output, on_cpu, flags, error_number, environment_change);
}

inline auto members_of(OperationName& name) {
  auto& [c_name, function, prototype, format, result_format, result_index] = name;
  return std::tie(c_name, function, prototype, format, result_format, result_index);
}

inline auto members_of(LibraryOptions& options) {
  auto& [symbol, flags, platform, device, signature] = options;
  return std::tie(symbol, flags, platform, device, signature);
}

inline constexpr const char* garbled_reply = "garbled its worker's reply";

/// `unpacked`, for bytes that a subject may have overwritten. Throws `WorkerFailure`.
template <typename... T>
[[nodiscard]] auto reply_as(std::string_view reply) {
  try {
    return unpacked<T...>(reply);
  } catch (const TooFewBytes&) {
    throw WorkerFailure(garbled_reply);
  }
}

}  // namespace fpmath::inline subject
