// The device judge's logic, run on the host against planted faults.
#include <cmath>
#include <numeric>

#include "fpmath/gpu/audit/device_tiles.h"
#include "fpmath/gpu/audit/thread_judge.h"
#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/math/expf.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath {
namespace {

/// Does what the kernel does, one thread after another.
class JudgeOnHost final : public DeviceJudge {
 public:
  explicit JudgeOnHost(std::size_t queue_size) : queue_size_(queue_size) {}

  void load(std::span<const Block> blocks) override { blocks_ = blocks; }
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

class ColumnsOnHost final : public DeviceColumns {
 public:
  void fill(const TileArguments& arguments) override {
    const Type type = arguments.bytes == 2 ? FormatId::binary16 : FormatId::binary32;
    for (std::uint32_t i = 0; i < arguments.count(); ++i) {
      type.store(arguments.first + i % arguments.row, x(), i);
      type.store(arguments.seconds[i / arguments.row], y(), i);
    }
  }
  void* x() override { return x_.data(); }
  void* y() override { return y_.data(); }
  void* results() override { return results_.data(); }

  ExactFindings check(const ExactCheck& check, std::uint32_t count) override {
    unsigned doubts = 0;
    for (std::uint32_t i = 0; i < count; ++i)
      doubts += check.passes(x(), y(), results(), i) ? 0 : 1;
    return {doubts,
            {check.result(results(), check.kept[0]), check.result(results(), check.kept[1])}};
  }

 private:
  std::vector<std::uint64_t> x_ = std::vector<std::uint64_t>(1 << 17);
  std::vector<std::uint64_t> y_ = x_;
  std::vector<std::uint64_t> results_ = x_;
};

/// Says whether the device took the tile of `count` first arguments from `x` on. If so, its
/// tallies must be the host's.
bool expect_tile_as_on_host(const Subject& subject, double x, std::uint32_t count,
                            const char* second = nullptr) {
  const Operation& operation = subject.operation();
  const Trial trial{
      subject, {{Rounding::nearest}, {Rounding::up, Denormals::ftz_daz}}, {.max_ulp = 1}};
  EXPECT_TRUE(can_judge_tiles(trial));
  std::vector<Range> ranges = ranges_or_all(operation, {});
  if (second != nullptr) ranges[1] = parse_range(operation, second, 1);
  const NumberLine line(operation.format);
  const Tile tile{line.encoding(line.round(x)), count, 0,
                  static_cast<std::uint64_t>(size_of(std::span(ranges).subspan(1)))};
  std::mutex mutex;
  std::vector<std::uint64_t> other_results(tile.inputs());
  const auto start = [&](Mode mode, void* first, void* later, void* results, std::uint32_t calls) {
    subject.call({{first, later}, {results, other_results.data()}, calls}, mode);
  };
  const TileDevice device{start,
                          std::make_unique<ColumnsOnHost>(),
                          {{}, std::make_shared<JudgeOnHost>(1 << 14), 1, 1 << 14},
                          mutex};
  const auto tallies = judge_tile_on(device, trial, ranges, tile);
  const std::vector<Tally> plain = sweep_tile(trial, ranges, tile, false);
  for (std::size_t mode = 0; tallies && mode < plain.size(); ++mode)
    expect_same_verdicts(tallies->at(mode), plain[mode], operation.name());
  return tallies.has_value();
}

/// Correct, but for a step at one first argument.
CpuSubject exact_but_at(const char* name, double culprit) {
  const Operation operation = find_operation(name);
  const NumberLine line(operation.format);
  const Encoding wrong = line.encoding(line.round(culprit));
  return {operation, {"test"}, [=](const Batch& batch) {
            const Rounding rounding = current_mode().rounding;
            const ScopedMode plain(Mode{});
            const std::unique_ptr<Judge> mpfr = judge_for(operation);
            for (std::size_t i = 0; i < batch.count; ++i) {
              const Input input = input_at(operation.signature, batch, i);
              operation.result_type().store(
                  mpfr->correct(input, rounding) + (input[0] == wrong ? 1 : 0), batch.results[0],
                  i);
            }
          }};
}

TEST(DeviceTilesOnHost, TakeOnlyRightResultsOfExactOperations) {
  for (const char* name : {"floorf", "rintf", "lrintf", "ilogbf", "fabsbf16"}) {
    EXPECT_TRUE(expect_tile_as_on_host(exact_but_at(name, 1), -0x1p22, 100)) << name;
    EXPECT_FALSE(expect_tile_as_on_host(exact_but_at(name, -0x1.0000cp22), -0x1p22, 100)) << name;
  }
  EXPECT_TRUE(expect_tile_as_on_host(exact_but_at("fmodf16", 1), 8, 100, "-3:-2.9"));
  EXPECT_FALSE(expect_tile_as_on_host(exact_but_at("fmodf16", 8.5), 8, 100, "-3:-2.9"));
}

TEST(DeviceTilesOnHost, JudgeASmoothFunctionBesideAFixedArgument) {
  const CpuSubject rough(find_operation("powf"), {"test"}, [](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const float x = static_cast<const float*>(batch.arguments[0])[i];
      const float y = static_cast<const float*>(batch.arguments[1])[i];
      static_cast<float*>(batch.results[0])[i] = std::exp(y * std::log(x));
    }
  });
  for (const double x : {1.0, 0x1.3p-53, -2.0, 1e30})
    EXPECT_TRUE(expect_tile_as_on_host(rough, x, 1 << 16, "2.4")) << x;
  EXPECT_FALSE(expect_tile_as_on_host(rough, 2, 1 << 16, "1e-40"));
}

std::vector<Tally> sweep_as_device(const Trial& trial, const std::vector<Piece>& pieces,
                                   std::size_t queue_size = 1 << 20) {
  const EnclosureTable table(trial.operation(), binades_of(FormatId::binary32, pieces), 1);
  const auto start = [&](std::size_t mode, Piece inputs, float* results) {
    std::vector<std::uint32_t> x(inputs.count);
    std::iota(x.begin(), x.end(), inputs.first);
    trial.subject.call({{x.data()}, {results}, x.size()}, trial.modes[mode]);
  };
  SweepDevice device{start, std::make_unique<JudgeOnHost>(queue_size), 4, queue_size};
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
