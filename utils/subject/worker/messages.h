// What the judge and its own workers say to each other. Both run one program, so a value travels as
// its bytes. The numbers of a batch lie in the arena.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/worker/worker.h"

namespace fpmath::inline subject {

/// The only argument of a program that is to be a worker.
inline constexpr std::string_view worker_argument = "--serve-subjects";

/// What a request holds, and then its reply. From `describe` on, a subject's number comes first.
enum class Ask : std::uint32_t {
  open,      ///< The arena's id, the spec and `LibraryOptions`: whether it is compiled.
  has,       ///< `OperationName`: whether the library has it.
  exports,   ///< Nothing: its `Export`s.
  describe,  ///< `OperationName`: `SubjectInfo`, `Abilities` and its signature.
  call,      ///< The count, `WantedSignals` and `Mode`: the time in calls.
  time,      ///< The same and `TimingKind`: seconds.
  run,  ///< `Piece`, the `Mode`s, the capacity, `WantedSignals` and whether `Repeats` are wanted:
        ///< the time in calls, and those.
  observe,     ///< `Input`, `Mode` and `Signals`: `Observation`.
  reproducer,  ///< `Repeat`: the text.
  remark,      ///< Nothing: `SideEffect`.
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
  FormatId format;
  FormatId result_format;
  int result_index;
};

/// What a `Subject`'s members answer.
struct Abilities {
  std::size_t lanes;
  std::size_t batch_size;
  bool on_cpu;
  bool has_signals;
  std::array<bool, all_roundings.size()> roundings;
  std::array<bool, all_denormals.size()> denormals;
  std::array<Denormals, all_denormals.size()> effects;
};

/// A struct's members. One that is added to the struct and not here does not compile.
template <typename T>
auto members_of(T& value) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, SubjectInfo>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = value;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m);
  } else if constexpr (std::is_same_v<Plain, Observation> || std::is_same_v<Plain, OperationName>) {
    auto& [a, b, c, d, e, f] = value;
    return std::tie(a, b, c, d, e, f);
  } else if constexpr (std::is_same_v<Plain, LibraryOptions>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else {
    auto& [a, b] = value;
    return std::tie(a, b);
  }
}

template <typename T>
void pack_value(std::string& bytes, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    pack_value(bytes, value.size());
    bytes += value;
  } else if constexpr (std::ranges::range<T>) {
    pack_value(bytes, value.size());
    for (const auto& element : value) pack_value(bytes, element);
  } else {
    std::apply([&](const auto&... member) { (pack_value(bytes, member), ...); }, members_of(value));
  }
}

template <typename... T>
[[nodiscard]] std::string packed(const T&... values) {
  std::string bytes;
  (pack_value(bytes, values), ...);
  return bytes;
}

/// Takes a value from the front of `bytes`. Throws `WorkerFailure` if they are too few.
template <typename T>
[[nodiscard]] T unpack(std::string_view& bytes) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    if (bytes.size() < sizeof value) throw WorkerFailure("garbled its worker's reply");
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    const auto size = unpack<std::size_t>(bytes);
    value = bytes.substr(0, size);
    bytes.remove_prefix(value.size());
  } else if constexpr (std::is_same_v<T, Dependencies>) {
    for (auto& entry : unpack<std::vector<std::pair<std::string, std::string>>>(bytes)) {
      value.insert(std::move(entry));
    }
  } else if constexpr (std::ranges::range<T>) {
    for (auto left = unpack<std::size_t>(bytes); left > 0; --left) {
      value.push_back(unpack<typename T::value_type>(bytes));
    }
  } else {
    std::apply([&]<typename... M>(M&... member) { ((member = unpack<M>(bytes)), ...); },
               members_of(value));
  }
  return value;
}

}  // namespace fpmath::inline subject
