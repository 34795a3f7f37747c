// LLVM libc's matcher macros, on GoogleTest. docs/internals/matchers.md describes them.
#pragma once

#include <cmath>

#include "fpmath/utils/testing/checks.h"
#include "fpmath/utils/testing/file_match.h"
#include "fpmath/utils/testing/fp_test.h"
#include "fpmath/utils/testing/mpfr_match.h"

#define FPMATH_CHECK(NAME) ::fpmath::testing::detail::NAME
#define FPMATH_LATER(NAME, ...) [&] { return FPMATH_CHECK(NAME)(__VA_ARGS__); }
// Passes the mode as a last argument. It is read first, since the subject may leave another.
#define FPMATH_LATER_WITH_MODE(NAME, ...)                      \
  [&] {                                                        \
    const auto fpmath_mode = FPMATH_CHECK(current_rounding)(); \
    return FPMATH_CHECK(NAME)(__VA_ARGS__, fpmath_mode);       \
  }
#define FPMATH_EXPECT_THAT(NAME, ...) \
  EXPECT_PRED_FORMAT1(FPMATH_CHECK(as_is), FPMATH_CHECK(NAME)(__VA_ARGS__))
#define FPMATH_ASSERT_THAT(NAME, ...) \
  ASSERT_PRED_FORMAT1(FPMATH_CHECK(as_is), FPMATH_CHECK(NAME)(__VA_ARGS__))
#define FPMATH_AT_LEAST(flags) math_errhandling, FPMATH_CHECK(Others)::allowed, flags
#define FPMATH_EXACTLY(flags) math_errhandling, FPMATH_CHECK(Others)::refused, flags

// Bit for bit: all NaNs are equal, and +0 and -0 differ.
#define EXPECT_FP_EQ(expected, actual) FPMATH_EXPECT_THAT(equal, #actual, expected, actual)
#define ASSERT_FP_EQ(expected, actual) FPMATH_ASSERT_THAT(equal, #actual, expected, actual)
#define EXPECT_FP_NE(expected, actual) FPMATH_EXPECT_THAT(equal, #actual, expected, actual, false)
#define ASSERT_FP_NE(expected, actual) FPMATH_ASSERT_THAT(equal, #actual, expected, actual, false)
#define EXPECT_FP_IS_NAN(actual) FPMATH_EXPECT_THAT(is_nan, #actual, actual)
#define ASSERT_FP_IS_NAN(actual) FPMATH_ASSERT_THAT(is_nan, #actual, actual)

