#include <hwy/targets.h>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"

#include <thread>

namespace fpmath {
namespace {

void expect_always_correct(const std::string& spec) {
  const auto subject = open_cpu_library(spec)->subject(find_operation("expf"));
  Trial trial{*subject, {}, {.correctly_rounded = true}};
  for (const Rounding rounding : all_roundings) trial.modes.push_back({rounding});
  const Audit audit = run_audit(trial, {.ranges = {parse_range(subject->operation(), "all")}},
                                {static_cast<int>(std::thread::hardware_concurrency())});
  ASSERT_EQ(audit.rows.size(), 4U);
  for (const Row& row : audit.rows) {
    EXPECT_EQ(row.tally.inputs(), std::uint64_t{1} << 32);
    EXPECT_EQ(row.tally.misrounded(), 0U)
        << subject->info().target << ", " << name(row.mode.rounding) << ", "
        << audit.operation.call(row.tally.breaches.first.input);
  }
}

TEST(OurExpf, ScalarIsAlwaysCorrect) { expect_always_correct("fpmath"); }

TEST(OurExpf, EachSimdTargetIsAlwaysCorrect) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    expect_always_correct("fpmath:simd");
  }
  hwy::SetSupportedTargetsForTest(0);
}

class OraclesAgree : public testing::TestWithParam<std::string> {};

TEST_P(OraclesAgree, InEveryBinade) {
  const Operation operation = find_operation(GetParam());
  expect_oracles_agree(operation, seeded_pieces(operation, 1, 600), {.max_ulp = 1.3});
}

TEST_P(OraclesAgree, OnAllSixteenBitInputs) {
  for (const FormatId format : {FormatId::binary16, FormatId::bfloat16}) {
    const auto size = static_cast<std::uint32_t>(layout_of(format).min_normal());
    std::vector<Piece> pieces;
    for (std::uint32_t first = 0; first < 1 << 16; first += size) pieces.push_back({first, size});
    expect_oracles_agree({find_operation(GetParam()).function, format}, pieces, {.max_ulp = 1});
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OraclesAgree, testing::ValuesIn(unary_names(FormatId::binary32)),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace fpmath
