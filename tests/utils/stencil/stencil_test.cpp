// The kernels' bits against MPFR and against each other, and the harness around them.
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <linux/perf_event.h>
#include <omp.h>
#include <stb_image.h>

#include <array>
#include <cstring>
#include <ctime>
#include <memory>
#include <random>

#include "fpmath/math/fp/bits.h"
#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/stencil/arithmetic.h"
#include "fpmath/utils/stencil/experiment.h"
#include "fpmath/utils/stencil/model.h"
#include "fpmath/utils/stencil/picture.h"

namespace fpmath::stencil {
namespace {

/// Different at every node, and a fluid at some.
Material rough(Node n) {
  const int hash = (n.x * 37 + n.y * 101) % 53;
  return {hash == 0 ? 0 : 1500.0 + 10 * hash, 1800.0 + 7 * hash};
}

/// A weak, short pulse whose front crosses the subnormals in every band of rows and in the layers.
Problem small_problem(int order) {
  Problem problem;
  problem.nx = 53;
  problem.ny = 3 * 2 * order + 9;
  problem.order = order;
  problem.steps = 24;
  problem.pml = 4;
  problem.k_max = 1.5;
  problem.free_surface = order % 4 == 0;
  problem.material = rough;
  problem.frequency = 150;
  problem.amplitude = 1e-24;
  problem.source = {14, problem.ny / 3 - 1};
  problem.receivers = {problem.source, {30, 0}, {2, problem.ny / 2}};
  return problem;
}

Outputs<float> run(const Problem& problem, const Execution& execution) {
  Simulation simulation(problem, execution.threads);
  advance(simulation, problem.steps, execution);
  return outputs_of(simulation);
}

/// Calls `check` with each instruction set of this processor in turn.
template <typename Check>
void on_each_target(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

class StencilModel : public testing::TestWithParam<Denormals> {
 protected:
  static Denormals opposite() {
    return GetParam() == Denormals::ieee ? Denormals::ftz_daz : Denormals::ieee;
  }
  void SetUp() override {
    if (!cpu_supports(GetParam())) GTEST_SKIP() << "this processor lacks the mode";
  }
};

INSTANTIATE_TEST_SUITE_P(, StencilModel, testing::ValuesIn(all_denormals), [](const auto& test) {
  return test.param == Denormals::ftz_daz ? "ftz_daz" : std::string(name(test.param));
});

/// Returns the model's outputs.
Outputs<float> expect_hardware_equals_model(const Problem& problem, Denormals mode) {
  Outputs<float> model = run_binary32_model(Simulation(problem), mode).outputs;
  on_each_target([&] {
    for (const Kernel kernel : all_kernels) {
      for (const int threads : {1, 3}) {
        EXPECT_EQ(differing(compare(run(problem, {kernel, threads, mode}), model)), 0)
            << name(kernel) << ", order " << problem.order << ", " << threads << " threads";
      }
    }
  });
  return model;
}

TEST_P(StencilModel, EqualsTheHardwareBitForBit) {
  for (int order = 2; order <= max_order; order += 2) {
    const Problem problem = small_problem(order);
    const Outputs<float> model = expect_hardware_equals_model(problem, GetParam());
    EXPECT_GT(differing(compare(run(problem, {.denormals = opposite()}), model)), 0)
        << "order " << order << " never reaches the subnormals";
  }
}

// The three ways to flush mostly agree, since each result is the next operand. They part where the
// wavelet is subnormal, and where a subnormal is the last value stored.
TEST_P(StencilModel, TellsAllFourModesApart) {
  Problem problem = small_problem(4);
  problem.amplitude = 1e-36;
  problem.frequency = 80;
  const Outputs<float> model = expect_hardware_equals_model(problem, GetParam());
  for (const Denormals other : all_denormals) {
    if (other == GetParam() || !cpu_supports(other)) continue;
    EXPECT_GT(differing(compare(run(problem, {.denormals = other}), model)), 0) << name(other);
  }
}

TEST_P(StencilModel, CatchesOneWorkerInAnotherMode) {
  const Problem problem = small_problem(4);
  const Outputs<float> model = run_binary32_model(Simulation(problem), GetParam()).outputs;
  for (const Kernel kernel : all_kernels) {
    for (const int stray : {-1, 0, 1, 2}) {
      Simulation simulation(problem);
#pragma omp parallel num_threads(3)
      {
        const ScopedMode mode(omp_get_thread_num() == stray ? opposite() : GetParam());
        advance_in_team(simulation, problem.steps, kernel);
      }
      EXPECT_EQ(differing(compare(outputs_of(simulation), model)) > 0, stray >= 0)
          << name(kernel) << ", thread " << stray;
    }
  }
}

TEST_P(StencilModel, CountsTheSameSubnormalsInEachStep) {
  Experiment experiment;
  experiment.problem = small_problem(4);
  experiment.threads = 2;
  experiment.modes = {GetParam()};
  const ModelRun model = run_binary32_model(Simulation(experiment.problem), GetParam());
  const ExperimentResult findings = conduct(experiment, [&](Denormals, const Sample& sample) {
    EXPECT_EQ(sample.of_velocity, model.of_velocity.at(sample.step - 1));
    EXPECT_EQ(sample.of_stress, model.of_stress.at(sample.step - 1));
  });
  EXPECT_EQ(findings.runs[0].samples.size(), model.of_velocity.size());
  EXPECT_EQ(findings.runs[0].mean_share == 0, flushes_results(GetParam()));
}

TEST_P(StencilModel, RoundsAsTheHardwareDoesAroundTheLeastNormal) {
  Arithmetic unit(GetParam());
  const auto check = [&](float a, float b) {
    std::array<volatile float, 4> hardware{};
    {
      const ScopedMode mode(GetParam());
      const volatile float x = a;
      const volatile float y = b;
      hardware[0] = x + y;
      hardware[1] = x - y;
      hardware[2] = x * y;
      hardware[3] = x / y;
    }
    const std::array<Arithmetic::Operation, 4> operations{mpfr_add, mpfr_sub, mpfr_mul, mpfr_div};
    for (std::size_t i = 0; i < operations.size(); ++i) {
      Real result = unit.number();
      unit.apply(operations[i], result, unit.number(a), unit.number(b));
      EXPECT_TRUE(FPBits(mpfr_get_flt(result, MPFR_RNDN)).same_result(FPBits<float>(hardware[i])))
          << std::hexfloat << a << "+-*/"[i] << b;
    }
  };
  // Both products round to the least normal. The first is tiny only before rounding.
  check(0x1.000002p-126F, 0x1.fffffcp-1F);
  check(0x1p-126F, 0x1.fffffep-1F);
  check(0x1p127F, 2);
  std::mt19937 random(1);
  const auto near = [&](std::uint32_t bits) {
    const std::uint32_t offset = random() % (std::uint32_t{2} << random() % 25);
    const std::uint32_t magnitude = random() % 2 == 0 ? bits + offset : bits - offset % bits;
    return FPBits<float>::from_magnitude(magnitude, random() % 2 == 0).value();
  };
  const std::uint32_t least = FPBits<float>::min_normal().bits();
  for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
    const float a = near(least);
    check(a, near(i % 2 == 0 ? least : FPBits(1.0F).bits()));
  }
}

TEST(StencilTrueError, FlushingMattersOnlyToAWeakWave) {
  const auto error = [](double amplitude, Denormals mode) {
    Problem problem = small_problem(4);
    problem.amplitude = amplitude;
    return compare(run(problem, {.denormals = mode}), run_precise_model(Simulation(problem)))[0]
        .relative();
  };
  EXPECT_GT(error(1, Denormals::ieee), 1e-8);
  EXPECT_LT(error(1, Denormals::ieee), 1e-5);
  EXPECT_LT(error(1, Denormals::ftz_daz), 1e-5);
  EXPECT_LT(error(1e-36, Denormals::ieee), 1e-5);
  EXPECT_GT(error(1e-36, Denormals::ftz_daz), 1e-2);
}

TEST(StencilKernels, AgreeOnRandomProblemsTilesAndThreads) {
  std::mt19937 random(2);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 200; ++trial) {
    Problem problem = small_problem(2 * between(1, 6));
    problem.pml = between(0, 20);
    problem.free_surface = between(0, 1) == 1;
    const int least = std::max(2 * problem.pml + 1, problem.order);
    problem.nx = least + between(0, trial);
    problem.ny = least + between(0, trial);
    const auto node = [&] { return Node{between(0, problem.nx - 1), between(0, problem.ny - 1)}; };
    problem.source = node();
    problem.receivers = {node(), node(), problem.source};
    problem.amplitude = 1;

    std::array simulations{Simulation(problem), Simulation(problem)};
    for (const auto field : {&Simulation::v, &Simulation::sx, &Simulation::sy}) {
      for (int y = 0; y < problem.ny; ++y) {
        for (int x = 0; x < problem.nx; ++x) {
          const auto value = static_cast<float>(between(-999, 999));
          for (Simulation& simulation : simulations) (simulation.*field)[y][x] = value;
        }
      }
    }
    advance(simulations[0], problem.steps, {.kernel = Kernel::plain});
    while (simulations[1].step < problem.steps) {
      const Tiling tiling{between(0, 12), between(0, 100), between(0, 20)};
      advance(simulations[1], between(1, 24), {.threads = between(1, 9), .tiling = tiling});
    }
    ASSERT_EQ(differing(compare(outputs_of(simulations[1]), outputs_of(simulations[0]))), 0)
        << "trial " << trial;
  }
}

TEST(StencilKernels, IgnoreAndRestoreEveryThreadsMode) {
  const Problem problem = small_problem(4);
  const Outputs<float> expected = run(problem, {});
  {
    const Mode unusual{Rounding::up, Denormals::ftz_daz};
    const ScopedMode mode(unusual);
    const Outputs<float> outputs = run(problem, {});
    EXPECT_EQ(differing(compare(outputs, expected)), 0);
    EXPECT_EQ(current_mode(), unusual);
  }
  run(problem, {.threads = 3, .denormals = Denormals::ftz_daz});
#pragma omp parallel num_threads(3)
  EXPECT_EQ(current_mode(), Mode{});
}

TEST(StencilFindings, OneWrongBitIsUnsound) {
  const Outputs<float> zeros{{{0.0F}, {}, {}, {}}};
  ExperimentResult findings;
  findings.runs.resize(1);
  findings.runs[0].verification = {compare(zeros, zeros), {}};
  EXPECT_TRUE(findings.sound());
  findings.runs[0].verification = {compare({{{-0.0F}, {}, {}, {}}}, zeros), {}};
  EXPECT_FALSE(findings.sound());
}

TEST(StencilPicture, IsGreenExactlyWhereADerivativeIsSubnormal) {
  Problem problem = small_problem(2);
  Simulation simulation(problem);
  simulation.v[7][20] = 0x1p-140F;
  simulation.sy[3][5] = 0x1p-140F;
  simulation.v[12][40] = -1;
  const std::string file = picture(simulation, {});
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                            static_cast<int>(file.size()), &width, &height, nullptr, 3),
      stbi_image_free);
  ASSERT_EQ(std::pair(width, height), std::pair(problem.nx, problem.ny));
  const auto cells_in = [&](std::array<stbi_uc, 3> color) {
    std::vector<std::pair<int, int>> cells;
    for (int i = 0; i < width * height; ++i) {
      if (std::memcmp(pixels.get() + color.size() * i, color.data(), color.size()) == 0) {
        cells.emplace_back(i % width, i / width);
      }
    }
    return cells;
  };
  using Cells = std::vector<std::pair<int, int>>;
  EXPECT_EQ(cells_in({0, 170, 0}), (Cells{{5, 3}, {5, 4}, {20, 6}, {19, 7}, {20, 7}}));
  EXPECT_EQ(cells_in({0, 0, 255}), (Cells{{40, 12}}));
}

