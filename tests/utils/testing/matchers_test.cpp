// Each matcher passes what it should, and is seen to fail.
#include "fpmath/utils/testing/matchers.h"

#include <cmath>
#include <complex>
#include <random>
#include <string>

#include "fpmath/utils/oracle/functions/operation.h"
#include "twins.h"

namespace fpmath::testing {
namespace {

using Matchers = FPTest<float>;
using enum mpfr::Operation;
using enum RoundingMode;

// e lies 0.346 ULP above the first.
constexpr float e_below = 0x1.5bf0a8p1F;
constexpr float e_above = 0x1.5bf0aap1F;

float quotient(float a, float b) {
  const volatile float divisor = b;
  return a / divisor;
}

float leaving_nearest(float value) {
  std::fesetround(FE_TONEAREST);
  return value;
}

int raising(int flags, int value) {
  std::feclearexcept(FE_ALL_EXCEPT);
  std::feraiseexcept(flags);
  return value;
}

int with_errno(int error_number, int value) {
  errno = error_number;
  return value;
}

TEST_F(Matchers, JudgeConsecutiveInputsAsTheyDoSingleOnes) {
  // The runs cross overflow, underflow, a power of two, and the start of the NaNs.
  for (const float start : {88.72F, -103.96F, 0.6931F, -0x1p-40F, 0x1.ffffp127F}) {
    const std::uint32_t first = fpmath::FPBits(start).bits();
    for (std::uint32_t bits = first; bits < first + 2500; ++bits) {
      const float x = fpmath::FPBits<float>::from_bits(bits).value();
      for (const RoundingMode mode : {Nearest, Upward, Downward, TowardZero}) {
        const auto correct = mpfr::correct<float>(Exp, x, mode);
        const float wrong =
            std::isnan(correct) ? inf : std::nextafter(correct, correct > 0 ? 0 : inf);
        ASSERT_TRUE(TEST_MPFR_MATCH(Exp, x, correct, 0.5, mode)) << x;
        ASSERT_FALSE(bits % 16 == 0 && TEST_MPFR_MATCH(Exp, x, wrong, 0.5, mode)) << x;
      }
    }
    // What is known of one function says nothing of another, or of a tolerance that is refused.
    const float x = fpmath::FPBits<float>::from_bits(first + 2499).value();
    const auto correct = mpfr::correct<float>(Exp, x);
    EXPECT_FALSE(TEST_MPFR_MATCH(Exp, x, correct, -1));
    EXPECT_EQ(TEST_MPFR_MATCH(Atan, x, correct, 0.5), std::isnan(x));
  }
}

TEST_F(Matchers, DoNotShareMpfrsExponentRangeWithTheSubject) {
  const mpfr_exp_t least = mpfr_get_emin();
  mpfr_set_emin(-148);
  EXPECT_MPFR_MATCH(Exp, -999.0F, 0.0F, 0.5, Nearest);
  EXPECT_NONFATAL_FAILURE(EXPECT_MPFR_MATCH(Exp, -999.0F, 0x1p-149F, 0.5, Nearest), "ULP");
  EXPECT_MPFR_MATCH(Exp, -999.0F, min_denormal, 0.5, Upward);
  EXPECT_FALSE(TEST_FP_EQ(0x1p-1000, 0x1p-1001L));
  EXPECT_EQ(mpfr_get_emin(), -148);
  mpfr_set_emin(least);

  const mpfr_exp_t greatest = mpfr_get_emax();
  mpfr_set_emax(2);
  EXPECT_MPFR_MATCH(Exp2, 10.0F, 1024.0F, 0.5);
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp2, 10.0F, inf, 0.5));
  EXPECT_FALSE(TEST_FP_EQ(1024.0, 512.0F));
  EXPECT_EQ(mpfr_get_emax(), 2);
  mpfr_set_emax(greatest);
}

TEST_F(Matchers, AllowWhatAnAuditAllows) {
  for (const float either : {0.0F, -0.0F}) EXPECT_MPFR_MATCH(J1, inf, either, 0.5);
  EXPECT_MPFR_MATCH(Pow, (mpfr::BinaryInput<float>{1, sNaN}), aNaN, 0.5);
  EXPECT_FALSE(TEST_MPFR_MATCH(Pow, (mpfr::BinaryInput<float>{1, aNaN}), aNaN, 0.5));
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, -inf, -0.0F, 0.5));
}