// These evaluate `actual` in a mode. ALL_ROUNDING takes (expected, actual), or
// (nearest, upward, downward, toward_zero, actual).
#define EXPECT_FP_EQ_ROUNDING_MODE(expected, actual, mode) \
  FPMATH_EXPECT_THAT(in_rounding, mode, FPMATH_LATER(equal, #actual, expected, actual))
#define ASSERT_FP_EQ_ROUNDING_MODE(expected, actual, mode) \
  FPMATH_ASSERT_THAT(in_rounding, mode, FPMATH_LATER(equal, #actual, expected, actual))
#define EXPECT_FP_EQ_ALL_ROUNDING(...) \
  FPMATH_EXPECT_THAT(in_all_roundings, FPMATH_LATER_WITH_MODE(equal_in, #__VA_ARGS__, __VA_ARGS__))
#define ASSERT_FP_EQ_ALL_ROUNDING(...) \
  FPMATH_ASSERT_THAT(in_all_roundings, FPMATH_LATER_WITH_MODE(equal_in, #__VA_ARGS__, __VA_ARGS__))

// Other flags may be raised too, unless `flags` is 0. WITH_EXCEPTION clears the flags first.
#define EXPECT_FP_EXCEPTION(flags) FPMATH_EXPECT_THAT(has_flags, FPMATH_AT_LEAST(flags))
#define ASSERT_FP_EXCEPTION(flags) FPMATH_ASSERT_THAT(has_flags, FPMATH_AT_LEAST(flags))
#define EXPECT_FP_EQ_WITH_EXCEPTION(expected, actual, flags) \
  FPMATH_EXPECT_THAT(with_flags, FPMATH_AT_LEAST(flags),     \
                     FPMATH_LATER(equal, #actual, expected, actual))
#define ASSERT_FP_EQ_WITH_EXCEPTION(expected, actual, flags) \
  FPMATH_ASSERT_THAT(with_flags, FPMATH_AT_LEAST(flags),     \
                     FPMATH_LATER(equal, #actual, expected, actual))
#define EXPECT_FP_IS_NAN_WITH_EXCEPTION(actual, flags) \
  FPMATH_EXPECT_THAT(with_flags, FPMATH_AT_LEAST(flags), FPMATH_LATER(is_nan, #actual, actual))
#define ASSERT_FP_IS_NAN_WITH_EXCEPTION(actual, flags) \
  FPMATH_ASSERT_THAT(with_flags, FPMATH_AT_LEAST(flags), FPMATH_LATER(is_nan, #actual, actual))
#define EXPECT_FP_EQ_WITH_EXCEPTION_ROUNDING_MODE(expected, actual, flags, mode) \
  FPMATH_EXPECT_THAT(in_rounding, mode,                                          \
                     FPMATH_LATER(with_flags, FPMATH_AT_LEAST(flags),            \
                                  FPMATH_LATER(equal, #actual, expected, actual)))
#define ASSERT_FP_EQ_WITH_EXCEPTION_ROUNDING_MODE(expected, actual, flags, mode) \
  FPMATH_ASSERT_THAT(in_rounding, mode,                                          \
                     FPMATH_LATER(with_flags, FPMATH_AT_LEAST(flags),            \
                                  FPMATH_LATER(equal, #actual, expected, actual)))
#define EXPECT_FP_EQ_WITH_EXCEPTION_ALL_ROUNDING(expected, actual, flags) \
  FPMATH_EXPECT_THAT(in_all_roundings,                                    \
                     FPMATH_LATER(with_flags, FPMATH_AT_LEAST(flags),     \
                                  FPMATH_LATER(equal, #actual, expected, actual)))
#define ASSERT_FP_EQ_WITH_EXCEPTION_ALL_ROUNDING(expected, actual, flags) \
  FPMATH_ASSERT_THAT(in_all_roundings,                                    \
                     FPMATH_LATER(with_flags, FPMATH_AT_LEAST(flags),     \
                                  FPMATH_LATER(equal, #actual, expected, actual)))

// No other flag may be raised.
#define EXPECT_FP_EXCEPTION_EXACTLY(flags) FPMATH_EXPECT_THAT(has_flags, FPMATH_EXACTLY(flags))
#define ASSERT_FP_EXCEPTION_EXACTLY(flags) FPMATH_ASSERT_THAT(has_flags, FPMATH_EXACTLY(flags))
#define EXPECT_FP_EQ_WITH_EXCEPTION_EXACTLY(expected, actual, flags) \
  FPMATH_EXPECT_THAT(with_flags, FPMATH_EXACTLY(flags),              \
                     FPMATH_LATER(equal, #actual, expected, actual))
#define ASSERT_FP_EQ_WITH_EXCEPTION_EXACTLY(expected, actual, flags) \
  FPMATH_ASSERT_THAT(with_flags, FPMATH_EXACTLY(flags),              \
                     FPMATH_LATER(equal, #actual, expected, actual))

// Compares errno, and then sets it to 0.
#define EXPECT_MATH_ERRNO(expected) FPMATH_EXPECT_THAT(take_errno, math_errhandling, expected)
#define ASSERT_MATH_ERRNO(expected) FPMATH_ASSERT_THAT(take_errno, math_errhandling, expected)

// (operation, input, result, tolerance[, mode]). `mode` says how to judge, and is not set.
#define EXPECT_MPFR_MATCH(...) FPMATH_EXPECT_THAT(Matcher().match, __VA_ARGS__)
#define ASSERT_MPFR_MATCH(...) FPMATH_ASSERT_THAT(Matcher().match, __VA_ARGS__)

// (operation, input, result, tolerance). Sets each mode, and evaluates `result` in it.
#define EXPECT_MPFR_MATCH_ALL_ROUNDING(...) \
  FPMATH_EXPECT_THAT(in_all_roundings, FPMATH_LATER_WITH_MODE(Matcher().match, __VA_ARGS__))
#define ASSERT_MPFR_MATCH_ALL_ROUNDING(...) \
  FPMATH_ASSERT_THAT(in_all_roundings, FPMATH_LATER_WITH_MODE(Matcher().match, __VA_ARGS__))

// (operation, path, function, tolerance[, mode]). Calls `function` in `mode`, or in each.
#define EXPECT_MPFR_MATCH_FILE(...) FPMATH_EXPECT_THAT(match_file, __VA_ARGS__)
#define ASSERT_MPFR_MATCH_FILE(...) FPMATH_ASSERT_THAT(match_file, __VA_ARGS__)
#define EXPECT_MPFR_MATCH_FILE_ALL_ROUNDING(...) \
  FPMATH_EXPECT_THAT(match_file, __VA_ARGS__, ::fpmath::all_roundings)
#define ASSERT_MPFR_MATCH_FILE_ALL_ROUNDING(...) \
  FPMATH_ASSERT_THAT(match_file, __VA_ARGS__, ::fpmath::all_roundings)

// These give a bool, and report nothing.
#define TEST_FP_EQ(expected, actual) static_cast<bool>(FPMATH_CHECK(equal)("", expected, actual))
#define TEST_MPFR_MATCH(...) static_cast<bool>(FPMATH_CHECK(Matcher)().match(__VA_ARGS__))
