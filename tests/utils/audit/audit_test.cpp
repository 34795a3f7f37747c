#include <hwy/targets.h>

#include <cfenv>
#include <cmath>

#include "fpmath/math/expf.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"

namespace fpmath {
namespace {

Audit audit_of(const Subject& subject, const std::string& range, Mode mode = {}, Limit limit = {},
               int threads = 2) {
  return run_audit({subject, {mode}, limit}, {.ranges = {parse_range(subject.operation(), range)}},
                   {threads});
}

/// The one tally of an audit of expf with a fault.
Tally planted(const std::function<float(float)>& faulty, const std::string& range, Mode mode = {},
              Limit limit = {}) {
  return audit_of(*subject_of<float>("expf", faulty), range, mode, limit).rows.at(0).tally;
}

float right_expf(float x) { return fpmath::expf(x); }

class BothOracles : public testing::TestWithParam<std::string> {};

TEST_P(BothOracles, AgreeOnSeededPieces) {
  const Operation operation = find_operation(GetParam());
  const bool thorough = GetParam() == "expf" || GetParam() == "exp2f" || GetParam() == "logf";
  expect_oracles_agree(operation, seeded_pieces(operation, thorough ? 1 : 32, 150),
                       {.max_ulp = 1.3});
}

INSTANTIATE_TEST_SUITE_P(Sweep, BothOracles, testing::ValuesIn(unary_names(FormatId::binary32)),
                         [](const auto& test) { return test.param; });

TEST(Sweep, AgreesWithMpfrOnEveryInstructionSetAndLimit) {
  const std::vector<Limit> limits{
      {.correctly_rounded = true},
      {.max_ulp = 2, .metric = Metric::steps},
      {.max_ulp = 1, .metric = Metric::opencl},
      {.max_ulp = 1e7},
      {.max_ulp = 0.75,
       .restricted = true,
       .pieces{LimitPiece{.max_ulp = 0.75, .low = -1, .high = 1e30, .outside = true}}}};
  std::size_t turn = 0;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const char* name : {"expf", "tanf", "j1f"}) {
      const Operation operation = find_operation(name);
      expect_oracles_agree(operation, seeded_pieces(operation, 48, 200),
                           limits[turn++ % limits.size()]);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Sweep, AgreesWithMpfrOnSixteenBits) {
  for (const char* name : {"expf16", "sinbf16"}) {
    const Operation operation = find_operation(name);
    const auto size = static_cast<std::uint32_t>(layout_of(operation.format).min_normal());
    std::vector<Piece> pieces;
    for (std::uint32_t first = 0; first < 1 << 16; first += 3 * size)
      pieces.push_back({first, size});
    expect_oracles_agree(operation, pieces, {.max_ulp = 1});
  }
}

TEST(PlantedFault, NoneIsFoundInARightSubject) {
  for (const Mode mode : every_mode())
    EXPECT_EQ(planted(right_expf, "-104:-87", mode).misrounded(), 0U);
}

TEST(PlantedFault, OneInputOffByOneUlp) {
  constexpr float culprit = 0x1.2345p+0F;
  const Tally tally = planted(
      [](float x) { return x == culprit ? std::nextafter(right_expf(x), 9.0F) : right_expf(x); },
      "1:1.5", {}, {.correctly_rounded = true});
  EXPECT_EQ(tally.misrounded(), 1U);
  EXPECT_EQ(tally.breaches.count, 1U);
  EXPECT_EQ(tally.worst.at.input[0], FPBits(culprit).bits());
  EXPECT_EQ(tally.fingerprint, (std::array{3U, 3 * FPBits(culprit).bits()}));
}

TEST(PlantedFault, MinusZeroForPlusZero) {
  const Tally tally =
      planted([](float x) { return x == -200.5F ? -0.0F : right_expf(x); }, "-256:-128");
  EXPECT_EQ(tally.misrounded(), 1U);
  EXPECT_EQ(tally.of(Outcome::zero_sign).first.input[0], FPBits(-200.5F).bits());
}

TEST(PlantedFault, AFlushedSubnormalIsWrongOnlyUnderIeee) {
  const auto flushing = [](float x) { return x == -100 ? 0 : right_expf(x); };
  EXPECT_EQ(planted(flushing, "gradual").of(Outcome::spurious_flush).count, 1U);
  const Tally allowed = planted(flushing, "gradual", {Rounding::nearest, Denormals::ftz_daz});
  EXPECT_EQ(allowed.misrounded(), 0U);
  EXPECT_EQ(allowed.of(Outcome::flushed).count, allowed.inputs());
}

TEST(PlantedFault, DazExcusesOnlyTheResultForZero) {
  const Mode daz_up{Rounding::up, Denormals::ftz_daz};
  EXPECT_EQ(
      planted([](float) { return 1.0F; }, "0x1p-149:0x1p-140", daz_up).of(Outcome::flushed).count,
      512U);
  EXPECT_EQ(planted([](float) { return 1.0F; }, "0x1p-149:0x1p-140", {Rounding::up}).misrounded(),
            512U);
  EXPECT_EQ(planted([](float) { return 2.0F; }, "0x1p-149:0x1p-140", daz_up).misrounded(), 512U);
}

TEST(PlantedFault, AnEarlyOverflow) {
  const auto subject =
      subject_of<float>("expf", [](float x) { return x >= 88.5F ? INFINITY : right_expf(x); });
  const Row row = audit_of(*subject, "overflow", {}, {.max_ulp = 1}).rows.at(0);
  const std::uint32_t first = FPBits(88.5F).bits();
  const std::uint32_t last = FPBits(0x1.62e42ep+6F).bits();
  EXPECT_EQ(row.tally.of(Outcome::spurious_infinity).count, last - first + 1);
  ASSERT_EQ(row.breaches.size(), 1U);
  EXPECT_EQ(row.breaches[0].first, first);
  EXPECT_EQ(row.breaches[0].last, last);
}

TEST(PlantedFault, AnIgnoredRoundingMode) {
  const auto to_nearest = [](float x) {
    const ScopedMode mode(Rounding::nearest);
    return right_expf(x);
  };
  const Tally up = planted(to_nearest, "1:1.01", {Rounding::up});
  const Tally down = planted(to_nearest, "1:1.01", {Rounding::down});
  EXPECT_GT(up.misrounded(), up.inputs() / 3);
  EXPECT_EQ(up.misrounded() + down.misrounded(), up.inputs());
  EXPECT_EQ(planted(to_nearest, "1:1.01").misrounded(), 0U);
}

TEST(Audit, RanksWrongResultsFarBeyondOverflow) {
  const auto subject = subject_of<float>("expf", [](float) { return 0x1.fffffep127F; });
  const Trial trial{*subject, {Mode{}}, {}};
  AuditRequest request{.ranges = {parse_range(subject->operation(), "200:201")}};
  const Worst fast = run_audit(trial, request, {2}).rows.at(0).tally.worst;
  request.oracle = Oracle::mpfr;
  EXPECT_EQ(fast, run_audit(trial, request, {2}).rows.at(0).tally.worst);
  EXPECT_GT(fast.error, 0x1.fffp23);
}

TEST(Audit, TakesANanForASignalingArgumentOnly) {
  const CpuSubject always_nan(find_operation("powf"), {}, [](const Batch& batch) {
    std::fill_n(static_cast<float*>(batch.results[0]), batch.count, NAN);
  });
  const std::uint64_t one = FPBits(1.0F).bits();
  const AuditRequest request{.list = {{one, FPBits<float>::signaling_nan().bits()},
                                      {one, FPBits<float>::quiet_nan().bits()}},
                             .list_only = true};
  const Finding wrong =
      run_audit({always_nan, {Mode{}}, {}}, request, {}).rows.at(0).tally.of(Outcome::spurious_nan);
  EXPECT_EQ(wrong.count, 1U);
  EXPECT_EQ(wrong.first.input, request.list[1]);
}

TEST(Audit, JudgesTheNextCallsInTheModeThatOneLeaves) {
  const auto subject = subject_of<float>("expf", [](float x) {
    const float y = right_expf(x);
    if (x == 1) std::fesetround(FE_UPWARD);
    return y;
  });
  const Audit audit = audit_of(*subject, "1:1.001");
  EXPECT_GT(audit.rows.at(0).tally.misrounded(), 0U);
  EXPECT_NE(audit.warning.find("expf(0x1p+0) sets rounding to up"), std::string::npos)
      << audit.warning;
  EXPECT_EQ(audit.warning_kinds,
            (std::vector<std::string>{"lone_call", "environment: sets rounding to up"}));
}

TEST(Audit, NamesTheInputOfAnException) {
  const auto subject = subject_of<float>(
      "expf", [](float x) { return x == 1.5F ? throw std::domain_error("no") : right_expf(x); });
  const SubjectFailure failure =
      audit_of(*subject, "1.49:1.51").failure.value_or(SubjectFailure("", {}, {}));
  EXPECT_STREQ(failure.what(), "threw an exception (no)");
  EXPECT_EQ(failure.input[0], FPBits(1.5F).bits());
}

TEST(Audit, TakesEitherZeroForABesselFunctionAtInfinity) {
  const auto misrounded = [](const char* function, float zero) {
    const auto subject = subject_of<float>(function, [=](float) { return zero; });
    return audit_of(*subject, "-inf:-inf").rows.at(0).tally.misrounded();
  };
  EXPECT_EQ(misrounded("j1f", 0.0F) + misrounded("j1f", -0.0F), 0U);
  EXPECT_EQ(misrounded("expf", -0.0F), 1U);
}

TEST(Audit, IsTheSameOnOneAndTwoThreads) {
  const auto subject = open_cpu_library("glibc")->subject(find_operation("logf"));
  const Row one = audit_of(*subject, "core", {Rounding::up}, {.max_ulp = 1}, 1).rows.at(0);
  const Row two = audit_of(*subject, "core", {Rounding::up}, {.max_ulp = 1}, 2).rows.at(0);
  EXPECT_TRUE(one.tally == two.tally);
  EXPECT_EQ(one.tally.inputs(), (2U << 23) + 1);
  EXPECT_EQ(current_mode(), Mode{});
}

Tally searched(const Subject& subject, int threads) {
  return run_audit({subject, {Mode{}}, {}}, {.search = {.count = 3'000'000}}, {threads})
      .rows.at(0)
      .tally;
}

TEST(Search, ClimbsToANarrowPeakAndRepeats) {
  // The error grows toward 3.3, and is 64 ULPs within 2^-7 of it.
  const auto subject = subject_of<double>("sqrt", [](double x) {
    const double steps = std::floor(std::min(64.0, 0.5 / std::abs(x - 3.3)));
    return x > 0 && std::isfinite(x) ? std::sqrt(x) + steps * (x > 1 ? 0x1p-52 : 0) : std::sqrt(x);
  });
  const Tally one = searched(*subject, 1);
  EXPECT_GT(one.worst.error, 64.4);
  EXPECT_TRUE(one == searched(*subject, 2));
}

TEST(Search, CountsAsMpfrDoes) {
  const auto subject = open_cpu_library("glibc")->subject(find_operation("cbrt"));
  const Trial trial{*subject, {Mode{}, {Rounding::down}}, {.max_ulp = 1.1}};
  AuditRequest request{.ranges = {parse_range(subject->operation(), "1:1.000000001")},
                       .search = {.count = 1}};
  const Audit fast = run_audit(trial, request, {2});
  request.oracle = Oracle::mpfr;
  const Audit plain = run_audit(trial, request, {2});
  EXPECT_FALSE(fast.rows.at(0).is_exhaustive());
  EXPECT_LT(fast.exact_calls * 4, plain.exact_calls);
  for (std::size_t i = 0; i < 2; ++i)
    expect_same_verdicts(fast.rows.at(i).tally, plain.rows.at(i).tally, "cbrt");
}

}  // namespace
}  // namespace fpmath
