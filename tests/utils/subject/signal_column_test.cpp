#include <gtest/gtest.h>

#include <cerrno>

#include "fpmath/utils/subject/native/cpu_subject.h"

namespace fpmath {
namespace {

float signals_by_number(float x) {
  if (x == 1) std::feraiseexcept(FE_OVERFLOW);
  if (x == 2) std::feraiseexcept(FE_INVALID | FE_INEXACT);
  if (x == 4) errno = EDOM;
  return -x;
}

std::vector<Raised> signals_of(std::size_t run, int watched) {
  const Operation operation = find_operation("expf");
  const CpuSubject subject(
      operation, {}, kernel_for(operation.signature, reinterpret_cast<void*>(signals_by_number)));
  const std::array<float, 5> x{0, 1, 2, 3, 4};
  std::array<float, 5> y{};
  Batch batch{{x.data()}, {y.data()}, x.size(), {.run = run, .watched = watched}};
  std::vector<Raised> raised(batch.signals.entries_for(x.size()));
  batch.signals.entries = raised.data();
  std::feraiseexcept(FE_ALL_EXCEPT);
  errno = ERANGE;
  subject.call(batch, {});
  EXPECT_EQ(y, (std::array<float, 5>{0, -1, -2, -3, -4}));
  return raised;
}

TEST(SignalColumn, HoldsWhatEachRunRaised) {
  constexpr int but_inexact = FE_ALL_EXCEPT & ~FE_INEXACT;
  EXPECT_EQ(signals_of(1, but_inexact),
            (std::vector<Raised>{{}, {FE_OVERFLOW}, {FE_INVALID}, {}, {0, EDOM}}));
  EXPECT_EQ(signals_of(3, FE_ALL_EXCEPT),
            (std::vector<Raised>{{FE_OVERFLOW | FE_INVALID | FE_INEXACT}, {0, EDOM}}));
}

}  // namespace
}  // namespace fpmath
