// A test that sees only the compatibility folder, as one from LLVM libc's tree does.
#include "hdr/errno_macros.h"
#include "hdr/fenv_macros.h"
#include "hdr/math_macros.h"
#include "hdr/stdint_proxy.h"
#include "src/__support/CPP/array.h"
#include "src/__support/FPUtil/FPBits.h"
#include "src/__support/FPUtil/NormalFloat.h"
#include "src/__support/FPUtil/bfloat16.h"
#include "src/__support/integer_literals.h"
#include "src/__support/libc_errno.h"
#include "src/__support/macros/optimization.h"
#include "src/complex/conjl.h"
#include "src/math/expf.h"
#include "src/math/frexpbf16.h"
#include "src/math/fromfp.h"
#include "src/math/hypot.h"
#include "src/math/logf.h"
#include "src/math/sincosf.h"
#include "src/math/sinf.h"
#include "src/math/sqrtf128.h"
#include "src/math/totalorderl.h"
#include "test/UnitTest/FPMatcher.h"
#include "test/UnitTest/Test.h"
#include "utils/MPFRWrapper/MPFRUtils.h"
#ifdef LIBC_TYPES_HAS_FLOAT16
#include "src/math/f16divl.h"
#endif

using ChosenLibrary = LIBC_NAMESPACE::testing::FPTest<float>;
namespace mpfr = LIBC_NAMESPACE::testing::mpfr;

TEST_F(ChosenLibrary, RoundsExpfCorrectly) {
  // Every 2^-5th of a binade, from 2^-7 to 2^7.
  for (uint32_t bits = 0x3c00'0000; bits < 0x4300'0000; bits += 0x4'0000) {
    const float x = FPBits(bits).get_val();
    ASSERT_MPFR_MATCH_ALL_ROUNDING(mpfr::Operation::Exp, x, LIBC_NAMESPACE::expf(x), 0.5);
  }
}

TEST_F(ChosenLibrary, LeavesFlagsAndErrno) {
  libc_errno = EINTR;
  EXPECT_FP_EQ_WITH_EXCEPTION(zero, LIBC_NAMESPACE::logf(1.0F), 0);
  EXPECT_TRUE(libc_errno == EINTR);
  libc_errno = 0;
  EXPECT_FP_EQ_WITH_EXCEPTION(FPBits::inf(Sign::NEG).get_val(), LIBC_NAMESPACE::logf(zero),
                              FE_DIVBYZERO);
  EXPECT_MATH_ERRNO(ERANGE);
  EXPECT_FP_IS_NAN_WITH_EXCEPTION(LIBC_NAMESPACE::sinf(inf), FE_INVALID);
  EXPECT_MATH_ERRNO(EDOM);
}

TEST_F(ChosenLibrary, TakesTwoDoubles) { EXPECT_FP_EQ(13.0, LIBC_NAMESPACE::hypot(5, 12)); }

TEST_F(ChosenLibrary, RefusesAnUnknownName) {
  EXPECT_ANY_THROW(fpmath::testing::ChosenFunction("expff"));
}

TEST_F(ChosenLibrary, TakesOtherFormats) {
  const float128 two = 2;
  EXPECT_MPFR_MATCH_ALL_ROUNDING(mpfr::Operation::Sqrt, two, LIBC_NAMESPACE::sqrtf128(two), 0.5);
#ifdef LIBC_TYPES_HAS_FLOAT16
  const mpfr::BinaryInput<long double> third{1, 3};
  EXPECT_MPFR_MATCH_ALL_ROUNDING(mpfr::Operation::Div, third, LIBC_NAMESPACE::f16divl(1, 3), 0.5);
  EXPECT_FP_EQ(0.2f16, LIBC_NAMESPACE::f16divl(1, 5));
#endif
  int exponent = 0;
  EXPECT_FP_EQ(bfloat16(-0.75), LIBC_NAMESPACE::frexpbf16(bfloat16(-12), &exponent));
  EXPECT_EQ(exponent, 4);
}

