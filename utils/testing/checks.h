// What the macros of matchers.h call. No check changes a mode, a flag or errno unless it says so.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <string_view>

#include "fpmath/math/fp/bits.h"
#include "fpmath/utils/testing/modes.h"
#include "fpmath/utils/testing/numbers.h"

namespace fpmath::testing::detail {

using Result = ::testing::AssertionResult;

/// A predicate-formatter for GoogleTest that adds nothing to the check's own message.
inline Result as_is(const char* /*text*/, const Result& result) { return result; }

/// Compares numbers as results; if their types differ, by their exact values. `text` is the source
/// of `actual`.
[[nodiscard]] Result compare(std::string_view text, const Numbers& expected, const Numbers& actual,
                             bool should_equal);

template <typename Expected, typename Actual>
[[nodiscard]] Result equal(std::string_view text, Expected expected, Actual actual,
                           bool should_equal = true) {
  return compare(text, Numbers(&expected), Numbers(&actual), should_equal);
}

/// For an `actual` that was evaluated in `mode`, with one expected value or one for each mode.
template <typename Expected, typename Actual>
[[nodiscard]] Result equal_in(std::string_view text, Expected expected, Actual actual,
                              RoundingMode /*mode*/) {
  return equal(text, expected, actual);
}
template <typename Expected, typename Actual>
[[nodiscard]] Result equal_in(std::string_view text, Expected nearest, Expected up, Expected down,
                              Expected zero, Actual actual, RoundingMode mode) {
  const std::array expected{nearest, up, down, zero};
  return equal(text, expected[static_cast<std::size_t>(mode)], actual);
}

[[nodiscard]] inline RoundingMode current_rounding() {
  return static_cast<RoundingMode>(current_mode().rounding);
}

/// `equal_in` the thread's mode.
template <typename Expected, typename Actual>
[[nodiscard]] Result equal(std::string_view text, Expected nearest, Expected up, Expected down,
                           Expected zero, Actual actual) {
  return equal_in(text, nearest, up, down, zero, actual, current_rounding());
}

template <Floating T>
[[nodiscard]] Result is_nan(std::string_view text, T actual) {
  return equal(text, __builtin_nanf(""), actual);
}

/// Whether flags may be raised beside those that are expected. Beside none, they never may.
enum class Others { allowed, refused };

// `promised` is the test's `math_errhandling`. What it does not promise passes.

[[nodiscard]] Result has_flags(int promised, Others others, int flags);

/// Whether errno is `expected`. Sets it to 0.
[[nodiscard]] Result take_errno(int promised, int expected);

// A check that calls the subject goes through `std::function`, so that the compiler can neither
// move the call out of its mode nor share it between modes.
using Check = std::function<Result()>;

/// Clears the flags, runs `check`, and then requires `has_flags` too.
[[nodiscard]] Result with_flags(int promised, Others others, int flags, const Check& check);

[[nodiscard]] Result in_rounding(RoundingMode mode, const Check& check);

/// Runs `check` in each mode, and reports every failure.
[[nodiscard]] Result in_all_roundings(const Check& check);

}  // namespace fpmath::testing::detail