TEST_F(Matchers, CompareBits) {
  EXPECT_FP_EQ(aNaN, neg_aNaN);
  ASSERT_FP_EQ(aNaN, sNaN);
  EXPECT_FP_NE(zero, neg_zero);
  EXPECT_FP_IS_NAN(sNaN);
  EXPECT_FP_EXCEPTION(0);
  EXPECT_TRUE(TEST_FP_EQ(Float16{0x7e00}, Float16{0xfc01}));
  EXPECT_FALSE(TEST_FP_EQ(1.0, 0x1.0000000000001p0));
  EXPECT_TWINS_FAIL(FP_EQ, "-0.0F, to nearest: got -0x0p+0, expected 0x0p+0", 0.0F, -0.0F);
  EXPECT_TWINS_FAIL(FP_EQ, "got nan, expected inf", inf, aNaN);
  EXPECT_TWINS_FAIL(FP_NE, "expected anything but nan", aNaN, sNaN);
  EXPECT_TWINS_FAIL(FP_IS_NAN, "got inf, expected nan", inf);
  EXPECT_NONFATAL_FAILURE(EXPECT_FP_EQ(1.0, 2.0) << "a remark", "a remark");

  const ScopedMode scope(Denormals::ftz_daz);
  EXPECT_TWINS_FAIL(FP_EQ, "ftz-daz: got 0x1p-149", zero, min_denormal);
}

TEST_F(Matchers, EvaluateInEachRoundingMode) {
  constexpr float low = 0x1.555554p-2F;
  constexpr float high = 0x1.555556p-2F;
  EXPECT_FP_EQ_ALL_ROUNDING(0.25F, quotient(1, 4));
  EXPECT_FP_EQ_ALL_ROUNDING(high, high, low, low, quotient(1, 3));
  EXPECT_FP_EQ_ALL_ROUNDING(-high, -low, -high, -low, quotient(-1, 3));
  EXPECT_FP_EQ_ROUNDING_MODE(low, quotient(1, 3), TowardZero);
  EXPECT_TWINS_FAIL(FP_EQ_ALL_ROUNDING, "downward: got 0x1.555554p-2", high, quotient(1, 3));
  EXPECT_TWINS_FAIL(FP_EQ_ALL_ROUNDING, "toward zero", high, high, low, high, quotient(1, 3));
  EXPECT_TWINS_FAIL(FP_EQ_ROUNDING_MODE, "upward", low, quotient(1, 3), Upward);
  EXPECT_EQ(current_mode(), Mode{});
}

TEST_F(Matchers, JudgeInTheModeThatTheySetThoughTheSubjectLeavesAnother) {
  constexpr float low = 0x1.555554p-2F;
  constexpr float high = 0x1.555556p-2F;
  EXPECT_TWINS_FAIL(FP_EQ_ALL_ROUNDING, "expected 0x1.555554p-2", high, high, low, low,
                    leaving_nearest(high));
  EXPECT_TWINS_FAIL(MPFR_MATCH_ALL_ROUNDING, "downward", Div, std::pair(1.0F, 3.0F),
                    leaving_nearest(high), 0.5);
}

TEST_F(Matchers, CheckFlags) {
  EXPECT_FP_EQ_WITH_EXCEPTION(inf, quotient(max_normal, 0.5), FE_OVERFLOW);
  EXPECT_FP_EXCEPTION(FE_OVERFLOW | FE_INEXACT);
  EXPECT_FP_EQ_WITH_EXCEPTION(0.5F, quotient(1, 2), 0);
  EXPECT_FP_IS_NAN_WITH_EXCEPTION(quotient(0, 0), FE_INVALID);
  EXPECT_TWINS_FAIL(FP_EXCEPTION, "flags raised: inexact; expected: none", raising(FE_INEXACT, 0));
  EXPECT_TWINS_FAIL(FP_EXCEPTION, "expected: invalid, inexact",
                    raising(FE_INEXACT, FE_INEXACT | FE_INVALID));
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION, "raised: none", inf, inf,
                    raising(FE_INVALID, FE_INVALID));
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION, "got inf", zero, quotient(1, 0), FE_DIVBYZERO);
  EXPECT_TWINS_FAIL(FP_IS_NAN_WITH_EXCEPTION, "raised: none", aNaN, FE_INVALID);
  EXPECT_TWINS_FAIL(FP_IS_NAN_WITH_EXCEPTION, "got inf", quotient(1, 0), FE_DIVBYZERO);
}