TEST_F(ChosenLibrary, TakesPointersAndComplexNumbers) {
  std::pair<float, float> both;
  LIBC_NAMESPACE::sincosf(1, &both.first, &both.second);
  EXPECT_MPFR_MATCH(mpfr::Operation::Sincos, 1.0F, both, 0.5);
  const long double low = -0.0L;
  const long double high = 0.0L;
  EXPECT_NE(LIBC_NAMESPACE::totalorderl(&low, &high), 0);
  EXPECT_EQ(LIBC_NAMESPACE::totalorderl(&high, &low), 0);
  EXPECT_CFP_EQ(3.0L - 4.0Li, LIBC_NAMESPACE::conjl(3.0L + 4.0Li));
}

TEST_F(ChosenLibrary, HasC23sFromfp) { EXPECT_FP_EQ(3.0, LIBC_NAMESPACE::fromfp(2.5, 0, 8)); }

TEST(LibcHelpers, MakeInputsAndExpectedValues) {
  namespace fputil = LIBC_NAMESPACE::fputil;
  using LIBC_NAMESPACE::operator""_u128;
  using Wide = fputil::FPBits<long double>;
  static_assert(0x1'0000'0000'0000'00aF_u128 == (UInt128{1} << 64) + 175);
  static_assert(Wide(-1.0L).uintval() == Wide::one(Sign::NEG).uintval());
  static_assert(Wide::make_value(3, Wide::EXP_BIAS + Wide::FRACTION_LEN - 1).get_val() == 3);
  static_assert(Wide::signaling_nan(Sign::POS, 5).get_mantissa() == 5);
  static_assert(fputil::FPBits<float>::create_value(Sign::NEG, 128, 1 << 22).get_val() == -3);

  using Scaled = fputil::NormalFloat<float>;
  EXPECT_FP_EQ(-0x1p-148F, float(Scaled(Sign::NEG, -140, Scaled::ONE * 3 / 2).mul2(-9)));
  int exponent = 0;
  EXPECT_FP_EQ(0.5F, fputil::frexp(0x1p-149F, exponent));
  EXPECT_EQ(exponent, -148);
  EXPECT_FP_EQ_ALL_ROUNDING(0x1.6a09e6p0F, 0x1.6a09e8p0F, 0x1.6a09e6p0F, 0x1.6a09e6p0F,
                            fputil::hypot(1.0F, 1.0F));
  long integer = 0;
  EXPECT_FALSE(mpfr::round_to_long(-2.5, integer));
  EXPECT_EQ(integer, -3);
  EXPECT_FALSE(mpfr::round_to_long(-0x1p63, mpfr::RoundingMode::Upward, integer));
  EXPECT_TRUE(mpfr::round_to_long(0x1p63, mpfr::RoundingMode::Downward, integer));
  EXPECT_EQ(integer, LONG_MAX);
}

TEST(LibcHelpers, Bfloat16RoundsCorrectly) {
  // Steps of a quarter ULP, odd numbers of them at a time, cross every binade and meet ties.
  for (uint64_t bits = 0; bits >> 32 == 0; bits += 0x4000UL * 37) {
    const float x = LIBC_NAMESPACE::cpp::bit_cast<float>(static_cast<uint32_t>(bits));
    ASSERT_MPFR_MATCH_ALL_ROUNDING(mpfr::Operation::Mul, std::pair(x, 1.0F), bfloat16(x), 0.5);
    const bfloat16 y(x);
    const bfloat16 third(0.33);
    ASSERT_MPFR_MATCH_ALL_ROUNDING(mpfr::Operation::Div, std::pair(y, third), y / third, 0.5);
  }
}

#ifdef LIBC_TEST_FTZ_DAZ
TEST_F(ChosenLibrary, RunsInTheTestsMode) {
  const LIBC_NAMESPACE::testing::ModifyMXCSR flush(LIBC_NAMESPACE::testing::FTZ);
  EXPECT_FP_EQ(zero, LIBC_NAMESPACE::expf(-100.0F));
}
#endif
