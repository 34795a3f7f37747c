// The batch protocol, by which any program is a subject. docs/internals/protocol.md defines it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/subject/identity.h"

namespace fpmath::inline subject::protocol {

/// A reply has the kind of its request, or one of the last five.
enum class Kind : std::uint32_t {
  select = 1,
  call = 2,
  shared_call = 3,
  device_call = 4,
  source = 5,
  names = 6,
  watched_call = 7,
  lacks = 16,
  failed = 17,
  wait = 18,
  unavailable = 19,
  opened = 20,
};

/// What every message starts with.
struct Head {
  Kind kind = Kind::select;
  std::uint32_t count = 0;
  std::uint16_t rounding = 0;
  std::uint16_t denormals = 0;
  /// The bytes that follow.
  std::uint32_t size = 0;
};

inline constexpr std::size_t longest_batch = 1 << 17;
inline constexpr std::size_t longest_text = 1 << 16;
inline constexpr std::uint32_t longest_wait_seconds = 600;
/// What all the waits for one reply may come to, and how many of them may ask for no time. An
/// `opened` counts as one of those.
inline constexpr std::uint32_t total_wait_seconds = 1800;
inline constexpr int most_empty_waits = 8;
/// Where the results of a `shared_call` lie in an arena's room. Its arguments come first.
inline constexpr std::size_t shared_results = (8 << 20) - 4096;
/// The most bytes of a call's arguments, and of its results.
inline constexpr std::size_t largest_columns = 4 << 20;

/// What follows a `device_call`: `count` binary32 encodings from `first` on are the inputs.
struct DeviceCall {
  /// CUDA's handle for the memory of another process.
  std::array<std::byte, 64> memory;
  /// Where the results go, in bytes.
  std::uint32_t offset;
  std::uint32_t first;
};

/// In a call's flags, and in the `rounding` of a reply to a plain call: other modes were left.
inline constexpr std::uint8_t changed_control = 0x80;

/// Between FE_ flags and the protocol's. `changed_control` stays as it is.
[[nodiscard]] std::uint8_t flags_to_send(int flags);
[[nodiscard]] std::uint8_t received_flags(std::uint8_t sent);

/// The words of a `select` for the arguments' types and the results'.
[[nodiscard]] std::string types_text(const Signature& signature);

/// The name and the C name in a `select`. `symbol` is `LibraryOptions::symbol`.
[[nodiscard]] std::array<std::string, 2> selected_names(const Operation& operation,
                                                        const std::string& symbol);

/// The words of a `select`, but for the arena's.
[[nodiscard]] std::string selection_text(const Operation& operation, const std::string& symbol);

/// The reply to a `select`: lines of KEY=VALUE.
class Description {
 public:
  Description() = default;
  explicit Description(std::string_view text);

  /// Empty if there is none.
  [[nodiscard]] std::string value(const std::string& key) const;
  /// Whether `word` is in the list of `offers`.
  [[nodiscard]] bool offers(std::string_view word) const;
  /// Whether it takes a `watched_call`.
  [[nodiscard]] bool offers_signals() const { return offers("flags") || offers("errno"); }
  /// The most inputs that a call may have. Throws `Error` if `batch` is no positive number.
  [[nodiscard]] std::size_t longest_call() const;
  /// From the keys "build of NAME".
  [[nodiscard]] Dependencies dependencies() const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace fpmath::inline subject::protocol
