// Each way in which a tally can disagree with MPFR ends the run.
#include "fpmath/utils/verdict/self_check.h"

#include <gtest/gtest.h>

#include "fpmath/utils/support/internal_error.h"

namespace fpmath {
namespace {

class SelfChecks : public testing::Test {
 protected:
  /// The tally of `right` and of `wrong`, with the verdict that is given for that.
  Tally tally_with(const Verdict& of_wrong) {
    Tally tally;
    tally.add_with_example(right, check.mpfr().verdict(right.input, right.result, {}));
    tally.add_with_example(wrong, of_wrong);
    return tally;
  }
  Verdict truth() { return check.mpfr().verdict(wrong.input, wrong.result, {}); }

  const Operation operation = find_operation("sqrtf");
  SelfCheck check{operation, {.max_ulp = 1}};
  const Case right{{FPBits(9.0F).bits()}, FPBits(3.0F).bits()};
  const Case wrong{{FPBits(4.0F).bits()}, FPBits(2.0F).bits() + 3};
};

TEST_F(SelfChecks, PassATrueTally) {
  const Tally tally = tally_with(truth());
  check.check_job(tally, right, {});
  check.check_job(tally, wrong, {});
  check.confirm_examples(tally, {});
  EXPECT_EQ(check.confirm_worst(tally, {}), 3);
}

TEST_F(SelfChecks, CatchAFaultThatWasPassed) {
  std::array lies{truth(), truth(), truth(), truth()};
  lies[0].outcome = Outcome::correct;
  lies[1].breach = Breach::no;
  lies[2].error = 2.9;
  lies[3] = {};
  for (const Verdict& lie : lies)
    EXPECT_THROW(check.check_job(tally_with(lie), wrong, {}), InternalError);
}

TEST_F(SelfChecks, CatchAFaultThatWasMadeUp) {
  Verdict larger = truth();
  larger.error = 3.1;
  EXPECT_THROW((void)check.confirm_worst(tally_with(larger), {}), InternalError);

  Tally tally = tally_with(truth());
  tally.breaches.first = right;
  EXPECT_THROW(check.confirm_examples(tally, {}), InternalError);
  tally = tally_with(truth());
  tally.of(Outcome::zero_sign).add(1, right);
  EXPECT_THROW(check.confirm_examples(tally, {}), InternalError);
}

}  // namespace
}  // namespace fpmath
