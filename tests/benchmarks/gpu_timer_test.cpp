// The timers of the GPU benchmarks, built in and compiled at run time, and the rows' names.
#include <gtest/gtest.h>

#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "fpmath/benchmarks/gpu/runtime_timer.h"
#include "fpmath/benchmarks/gpu/suites.h"
#include "fpmath/benchmarks/gpu/timer_check.h"
#include "fpmath/benchmarks/gpu/timers.h"
#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/tests/gpu/require_gpu.h"

namespace fpmath {
namespace {

/// A chain whose result is dropped, so that the compiler removes it.
KernelSource removed_chain(int length) {
  KernelSource source = chain_source(length);
  source.symbol = "dropped";
  source.text += "\nextern \"C\" __device__ float dropped(float x) { fpmath_chain(x); return x; }";
  return source;
}

KernelSource vendors(GpuPlatform platform, std::string_view function) {
  const Operation operation = find_operation(function);
  return {operation,
          (platform == GpuPlatform::cuda ? cuda_builtin : hip_builtin)(operation, false)};
}

std::set<std::string> names_in(const std::vector<GpuSuite>& suites) {
  std::set<std::string> names;
  for (const GpuSuite& suite : suites) {
    for (const TimedFunction& function : suite.functions) {
      for (const TimedRange& range : suite.ranges) {
        EXPECT_TRUE(names.insert(function.name + range.name).second) << function.name << range.name;
      }
    }
  }
  return names;
}

TEST(GpuSuites, HaveUpstreamsNamesAndTheReleasedOnes) {
  const std::set<std::string> names = names_in(standard_suites(GpuPlatform::cuda, true));
  for (const char* name :
       {"NvAtan2", "NvAtan2Large", "NvExpUnderflow", "NvExpf16Finite", "NvLogMedMag",
        "NvLogfAroundOne", "NvLogf16Normal", "NvSinTwoPow30", "NvSinfVeryLarge", "ExpfCoreRange",
        "NvExpfTrueSubnormal", "Identity", "FmaChain64", "RuntimeNvExpfCoreRange"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
  const std::set<std::string> built_in = names_in(standard_suites(GpuPlatform::hip, false));
  EXPECT_TRUE(built_in.contains("AmdExpfOverflow"));
  EXPECT_FALSE(built_in.contains("AmdSin"));
}

TEST(GpuSuites, NameEachLibraryAndRangeApart) {
  const Operation expf = find_operation("expf");
  const std::vector<GpuContender> contenders{
      {"cuda", KernelSource{expf, "expf"}},
      {"cuda:fast", KernelSource{expf, "__expf"}},
      {"cuda:fpmath", std::nullopt},
      {"old/my_exp.cu", KernelSource{expf, "expf", "/old/my_exp.cu"}},
      {"new/my_exp.cu", KernelSource{expf, "expf", "/new/my_exp.cu"}}};
  EXPECT_EQ(names_in({suite_of(GpuPlatform::cuda, expf, contenders,
                               {Workload{"-1:1", {parse_range(expf, "-1:1")}, {}}}, false)}),
            (std::set<std::string>{"NvExpf[-1:1]", "NvFastExpf[-1:1]", "Expf[-1:1]",
                                   "MyExpExpf[-1:1]", "MyExp5Expf[-1:1]"}));
  const Operation sinh = find_operation("sinh");
  const GpuContender hip{"hip", vendors(GpuPlatform::hip, "sinh")};
  EXPECT_TRUE(
      names_in({suite_of(GpuPlatform::hip, sinh, {&hip, 1}, {}, true)}).contains("AmdFtzSinhCore"));
}

TEST(GpuSuites, DrawAnIntegerFromItsOwnRange) {
  const Operation ldexp = find_operation("ldexpf");
  const GpuContender cuda{"cuda", vendors(GpuPlatform::cuda, "ldexpf")};
  const GpuSuite suite = suite_of(GpuPlatform::cuda, ldexp, {&cuda, 1}, {}, false);
  const auto core = std::ranges::find(suite.ranges, "Core", &TimedRange::name);
  ASSERT_NE(core, suite.ranges.end());
  const Workload wanted{"", {parse_range(ldexp, "core", 0), parse_range(ldexp, "core", 1)}, {}};
  EXPECT_TRUE(core->pool.get() == draw_pool(ldexp, wanted));
}

TEST(GpuPool, HasAColumnOfWordsForEachArgument) {
  const Operation pow = find_operation("powf");
  const std::vector<std::byte> bytes =
      draw_pool(pow, Workload{"", {parse_range(pow, "1:2"), parse_range(pow, "-4:-3")}, {}});
  std::vector<float> words(2 * std::size_t{timers::pool_size});
  ASSERT_EQ(bytes.size(), words.size() * sizeof(float));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    ASSERT_NEAR(words[i], i < timers::pool_size ? 1.5 : -3.5, 0.5) << i;
  }
}

TEST(Stopwatch, OutlastsANarrowCounter) {
  constexpr unsigned period = 1 << 20;
  unsigned now = period - 7;
  timers::Stopwatch<20> watch{now, 0};
  for (int call = 0; call < 4096; ++call) watch.lap((now += 1000) % period);
  EXPECT_EQ(watch.total, 4'096'000);
}

TEST(TimerCheck, WantsAFreeCopyAndEachFmaTheSame) {
  EXPECT_EQ(timer_fault({2, 69, 132, 261}), std::nullopt);
  EXPECT_EQ(timer_fault({0, 0, 0, 0}),
            "the timer gave 0, 0, 0, 0 cycles for chains of 0, 16, 32, 64 FMAs");
  EXPECT_TRUE(timer_fault({30, 94, 158, 286})) << "the baseline misses something";
  EXPECT_TRUE(timer_fault({0, 69, 132, 140})) << "a part of the chain is outside the timed loop";
}

/// The most binary32 FMAs that lie between two reads of the clock.
int timed_fmas(const KernelSource& source) {
  // NVRTC gives PTX for a card that it does not know.
  const std::string ptx = compile_timers(GpuPlatform::cuda, "sm_990", source, false);
  int most = 0;
  std::size_t start = ptx.find("%clock64");
  for (std::size_t stop = 0; (stop = ptx.find("%clock64", start + 1)) != std::string::npos;
       start = stop) {
    int count = 0;
    for (std::size_t at = start; (at = ptx.find("fma.rn.f32", at + 1)) < stop;) ++count;
    most = std::max(most, count);
  }
  return most;
}

TEST(RuntimeTimer, HoldsTheCallBetweenTheReadsOfTheClock) {
  if (!is_built(GpuPlatform::cuda)) GTEST_SKIP() << "built without CUDA";
  EXPECT_EQ(timed_fmas(chain_source(16)), 16);
  EXPECT_EQ(timed_fmas(removed_chain(16)), 0);
}

using RuntimeTimers = testing::TestWithParam<GpuPlatform>;
FPMATH_ON_EACH_GPU(RuntimeTimers);

TEST_P(RuntimeTimers, CompileWithoutADevice) {
  if (!is_built(GetParam())) GTEST_SKIP() << "built without " << name(GetParam());
  const std::string architecture = GetParam() == GpuPlatform::cuda ? "sm_90" : "gfx1030";
  for (const char* function : {"logf16", "hypot"}) {
    const std::string image =
        compile_timers(GetParam(), architecture, vendors(GetParam(), function), false);
    for (const char* kernel : timer_kernel_names) {
      EXPECT_NE(image.find(kernel), std::string::npos) << function << ' ' << kernel;
    }
  }
}

using WaveTimer = GpuTest;
FPMATH_ON_EACH_GPU(WaveTimer);

TEST_P(WaveTimer, GivesTheIdentityNothingAndEachFmaTheSame) {
  const auto built_in = [&](std::size_t i) {
    return on_gpu<std::unique_ptr<GpuTimer>>(
        GetParam(), [&](auto p) { return builtin_timer<p()>(builtin_chains[i]); });
  };
  const auto compiled = [&](std::size_t i) {
    return runtime_timer(GetParam(), chain_source(chain_lengths[i]), false);
  };
  EXPECT_EQ(check_timer(GetParam(), built_in), std::nullopt);
  EXPECT_EQ(check_timer(GetParam(), compiled), std::nullopt);
}

TEST_P(WaveTimer, FailsItsCheckWhereTheCompilerRemovesTheCall) {
  const auto removed = [&](std::size_t i) {
    return runtime_timer(GetParam(), removed_chain(chain_lengths[i]), false);
  };
  EXPECT_NE(check_timer(GetParam(), removed), std::nullopt);
}

TEST_P(WaveTimer, AgreesWithTheBuiltInOneAtRunTime) {
  const KernelSource source = vendors(GetParam(), "expf");
  const std::vector<std::byte> inputs = draw_pool(source.operation, uniform_value(-10, 10));
  const auto cycles = [&](const std::unique_ptr<GpuTimer>& timer) {
    return timer->time_wave(inputs, gpu_info(GetParam()).wave_width, 128).mean();
  };
  EXPECT_NEAR(cycles(runtime_timer(GetParam(), source, false)),
              cycles(on_gpu<std::unique_ptr<GpuTimer>>(
                  GetParam(), [](auto p) { return builtin_timer<p()>(BuiltinCall::vendor_expf); })),
              5);
}

TEST_P(WaveTimer, PassesEachArgumentInItsPlace) {
  const KernelSource source{find_operation("atan2"), "minus", "/minus.cu",
                            "__device__ double minus(double x, double y) { return x - y; }"};
  const std::vector<std::byte> inputs = draw_pool(source.operation, uniform_value(-1, 1));
  const auto timer = runtime_timer(GetParam(), source, false);
  const std::vector<std::byte> results =
      timer->prepare_sweep(inputs, GpuLoad::array).first_results();
  const auto word = [](const std::vector<std::byte>& words, std::size_t i) {
    return decode(FormatId::binary64, Type(FormatId::binary64).load(words.data(), i));
  };
  for (std::size_t i = 0; i < timers::pool_size; ++i) {
    ASSERT_EQ(word(results, i), word(inputs, i) - word(inputs, timers::pool_size + i)) << i;
  }
}

}  // namespace
}  // namespace fpmath
