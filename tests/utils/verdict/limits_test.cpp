// Errors that are exactly at a limit, or too large for a double.
#include <gtest/gtest.h>

#include <cmath>

#include "fpmath/utils/verdict/judge.h"

namespace fpmath {
namespace {

template <Format F>
Breach breach(const char* function, F x, F result, const Limit& limit) {
  const Operation operation = find_operation(function);
  return judge_for(operation, limit)->verdict({FPBits(x).bits()}, FPBits(result).bits(), {}).breach;
}

TEST(Limits, ARelativeErrorThatEqualsItsLimitMeetsIt) {
  for (const float x : {0x1.001p0F, 1.5F, 0x1.ffep-1F}) {
    const double error = std::abs(x - 1);
    EXPECT_EQ(breach("reciprocalf", x, 1.0F, {.max_rel = error}), Breach::no) << x;
    EXPECT_EQ(breach("reciprocalf", x, 1.0F, {.max_rel = std::nextafter(error, 0)}), Breach::yes)
        << x;
  }
  EXPECT_EQ(breach("exp10", -1.0, 0.125, {.max_rel = 0.25}), Breach::no);
}

TEST(Limits, AValueThatHugsTheLimitIsNotAtIt) {
  // atan2(y, 3) is below y / 3 by a relative 2^-2000, so 2^-1001 is over a half too large.
  const Operation atan2 = find_operation("atan2");
  const Input input{FPBits(0x1p-1000).bits(), FPBits(3.0).bits()};
  EXPECT_EQ(judge_for(atan2, {.max_rel = 0.5})->verdict(input, FPBits(0x1p-1001).bits(), {}).breach,
            Breach::yes);
}

TEST(Limits, AnErrorOfMoreUlpsThanADoubleHoldsBreaksAnAbsoluteLimit) {
  for (const double x : {-700.0, -705.0, -740.0}) {
    EXPECT_EQ(breach("exp", x, 1.0, {.max_abs = 1e-6}), Breach::yes) << x;
    EXPECT_EQ(breach("exp", x, 1e-7, {.max_abs = 1e-6}), Breach::no) << x;
  }
}

TEST(Limits, AHugeErrorInAWideFormatStaysFinite) {
  const Operation exp = find_operation("expf128");
  const auto power_of_two = [](int exponent) { return Encoding(exponent + 16383) << 112; };
  // exp(-1024) is about 2^-1477.
  const Input input{power_of_two(10) | Encoding{1} << 127};
  for (int exponent = -600; exponent < -480; exponent += 7)
    EXPECT_EQ(judge_for(exp, {.max_abs = 1e-6})->verdict(input, power_of_two(exponent), {}).breach,
              Breach::no);
}

}  // namespace
}  // namespace fpmath