// The kernel's own clock event stands in for the hardware's, which virtual machines often lack.
TEST(StencilCounters, CountEveryThreadAndOnlyWhileStarted) {
  const TeamCounter counter({{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}}, 3);
  if (!counter.read().count) GTEST_SKIP() << counter.read().why_not;
  constexpr long busy_ns = 20'000'000;
  const auto work = [] {
#pragma omp parallel num_threads(3)
    {
      const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * 1'000'000'000 + time.tv_nsec;
      };
      for (const long end = now() + busy_ns; now() < end;) continue;
    }
  };
  work();
  EXPECT_EQ(counter.read().count, 0);
  counter.start();
  work();
  counter.stop();
  const Reading counted = counter.read();
  EXPECT_GT(counted.count, 2.5 * busy_ns);
  work();
  EXPECT_EQ(counter.read().count, counted.count);
}

TEST(StencilCounters, SayWhyTheyHaveNoCount) {
  for (const std::vector<Event>& events : {std::vector<Event>{}, {{PERF_TYPE_SOFTWARE, 9999}}}) {
    const Reading reading = TeamCounter(events, 1).read();
    EXPECT_EQ(reading.count, std::nullopt);
    EXPECT_NE(reading.why_not, "");
  }
}

}  // namespace
}  // namespace fpmath::stencil