TEST_F(Matchers, CheckExactlyTheseFlags) {
  EXPECT_FP_EQ_WITH_EXCEPTION_EXACTLY(inf, quotient(max_normal, 0.5), FE_OVERFLOW | FE_INEXACT);
  EXPECT_FP_EXCEPTION_EXACTLY(FE_OVERFLOW | FE_INEXACT);
  EXPECT_TWINS_FAIL(FP_EXCEPTION_EXACTLY, "raised: invalid, inexact; expected: invalid",
                    raising(FE_INVALID | FE_INEXACT, FE_INVALID));
  EXPECT_TWINS_FAIL(FP_EXCEPTION_EXACTLY, "raised: none", raising(0, FE_INVALID));
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION_EXACTLY, "raised: overflow, inexact", inf,
                    quotient(max_normal, 0.5), FE_OVERFLOW);
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION_EXACTLY, "got inf", zero, quotient(1, 0), FE_DIVBYZERO);
}

TEST_F(Matchers, CheckFlagsInAMode) {
  EXPECT_FP_EQ_WITH_EXCEPTION_ALL_ROUNDING(inf, quotient(1, 0), FE_DIVBYZERO);
  EXPECT_FP_EQ_WITH_EXCEPTION_ROUNDING_MODE(max_normal, quotient(max_normal, 0.5), FE_OVERFLOW,
                                            Downward);
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION_ALL_ROUNDING, "downward", inf, quotient(max_normal, 0.5),
                    FE_OVERFLOW);
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION_ROUNDING_MODE, "expected: invalid", inf, quotient(1, 0),
                    FE_INVALID, Upward);
}

#pragma push_macro("math_errhandling")
#undef math_errhandling
#define math_errhandling MATH_ERREXCEPT
TEST_F(Matchers, CheckNoErrnoUnlessItIsPromised) {
  EXPECT_MATH_ERRNO(EDOM);
  EXPECT_TWINS_FAIL(FP_EXCEPTION, "raised: none", raising(0, FE_INVALID));
}
#undef math_errhandling
#define math_errhandling MATH_ERRNO
TEST_F(Matchers, CheckNoFlagUnlessItIsPromised) {
  EXPECT_FP_EXCEPTION(FE_INVALID);
  EXPECT_FP_EQ_WITH_EXCEPTION_EXACTLY(inf, inf, FE_OVERFLOW);
  EXPECT_TWINS_FAIL(FP_EQ_WITH_EXCEPTION, "got inf", zero, inf, FE_OVERFLOW);
  EXPECT_TWINS_FAIL(MATH_ERRNO, "errno is 0", with_errno(0, EDOM));
}
#pragma pop_macro("math_errhandling")

TEST_F(Matchers, CheckAndClearErrno) {
  EXPECT_MATH_ERRNO(with_errno(EDOM, EDOM));
  EXPECT_EQ(errno, 0);
  EXPECT_TWINS_FAIL(MATH_ERRNO, "errno is ERANGE, expected 0", with_errno(ERANGE, 0));
}

TEST_F(Matchers, LeaveFlagsAndErrnoToTheSubject) {
  std::feraiseexcept(FE_DIVBYZERO);
  errno = EDOM;
  EXPECT_MPFR_MATCH(Exp, -200.0F, zero, 0.5);
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, 1.0F, aNaN, 0.5));
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);
  EXPECT_MATH_ERRNO(EDOM);
}

