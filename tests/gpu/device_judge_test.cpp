// The device judge's logic, run on the host against planted faults.
#include <cmath>
#include <numeric>

#include "fpmath/gpu/audit/device_sweeper.h"
#include "fpmath/gpu/audit/thread_judge.h"
#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/math/expf.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath {
namespace {

/// Does what the kernel does, one thread after another.
class JudgeOnHost final : public DeviceJudge {
 public:
  JudgeOnHost(std::span<const Block> blocks, std::size_t queue_size)
      : blocks_(blocks), queue_size_(queue_size) {}

  float* results() override { return results_.data(); }

  DeviceVerdicts judge(std::span<const DeviceTask> tasks, const DeviceRules& rules) override {
    constexpr unsigned threads = 7;
    DeviceVerdicts verdicts;
    for (const DeviceTask& task : tasks) {
      NarrowTally& tally =
          verdicts.tasks.emplace_back(TaskVerdicts{{}, task.sample(results_.data())}).tally;
      for (unsigned thread = 0; thread < threads; ++thread) {
        tally.merge(judge_share(task, blocks_[task.block], results_.data(), rules, thread, threads,
                                [&](OpenCase one) { verdicts.undecided.push_back(one); }));
      }
    }
    verdicts.overflowed = verdicts.undecided.size() > queue_size_;
    if (verdicts.overflowed) verdicts.undecided.clear();
    return verdicts;
  }

 private:
  std::span<const Block> blocks_;
  std::size_t queue_size_;
  std::vector<float> results_ = std::vector<float>(Piece::max_size);
};

std::vector<Tally> sweep_as_device(const Trial& trial, const std::vector<Piece>& pieces,
                                   std::size_t queue_size = 1 << 20) {
  const EnclosureTable table(trial.operation(), binades_of(FormatId::binary32, pieces), 1);
  const auto start = [&](std::size_t mode, Piece inputs, float* results) {
    std::vector<std::uint32_t> x(inputs.count);
    std::iota(x.begin(), x.end(), inputs.first);
    trial.subject.call({{x.data()}, {results}, x.size()}, trial.modes[mode]);
  };
  SweepDevice device{start, std::make_unique<JudgeOnHost>(table.blocks(), queue_size), 4,
                     queue_size};
  return device_sweeper(std::move(device), trial, table, 1)->sweep(pieces);
}

TEST(DeviceJudgeOnHost, AgreesWithMpfrOnANoisySubject) {
  const std::array limits{
      Limit{.max_ulp = 1.3}, Limit{.correctly_rounded = true},
      Limit{.max_ulp = 0.75,
            .restricted = true,
            .pieces{LimitPiece{.max_ulp = 0.75, .low = -1, .high = 1e30, .outside = true}}},
      Limit{}, Limit{.max_ulp = 1, .metric = Metric::steps}};
  std::size_t turn = 0;
  for (const char* name : {"expf", "logf", "j1f", "tanf", "cbrtf"}) {
    const Operation operation = find_operation(name);
    const auto subject = noisy_float_subject(operation);
    const Trial trial{*subject, every_mode(), limits.at(turn++)};
    std::vector<Piece> pieces = seeded_pieces(operation, 48, 200);
    pieces.insert(pieces.end(),
                  {{0, 200}, {0x7f80'0000, 200}, {0x8000'0000, 200}, {0xff80'0000, 200}});
    std::ranges::sort(pieces, {}, &Piece::first);
    const auto repeats = std::ranges::unique(pieces, {}, [](Piece one) { return one.first >> 23; });
    pieces.erase(repeats.begin(), repeats.end());

    const std::vector<Tally> plain = host_sweeper(trial, nullptr)->sweep(pieces);
    // The small queue overflows.
    for (const std::size_t queue_size : {1 << 20, 2}) {
      const std::vector<Tally> device = sweep_as_device(trial, pieces, queue_size);
      ASSERT_EQ(device.size(), plain.size());
      for (std::size_t i = 0; i < plain.size(); ++i) {
        expect_same_verdicts(device[i], plain[i],
                             operation.call({pieces[i / trial.modes.size()].first}));
      }
    }
  }
}

TEST(DeviceJudgeOnHost, FindsEachPlantedFault) {
  const auto with_fault = [](float culprit, float result, Mode mode = {}) {
    const auto subject = subject_of<float>("expf", [=](float x) {
      return FPBits(x).bits() == FPBits(culprit).bits() ? result : fpmath::expf(x);
    });
    const Piece piece{FPBits(culprit).bits() & ~1023U, 1024};
    return sweep_as_device({*subject, {mode}, {.correctly_rounded = true}}, {piece}).at(0);
  };
  const Tally off_by_one = with_fault(1.25F, std::nextafter(fpmath::expf(1.25F), 9.0F));
  EXPECT_EQ(off_by_one.breaches.count, 1U);
  EXPECT_EQ(off_by_one.breaches.first.input, Input{FPBits(1.25F).bits()});
  EXPECT_EQ(with_fault(-200.5F, -0.0F).of(Outcome::zero_sign).count, 1U);
  EXPECT_EQ(with_fault(-100, 0).of(Outcome::spurious_flush).count, 1U);
  EXPECT_EQ(with_fault(88.5F, INFINITY).of(Outcome::spurious_infinity).count, 1U);
  EXPECT_EQ(with_fault(300, 1).of(Outcome::missing_infinity).count, 1U);
  EXPECT_EQ(with_fault(NAN, 1).of(Outcome::missing_nan).count, 1U);

  const Mode daz_up{Rounding::up, Denormals::ftz_daz};
  EXPECT_EQ(with_fault(0x1p-140F, 1, daz_up).misrounded(), 0U);
  EXPECT_EQ(with_fault(0x1p-140F, 1, {Rounding::up}).misrounded(), 1U);
  EXPECT_EQ(with_fault(0x1p-140F, 2, daz_up).misrounded(), 1U);
}

TEST(Builtins, AreOnlyThoseThatAnEntryNames) {
  EXPECT_EQ(cuda_builtin(find_operation("expf"), true), "__expf");
  for (const Operation& operation : all_operations()) {
    if (operation.function->devices != 0) continue;
    for (const auto builtin : {cuda_builtin, hip_builtin, opencl_builtin}) {
      EXPECT_EQ(builtin(operation, false) + builtin(operation, true), "") << operation.name();
    }
  }
}

}  // namespace
}  // namespace fpmath
