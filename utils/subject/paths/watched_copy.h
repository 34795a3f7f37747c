// A copy of a function's machine code that leaves a record of each call: which way each choice
// went, and what each comparison compared. The original is only read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/inputs/line.h"

namespace fpmath::inline subject {

/// A *mark* is a byte that a call sets to 1 when it passes some place. They are numbered in the
/// order in which the code is explored from its entry, and so do not depend on addresses.
using Mark = std::uint32_t;

struct Comparison {
  /// It is set when the comparison is made. Those after it and before `end` are its outcomes.
  Mark mark;
  Mark end;
};

struct ConditionalJump {
  /// In the file.
  std::uint64_t offset;
  /// This is set if it is not taken, and the next if it is.
  Mark mark;
};

class WatchedCopy {
 public:
  virtual ~WatchedCopy() = default;

  /// It is called as the original is, by one thread, and within `record`.
  [[nodiscard]] virtual void* entry() const = 0;
  /// Runs `call`, again if that came upon code that had yet to be copied. Gives the number of
  /// backward jumps that it passed, as a measure of its time.
  virtual std::uint64_t record(const std::function<void()>& call) = 0;

  /// Those of the last call. Their number is a multiple of 8, and grows as more code is copied.
  [[nodiscard]] virtual std::span<const std::uint8_t> marks() const = 0;
  /// How often the call made comparison number `index`, as in a loop. After 16 times, the count
  /// starts again at 1.
  [[nodiscard]] virtual std::size_t turns(std::size_t index) const = 0;
  /// The ordinals of what it compared in one of those turns, or else in the last; if the call made
  /// that, and neither was a NaN.
  [[nodiscard]] virtual std::optional<std::pair<Ordinal, Ordinal>> operands(
      std::size_t index, std::optional<std::size_t> turn) const = 0;

  std::vector<Comparison> comparisons;
  std::vector<ConditionalJump> jumps;
};

/// Copies the function at `entry`. Throws `Error`, with the reason, if it cannot.
using Copier = std::unique_ptr<WatchedCopy> (*)(void* entry);

}  // namespace fpmath::inline subject