TEST_F(Matchers, HalfAnUlpMeansCorrectlyRounded) {
  EXPECT_MPFR_MATCH(Exp, 1.0F, e_below, 0.5);
  EXPECT_MPFR_MATCH(Exp, 1.0F, e_above, 0.5, Upward);
  ASSERT_MPFR_MATCH(Exp, 1.0, 0x1.5bf0a8b145769p1, 0.0);
  EXPECT_MPFR_MATCH(Exp, Float16{0x3c00}, Float16{0x4170}, 0.5);
  EXPECT_MPFR_MATCH(Exp, 100.0F, max_normal, 0.5, Downward);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "upward: misrounded, 0.347 ULP", Exp, 1.0F, e_below, 0.5, Upward);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "correct is inf", Exp, 100.0F, max_normal, 0.5);
  // 2^-150 is a tie, which goes to the even zero.
  EXPECT_MPFR_MATCH(Exp2, -150.0F, zero, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "misrounded, 0.5 ULP", Exp2, -150.0F, min_denormal, 0.5);
}

TEST_F(Matchers, LargerTolerancesBoundTheError) {
  EXPECT_MPFR_MATCH(Exp, 1.0F, e_above, 0.66);
  EXPECT_MPFR_MATCH(Exp, 1.0F, e_above, 0.51, Upward);
  EXPECT_MPFR_MATCH(Exp, zero, 0x1.000002p0F, 1.0);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "0.654 ULP exceeds 0.65", Exp, 1.0F, e_above, 0.65);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "got nan", Exp, 1.0F, aNaN, 1e30);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "a zero of the wrong sign", Sin, neg_zero, zero, 4.0);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "is not at least 0", Exp, 1.0F, e_below, std::nan(""));
}

TEST_F(Matchers, MatchInEachRoundingMode) {
  EXPECT_MPFR_MATCH_ALL_ROUNDING(Sqrt, 2.0F, std::sqrt(2.0F), 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_ALL_ROUNDING, "--rounding up -- 0x1p+0", Exp, 1.0F, e_below, 0.5);
}

TEST_F(Matchers, AgreeWithTheHardwareOnSeededInputs) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const double x = fpmath::FPBits<double>::from_bits(random() >> 1).value();
    if (!std::isfinite(x)) continue;
    ASSERT_MPFR_MATCH_ALL_ROUNDING(Sqrt, x, std::sqrt(x), 0.5);
    ASSERT_FALSE(TEST_MPFR_MATCH(Sqrt, x, std::nextafter(std::sqrt(x), 0), 0.5));
  }
}

TEST_F(Matchers, AllowFlushingOnlyInItsMode) {
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, -100.0F, zero, 0.5));
  EXPECT_FALSE(TEST_MPFR_MATCH(Log, min_denormal, neg_inf, 0.5));
#if defined(__x86_64__)
  const ModifyMXCSR results(FTZ);
  EXPECT_FALSE(TEST_MPFR_MATCH(Log, min_denormal, neg_inf, 0.5));
  const ModifyMXCSR inputs(DAZ);
#else
  const ScopedMode both(Denormals::ftz_daz);
#endif
  EXPECT_MPFR_MATCH(Exp, -100.0F, zero, 0.5);
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, -100.0F, neg_zero, 0.5));
  EXPECT_MPFR_MATCH(Log, min_denormal, neg_inf, 0.5);
  EXPECT_EQ(current_mode().denormals, Denormals::ftz_daz);
}

TEST_F(Matchers, TakeTwoArguments) {
  static constexpr mpfr::BinaryInput<float> sides{3, 4};
  EXPECT_MPFR_MATCH(Hypot, sides, 5.0F, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "powf(0x1.8p+1, 0x1p+2)", Pow, sides, 64.0F, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "exp does not take (binary32, binary32) and give (binary32)", Exp,
                    sides, 1.0F, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "it is float powf(float, float)", Pow, 1.0F, 1.0F, 0.5);
}

