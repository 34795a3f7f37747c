// The fallback from a device to the host, with a device that is only pretended.
#include "fpmath/gpu/subject/guarded_library.h"

#include <gtest/gtest.h>

#include <cerrno>
#include <cfenv>
#include <cmath>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

class SoundLibrary final : public Library {
 public:
  [[nodiscard]] bool has(const Operation&) const override { return true; }
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    return std::make_unique<CpuSubject>(operation, SubjectInfo{"test"}, [](const Batch& batch) {
      for (std::size_t i = 0; i < batch.count; ++i) {
        static_cast<float*>(batch.results[0])[i] =
            std::exp(static_cast<const float*>(batch.arguments[0])[i]);
      }
    });
  }
};

class FaultingDevice final : public DeviceAuditor, public Sweeper {
 public:
  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial&, const EnclosureTable&, int,
                                                 std::size_t) const override {
    return std::make_unique<FaultingDevice>();
  }
  std::vector<Tally> sweep(std::span<const Piece>) override { throw Error("illegal address"); }
  [[nodiscard]] std::optional<ClusterVerdicts> judge_cluster(const Cluster&, const Input&, Mode,
                                                             const Limit&) const override {
    throw Error("illegal address");
  }
};

constexpr std::uint32_t most_on_host = 100;

std::unique_ptr<Subject> guarded_expf(bool device_opens) {
  const auto open = [=]() -> std::shared_ptr<const DeviceAuditor> {
    if (!device_opens) throw Error("out of memory");
    return std::make_shared<FaultingDevice>();
  };
  return guarded_library(std::make_unique<SoundLibrary>(),
                         [=](const Subject&) { return DeviceRoute{most_on_host, true, open}; })
      ->subject(find_operation("expf"));
}

/// The number of inputs that were judged.
std::uint64_t sweep_from_one(const Subject& subject, std::uint32_t count) {
  const std::array pieces{Piece{0x3f800000, count}};
  const EnclosureTable table(subject.operation(), binades_of(FormatId::binary32, pieces), 1);
  const Trial trial{subject, {Mode{}}, {}};
  return subject.device_auditor()->sweeper(trial, table, 1)->sweep(pieces).front().inputs();
}

TEST(GuardedLibrary, LeavesAShortSweepToTheHost) {
  const auto subject = guarded_expf(true);
  EXPECT_EQ(sweep_from_one(*subject, most_on_host), most_on_host);
  EXPECT_TRUE(subject->side_effects().empty());
}

TEST(GuardedLibrary, SaysWhyTheDeviceWasNotUsed) {
  const auto subject = guarded_expf(false);
  EXPECT_EQ(sweep_from_one(*subject, 1000), 1000);
  const SideEffects effects = subject->side_effects();
  ASSERT_EQ(effects.size(), 1);
  EXPECT_EQ(effects[0].text, "results were judged on the host: out of memory");
  EXPECT_TRUE(effects[0].input == no_input);
}

TEST(GuardedLibrary, PassesOnTheFlagsAndErrnoOfACall) {
  constexpr Encoding hundred = 0x42c80000;
  const Observation seen = guarded_expf(true)->observe({hundred}, {}, {FE_INVALID, EDOM});
  EXPECT_TRUE(seen.on_cpu);
  EXPECT_EQ(seen.flags & (FE_INVALID | FE_OVERFLOW), FE_INVALID | FE_OVERFLOW);
  EXPECT_EQ(seen.error_number, ERANGE);
}

TEST(GuardedLibrary, ShowsTheSubjectThatMakesTheCalls) {
  const auto subject = guarded_expf(true);
  EXPECT_NE(dynamic_cast<const CpuSubject*>(&subject->unwrapped()), nullptr);
}

TEST(GuardedLibrary, ReportsAFaultInASweepThatTheHostCannotRepeat) {
  EXPECT_THROW((void)sweep_from_one(*guarded_expf(true), 1000), SubjectFailure);
}

TEST(GuardedLibrary, ReportsAFaultInAClusterThatTheHostCannotRepeat) {
  const auto subject = guarded_expf(true);
  Cluster cluster{};
  cluster.size = 1000;
  EXPECT_FALSE(subject->device_auditor()->judge_cluster(cluster, {}, {}, {}));
  EXPECT_THROW((void)subject->side_effects(), SubjectFailure);
}

}  // namespace
}  // namespace fpmath
