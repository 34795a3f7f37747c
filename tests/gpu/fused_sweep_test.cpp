// The fused kernel's threads, run one after another on the host, against plain MPFR.
#include <gtest/gtest.h>

#include <cmath>

#include "fpmath/gpu/audit/fused_sweeper.h"
#include "fpmath/gpu/subject/fused_subject.h"
#include "fpmath/gpu/subject/plain_c.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {
namespace {

/// A function with faults: one input in 8 is a step off, and one in 512 up to 200 steps.
template <typename T>
struct Noisy {
  T (*function)(T, T);

  T operator()(T x, T y, T /*z*/) const {
    Random random(fused::encoding_of(x));
    const std::uint64_t reach = random.up_to(511) == 0 ? 200 : random.up_to(7) == 0 ? 1 : 0;
    return fused::number_of<T>(fused::encoding_of(function(x, y)) + random.up_to(2 * reach) -
                               reach);
  }
};

template <typename T>
SlabResults run_on_host(Noisy<T> subject, std::span<const fused::Slab> slabs) {
  SlabResults results;
  for (unsigned i = 0; i < slabs.size(); ++i) {
    unsigned open = 0;
    const auto leave_open = [&](const fused::Call& call) {
      results.open.push_back({call, i});
      return ++open <= fused::most_open_in_slab;
    };
    fused::Summary& all = results.summaries.emplace_back();
    for (unsigned thread = 0; thread < fused::threads_in_block; ++thread) {
      fused::Summary own;
      fused::Thread<T, Noisy<T>, decltype(leave_open)>(slabs[i], subject, leave_open, own)
          .run(thread);
      all.merge(own);
      if (thread == 0) all.sampled = own.sampled;
    }
  }
  return results;
}

template <typename T>
CpuSubject subject_of(const Operation& operation, Noisy<T> noisy) {
  return {operation, SubjectInfo{"test"}, [=](const Batch& batch) {
            // The kernel has one rounding, whatever its results are judged by.
            const ScopedMode nearest(Mode{});
            const auto* x = static_cast<const T*>(batch.arguments[0]);
            const auto* y = static_cast<const T*>(batch.arguments[operation.arity() - 1]);
            for (std::size_t i = 0; i < batch.count; ++i)
              static_cast<T*>(batch.results[0])[i] = noisy(x[i], y[i], 0);
          }};
}

void expect_same(const Tally& fused, const Tally& plain) {
  EXPECT_EQ(fused.histogram, plain.histogram);
  EXPECT_EQ(fused.outcomes, plain.outcomes);
  EXPECT_EQ(fused.breaches, plain.breaches);
  EXPECT_EQ(fused.last_breach, plain.last_breach);
  EXPECT_EQ(fused.fingerprint, plain.fingerprint);
  const auto expect_near = [](double a, double b) {
    EXPECT_TRUE(a == b || std::abs(a - b) <= 1e-6 * std::abs(b) + 0x1p-1073) << a << " " << b;
  };
  expect_near(fused.worst.error, plain.worst.error);
  expect_near(fused.measures.absolute.error, plain.measures.absolute.error);
  expect_near(fused.measures.relative.error, plain.measures.relative.error);
  EXPECT_EQ(fused.measures.inputs, plain.measures.inputs);
  const auto inputs = static_cast<double>(plain.inputs());
  EXPECT_NEAR(static_cast<double>(fused.measures.error_sum - plain.measures.error_sum), 0,
              8 * inputs);
  EXPECT_NEAR(static_cast<double>(fused.measures.signed_sum - plain.measures.signed_sum), 0,
              8 * inputs);
}

/// Sweeps the inputs around `x`, and gives the share of them that the kernel judged.
template <typename T>
double expect_mpfrs_tallies(const std::string& name, T (*function)(T, T), T x,
                            const char* y = nullptr) {
  SCOPED_TRACE(name + " at " + std::to_string(x));
  constexpr std::uint64_t count = 6001;
  const Operation& operation = find_operation(name);
  const Noisy<T> noisy{function};
  const CpuSubject subject = subject_of(operation, noisy);
  std::vector<Range> ranges{parse_range(operation, "all")};
  if (y != nullptr) ranges.push_back(parse_range(operation, y, 1));
  const auto rows = static_cast<std::uint64_t>(size_of(std::span(ranges).subspan(1)));
  const Tile tile{fused::encoding_of(x) - count / 2, count, 0, rows};
  const double size = std::abs(function(x, y != nullptr ? std::stod(y) : 0));
  const double epsilon = std::numeric_limits<T>::epsilon();

  double judged = 0;
  double asked = 0;
  for (const Limit& limit :
       {Limit{.correctly_rounded = true}, Limit{.max_ulp = 1.3}, Limit{.max_abs = size * epsilon},
        Limit{.max_rel = epsilon}, Limit{.max_ulp = 150, .metric = Metric::steps}}) {
    const Trial trial{
        subject, {{Rounding::nearest}, {Rounding::up}, {Rounding::down}, {Rounding::zero}}, limit};
    const auto run = [&](std::span<const fused::Slab> slabs, Rounding) {
      SlabResults results = run_on_host(noisy, slabs);
      for (const fused::Summary& summary : results.summaries) {
        for (const unsigned in_bin : summary.histogram) judged += summary.is_flooded ? 0 : in_bin;
      }
      return [results] { return results; };
    };
    const std::vector<Tally> fused = sweep_fused(run, trial, ranges, tile, 1, 2 * count);
    const std::vector<Tally> plain = sweep_tile(trial, ranges, tile, true);
    for (std::size_t mode = 0; mode < plain.size(); ++mode)
      expect_same(fused.at(mode), plain[mode]);
    asked += static_cast<double>(tile.inputs() * plain.size());
  }
  return judged / asked;
}

double exp_of(double x, double /*y*/) { return std::exp(x); }
double log_of(double x, double /*y*/) { return std::log(x); }
double sin_of(double x, double /*y*/) { return std::sin(x); }

TEST(FusedSweep, GivesMpfrsTalliesForDoubles) {
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, 1.3), 0.99);
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, 700.1), 0.99);
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, -720.1), 0.99);
  EXPECT_GT(expect_mpfrs_tallies("log", log_of, 0.3), 0.99);
  EXPECT_GT(expect_mpfrs_tallies("sin", sin_of, -1000.3), 0.99);
}

