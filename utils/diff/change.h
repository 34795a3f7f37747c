// One input at which two subjects differ.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

#include "fpmath/utils/subject/batch.h"

namespace fpmath::diff {

/// Something of the old subject, and then of the new one.
template <typename T>
using Both = std::array<T, 2>;
inline constexpr Both<std::string_view> side_names{"old", "new"};

/// What a verdict gives for any finite error that a double cannot hold.
inline constexpr double error_beyond_double = std::numeric_limits<double>::max();

/// What a difference does, in the order in which it matters to a reader.
enum class Effect : std::uint8_t {
  worse,
  /// The oracle could not tell, or both results are wrong beyond any measure.
  undecided,
  better,
  /// Both are allowed, or they are equally far off.
  even,
  /// Both are NaNs, of a function that may return any NaN.
  nan_bits,
};
inline constexpr std::array all_effects{Effect::worse, Effect::undecided, Effect::better,
                                        Effect::even, Effect::nan_bits};

[[nodiscard]] constexpr std::string_view name(Effect effect) {
  constexpr std::array<std::string_view, all_effects.size()> names{"worse", "undecided", "better",
                                                                   "even", "nan_bits"};
  return names[static_cast<std::size_t>(effect)];
}

struct Change {
  Input input{};
  Both<Encoding> results{};
  /// The correctly rounded result. It is filled in only for the examples of a finished `Diff`.
  Encoding correct = 0;
  /// In ULPs.
  Both<double> errors{};
  /// Zero unless flags are compared.
  Both<Raised> raised{};
  Effect effect = Effect::even;

  /// By how many ULPs the error moved.
  [[nodiscard]] double size() const {
    return errors[0] == errors[1] ? 0 : std::abs(errors[1] - errors[0]);
  }
  /// By effect, then by size, and then the lower input.
  [[nodiscard]] bool is_more_notable_than(const Change& other) const {
    if (effect != other.effect) return effect < other.effect;
    return size() != other.size() ? size() > other.size() : input < other.input;
  }
};

}  // namespace fpmath::diff