TEST_F(Matchers, CompareTwoTypesByExactValue) {
  EXPECT_FP_EQ(0.5, 0.5F);
  EXPECT_FP_EQ(Float16{0x3c00}, 1.0L);
  EXPECT_FP_EQ(aNaN, LibcBits<long double>::signaling_nan().get_val());
  EXPECT_FP_EQ(std::complex(1.0, 2.0), std::complex(1.0F, 2.0F));
  EXPECT_TWINS_FAIL(FP_EQ, "got 0x1.0000000000000002p+0", 1.0, 0x1.0000000000000002p0L);
  EXPECT_TWINS_FAIL(FP_EQ, "got -0x0p+0", 0.0F, -0.0);
  EXPECT_TWINS_FAIL(FP_EQ, "got (0x1p+0, -0x0p+0)", std::complex(1.0, 0.0),
                    std::complex(1.0, -0.0));
  EXPECT_FALSE(TEST_FP_EQ(1.0, std::complex(1.0, 0.0)));
}

TEST_F(Matchers, TakeWideFormats) {
  EXPECT_MPFR_MATCH_ALL_ROUNDING(Sqrt, 2.0L, std::sqrt(2.0L), 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "explain sqrtl", Sqrt, 2.0L,
                    static_cast<long double>(std::sqrt(2.0)), 0.5);
  // The first 113 bits of the root of 2, and then a 0.
  static constexpr Float128 two{UInt128{0x4000} << 112};
  static constexpr UInt128 root = UInt128{0x3fff'6a09'e667'f3bc} << 64 | 0xc908'b2fb'1366'ea95;
  EXPECT_MPFR_MATCH(Sqrt, two, Float128{root}, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "ULP exceeds 0.5", Sqrt, two, Float128{root + 1}, 0.5);
}

TEST_F(Matchers, TakeEveryKindOfSignature) {
  // Through double, the first of these rounds twice.
  static constexpr mpfr::TernaryInput<float> terms{0x1.001p0F, 0x1.001p0F, 0x1p-80F};
  EXPECT_MPFR_MATCH(Fma, terms, 0x1.002002p0F, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "explain fmaf ", Fma, terms, 0x1.002p0F, 0.5);
  EXPECT_MPFR_MATCH(Div, std::pair(1.0, 3.0), 0x1.555554p-2F, 0.5, Downward);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "explain fdiv ", Div, std::pair(1.0, 3.0), 0x1.555554p-2F, 0.5);
  EXPECT_MPFR_MATCH_ALL_ROUNDING(Div, std::pair(1.0F, 3.0F), quotient(1, 3), 0.5);
  EXPECT_MPFR_MATCH(Ldexp, std::pair(3.0F, -150), 0x1p-148F, 0.5);
  EXPECT_MPFR_MATCH(Llrint, -2.5, -3LL, 0.5, Downward);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "the wrong integer\n  got 2, correct is 3", Lround, 2.5, 2L, 100.0);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "32 or 64 bits", Isnan, 1.0, false, 0.5);

  using Both = mpfr::BinaryOutput<double>;
  EXPECT_MPFR_MATCH(Frexp, 12.0, (Both{0.75, 4}), 0.5);
  EXPECT_MPFR_MATCH(RemQuo, std::pair(23.0, 2.0), (Both{-1, 4}), 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "(quotient)", RemQuo, std::pair(23.0, 2.0), (Both{-1, 3}), 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "(cos)", Sincos, 0.0, std::pair(0.0, 0.5), 0.5);
  EXPECT_MPFR_MATCH(Csqrt, std::complex(3.0, 4.0), std::complex(2.0, 1.0), 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH, "(imaginary)", Csqrt, std::complex(3.0, 4.0),
                    std::complex(2.0, -1.0), 0.5);
}

TEST_F(Matchers, SayHowToRepeatAFailure) {
  const NamedLibrary library("glibc", "2.36");
  EXPECT_TWINS_FAIL(MPFR_MATCH,
                    "expf(0x1p+0), glibc 2.36, to nearest: 0.654 ULP exceeds 0.5\n"
                    "  got 0x1.5bf0aap+1, correct is 0x1.5bf0a8p+1\n"
                    "  again: fpmath explain expf --lib glibc -- 0x1p+0",
                    Exp, 1.0F, e_above, 0.5);
}

}  // namespace
}  // namespace fpmath::testing
