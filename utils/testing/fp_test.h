// The fixtures of LLVM libc's math tests.
#pragma once

#include <gtest/gtest.h>

#include <cerrno>
#include <cfenv>

#include "fpmath/utils/testing/libc_bits.h"
#include "fpmath/utils/testing/modes.h"

/// Names the special numbers of T, in a class.
#define DECLARE_SPECIAL_CONSTANTS(T)                                       \
  using FPBits = ::fpmath::testing::LibcBits<T>;                           \
  using StorageType = typename FPBits::StorageType;                        \
  static constexpr StorageType STORAGE_MAX = static_cast<StorageType>(-1); \
  FPMATH_BOTH_SIGNS(T, zero, zero);                                        \
  FPMATH_BOTH_SIGNS(T, inf, inf);                                          \
  FPMATH_BOTH_SIGNS(T, aNaN, quiet_nan);                                   \
  FPMATH_BOTH_SIGNS(T, sNaN, signaling_nan);                               \
  FPMATH_BOTH_SIGNS(T, min_denormal, min_subnormal);                       \
  FPMATH_BOTH_SIGNS(T, max_denormal, max_subnormal);                       \
  FPMATH_BOTH_SIGNS(T, min_normal, min_normal);                            \
  FPMATH_BOTH_SIGNS(T, max_normal, max_normal);                            \
  /* The five directions of `fromfp`, and a number that is none. */        \
  static constexpr int UNKNOWN_MATH_ROUNDING_DIRECTION = 99;               \
  static constexpr std::array MATH_ROUNDING_DIRECTIONS_INCLUDING_UNKNOWN{0, 1, 2, 3, 4, 99};

#define FPMATH_BOTH_SIGNS(T, name, maker)              \
  static constexpr T name = FPBits::maker().get_val(); \
  static constexpr T neg_##name = FPBits::maker(::fpmath::testing::Sign::NEG).get_val()

namespace fpmath::testing {

/// Starts each test with no flag raised and errno at 0, and puts the modes back after it.
class FEnvSafeTest : public ::testing::Test {
 public:
  void SetUp() override {
    std::feclearexcept(FE_ALL_EXCEPT);
    errno = 0;
  }

 private:
  ScopedMode modes_{current_mode()};
};

/// An `FEnvSafeTest` with the special numbers of T.
template <Floating T>
class FPTest : public FEnvSafeTest {
 public:
  DECLARE_SPECIAL_CONSTANTS(T)

  static constexpr int N_ROUNDING_MODES = 4;
  static constexpr std::array ROUNDING_MODES{RoundingMode::Nearest, RoundingMode::Upward,
                                             RoundingMode::Downward, RoundingMode::TowardZero};
};

}  // namespace fpmath::testing