TEST(FusedSweep, GivesMpfrsTalliesAtTheEndsOfBinades) {
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, std::log(8.0)), 0.9);
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, std::log(0x1p-1022)), 0.9);
  EXPECT_GT(expect_mpfrs_tallies("exp", exp_of, std::log(std::numeric_limits<double>::max())), 0.4);
  EXPECT_EQ(expect_mpfrs_tallies("exp", exp_of, 0x1.8p-70), 0);
}

TEST(FusedSweep, GivesMpfrsTalliesForPairsOfFloats) {
  const auto pow_of = [](float x, float y) { return std::pow(x, y); };
  EXPECT_GT(expect_mpfrs_tallies<float>("powf", pow_of, 1.7F, "2.4"), 0.99);
  EXPECT_GT(expect_mpfrs_tallies<float>("powf", pow_of, std::sqrt(2.0F), "-2"), 0.9);
  // Five values of y, which make three parts.
  EXPECT_GT(expect_mpfrs_tallies<float>("powf", pow_of, 1.7F, "0x1.3p1:0x1.300008p1"), 0.99);
}

TEST(FusedSweep, RefusesAKernelThatIsNotTheSubject) {
  const Operation& operation = find_operation("exp");
  const CpuSubject subject = subject_of(operation, Noisy<double>{exp_of});
  const auto run = [](std::span<const fused::Slab> slabs, Rounding) {
    const Noisy<double> other{[](double x, double) { return std::exp(x) * (1 + 0x1p-52); }};
    return [=] { return run_on_host(other, slabs); };
  };
  const std::vector ranges{parse_range(operation, "all")};
  const Tile tile{fused::encoding_of(1.3), 5000, 0, 1};
  EXPECT_THROW((void)sweep_fused(run, {subject, {Mode{}}, {}}, ranges, tile, 1, 5000), Error);
}

TEST(PlainC, OnlyFunctionsChangeTheirRounding) {
  const auto ptx = [](std::string_view mode) {
    return fmt::format(
        ".func (.param .b64 r) f(\n\tfma{0}.f64 a;\n\tcvt{0}i.f64.f64 a;\n\tadd.rz.f64 a;\n"
        "\tcvt.rni.f64.f64 a; // in every mode\n.visible .entry k(\n\tfma.rn.f64 a;\n",
        mode);
  };
  EXPECT_EQ(with_rounding(ptx(".rn"), Rounding::nearest), ptx(".rn"));
  EXPECT_EQ(with_rounding(ptx(".rn"), Rounding::up), ptx(".rp"));
  EXPECT_EQ(with_rounding(ptx(".rn"), Rounding::down), ptx(".rm"));
  EXPECT_EQ(with_rounding(".func f(\n\tmul.f32 a;\n", Rounding::zero),
            ".func f(\n\tmul.rz.f32 a;\n");
}

TEST(PlainC, CompilesWithTablesAndWideIntegers) {
  if (!is_built(GpuPlatform::cuda)) GTEST_SKIP() << "built without CUDA";
  KernelSource source{.operation = find_operation("exp"),
                      .symbol = "exp",
                      .path = "/mine.c",
                      .text = R"(#include <stdint.h>
static const double table[] = {1.5, 2.5};
double exp(double x) {
  union { double f; uint64_t u; } bits = {.f = x};
  return x * table[(unsigned __int128)bits.u * bits.u >> 64 & 1] + 0x1p-9;
})",
                      .is_plain_c = true};
  const std::string ptx = compile_fused("sm_90", source, Rounding::up);
  const std::size_t kernel = ptx.find(".entry");
  // The judge is all in the kernel, where it rounds to nearest.
  EXPECT_LT(ptx.find("mul.rp.f64"), kernel);
  EXPECT_LT(ptx.rfind(".rp."), kernel);
  EXPECT_EQ(ptx.substr(0, kernel).find("_ZN6fpmath5fused"), std::string::npos);
  EXPECT_LT(ptx.rfind(".func "), kernel);

  source.text = "double exp(double x) { return -(x * 0.375); }";
  EXPECT_NE(compile_fused("sm_90", source, Rounding::up).find("0d3FD8000000000000"),
            std::string::npos);

  source.text = "double exp(double x) { return fesetround(0); }";
  try {
    (void)compile_fused("sm_90", source, Rounding::up);
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("fesetround"), std::string::npos);
  }
}

}  // namespace
}  // namespace fpmath
