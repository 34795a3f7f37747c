// Arrays that show whether a function has left them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace fpmath::inline subject {

enum class Side : std::uint8_t { start, end };

/// Room for an array. A *fence* is some known bytes beside the array, which show a write. A *guard*
/// is memory that can be neither read nor written. There is one at each end of the room.
class FencedArray {
 public:
  /// The byte of a fence. In every format it makes an ordinary number, which a function changes.
  static constexpr int filler = 0xc1;

  /// Throws `Error`.
  FencedArray();
  ~FencedArray();
  FencedArray(const FencedArray&) = delete;
  FencedArray& operator=(const FencedArray&) = delete;

  /// Between two fences, at `offset` bytes from the start of a page. It has at most 5 MiB.
  char* place(std::size_t offset, std::size_t bytes);
  /// With one side against a guard, and a fence at the other.
  char* place_against_guard(Side side, std::size_t bytes);

  [[nodiscard]] std::optional<Side> broken_fence() const;
  [[nodiscard]] std::optional<Side> guard_at(const void* address) const;

 private:
  char* set_fences(char* start, std::size_t bytes);

  char* room_;
  /// Null on a side that has a guard.
  char* fence_before_ = nullptr;
  char* fence_after_ = nullptr;
};

/// Makes the call, and abandons it if it touches a guard of `arrays`; then says which. That leaves
/// this thread in any mode. If another thread touches one, the process crashes.
[[nodiscard]] std::optional<Side> guard_touched_by(const std::function<void()>& call,
                                                   std::span<const FencedArray> arrays);

}  // namespace fpmath::inline subject
