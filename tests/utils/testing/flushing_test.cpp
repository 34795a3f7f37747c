// Flushing that the subject turned on excuses no result.
#include "fpmath/utils/testing/matchers.h"

extern "C" void flush();

namespace fpmath::testing {
namespace {

using enum mpfr::Operation;

TEST(Flushing, ThatLoadingSetCountsOnlyIfTheTestAsks) {
  ASSERT_EQ(current_mode().denormals, Denormals::ftz_daz);
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, -100.0F, 0.0F, 0.5));
  const ModifyMXCSR asked(FTZ);
  EXPECT_MPFR_MATCH(Exp, -100.0F, 0.0F, 0.5);
}

TEST(Flushing, ThatACallSetsFailsItsMatch) {
  const ScopedMode keeps_subnormals(Denormals::ieee);
  const auto leaky_exp_of_zero = [] {
    flush();
    return 1.0F;
  };
  EXPECT_FALSE(TEST_MPFR_MATCH(Exp, 0.0F, leaky_exp_of_zero(), 0.5));
}

}  // namespace
}  // namespace fpmath::testing
