#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <memory>
#include <random>

#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/turns.h"
#include "fpmath/utils/trace/numbers.h"
#include "fpmath/utils/trace/sampler.h"

namespace fpmath::trace {
namespace {

/// A thread on a model processor, whose clock is as noisy as that of a busy virtual machine.
class ModelThread {
 public:
  static constexpr double trap_ns = 3000;
  static constexpr double event_ns = 2;

  explicit ModelThread(std::uint64_t seed)
      : sampler_(std::make_unique<Sampler>(totals_, false, event_ns, seed)), random_(seed) {
    for (std::uint64_t i = 0; i < sites_.size(); ++i) sites_[i].key = i + 1;
  }

  void idle(double ns) {
    while (ns > 0) {
      const double part = std::min(ns, to_tick_);
      sampler_->pass(part);
      time_ += part;
      ns -= part;
      to_tick_ -= part;
      if (to_tick_ > 0) continue;
      to_tick_ = std::uniform_real_distribution(3.9e6, 4.1e6)(random_);
      sampler_->tick();
    }
  }

  /// `count` events at a site, each followed by `gap`.
  void events(int site, double count, double gap = 0) {
    while (count > 0) {
      const double passing =
          sampler_->wants_traps() ? 1 : std::min(count, std::ceil(to_tick_ / (event_ns + gap)));
      if (sampler_->wants_traps()) {
        const bool hiccup = random_() % 100 == 0;
        sampler_->pass(hiccup ? 20'000 : std::normal_distribution(0.0, 50.0)(random_));
        sampler_->take(sites_[site], trap_ns);
        cost_ += trap_ns;
      }
      idle(passing * (event_ns + gap));
      count -= passing;
    }
  }

  [[nodiscard]] double total(int site) const {
    return static_cast<double>(sites_[site].seen) + sites_[site].unseen;
  }
  [[nodiscard]] double overhead() const { return cost_ / time_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  SamplingTotals totals_{};
  std::array<Site, 2> sites_{};
  std::unique_ptr<Sampler> sampler_;
  std::mt19937_64 random_;
  double to_tick_ = 1e6;
  double time_ = 0;
  double cost_ = 0;
};

/// `round` must give site 0 a quarter of the events.
void expect_a_quarter(const std::function<void(ModelThread&)>& round) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    ModelThread thread(seed);
    while (thread.time() < 3e9) round(thread);
    EXPECT_NEAR(thread.total(0) / (thread.total(0) + thread.total(1)), 0.25, 0.1) << seed;
    EXPECT_LT(thread.overhead(), 0.04) << seed;
  }
}

TEST(TraceSampler, DoesNotFavourTheFirstLineAfterAPause) {
  for (const double cluster : {1, 100, 100'000}) {
    SCOPED_TRACE(cluster);
    expect_a_quarter([&](ModelThread& thread) {
      thread.idle(cluster > 1000 ? 400'000 : 20'000);
      thread.events(0, cluster);
      thread.events(1, 3 * cluster);
    });
  }
}

TEST(TraceSampler, DoesNotFavourASlowPhase) {
  for (const double gap : {3000, 30'000}) {
    SCOPED_TRACE(gap);
    expect_a_quarter([&](ModelThread& thread) {
      thread.events(0, 2.4e9 / gap, gap);
      thread.events(1, 7.2e9 / gap, gap / 10);
    });
  }
}

TEST(TraceSampler, CountsRareEventsExactly) {
  ModelThread thread(1);
  thread.events(0, 20'000, 500'000);
  thread.events(1, 3000);
  EXPECT_EQ(thread.total(0), 20'000);
  EXPECT_EQ(thread.total(1), 3000);
}

TEST(TraceNumbers, AreFoundAsProgramsPrintThem) {
  using Numbers = std::vector<double>;
  EXPECT_EQ(numbers_in("step 3: x2=-1.5e-3,\t0x1p-140;\r\n[.5 +2.]"),
            (Numbers{3, -1.5e-3, 0x1p-140, 0.5, 2}));
  EXPECT_EQ(numbers_in("1.5D-40 0.25-310 1.0-2.0 1.0-200.5"),
            (Numbers{1.5e-40, 0.25e-310, 1, -2, 1, -200.5}));
  EXPECT_EQ(numbers_in("info nano -inf Infinity binary32 4ms - ."),
            (Numbers{-HUGE_VAL, HUGE_VAL, 4}));
  EXPECT_TRUE(std::isnan(numbers_in("E = -NaN").at(0)));
}

TEST(TraceNumbers, ReadBackExactly) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const double x = std::bit_cast<double>(random() >> random() % 16);
    if (std::isnan(x)) continue;
    EXPECT_EQ(numbers_in(fmt::format("a={},b:({:.17E}) {}", x, x, hex(x))), std::vector(3, x));
  }
}

TEST(TraceNumbers, AreComparedOnlyIfSteadyAndAsMany) {
  Output reference;
  Output output;
  reference.add_run({1, 4, 7, NAN});
  output.add_run({1, 3, 8, NAN});
  output.add_run({1, 3, 9, NAN});
  const OutputDifference found = compare(output, reference);
  EXPECT_EQ(found.unsteady, 1);
  EXPECT_EQ(found.difference.differing, 1);
  EXPECT_EQ(found.difference.relative(), 0.25);
  Output shorter;
  shorter.add_run({1});
  EXPECT_EQ(compare(shorter, reference).difference.values, 0);
}

TEST(TraceNumbers, ThatVaryAreComparedIfTheModeDecidesTheirKind) {
  Output reference;
  Output output;
  reference.add_run({1.1, 1.1, 1.1, 0, 1.1, 0.01});
  reference.add_run({1.2, 1.2, 1.2, 0, 1.2, 0.02});
  output.add_run({NAN, INFINITY, 0, 1.1, 5.1, 0});
  output.add_run({NAN, INFINITY, 0, 1.2, 5.2, 0.01});
  const OutputDifference found = compare(output, reference);
  EXPECT_EQ(found.difference.differing, 4);
  EXPECT_EQ(found.unsteady, 2);
}

TEST(Turns, ClaimNoDifferenceThatNoiseExplains) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> noise(0, 1.5);
  for (const std::size_t turns : {5, 9, 15, 100}) {
    int claims = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::vector<double> times(2 * turns);
      for (double& time : times) time = noise(random);
      const std::span all(times);
      claims += ratio_of(all.first(turns), all.last(turns)).beyond_noise() ? 1 : 0;
    }
    EXPECT_LE(claims, 10) << turns;
  }
}

TEST(Turns, BoundARealDifferenceDespiteAnOutlier) {
  const std::vector<double> slow{50, 51, 52, 53, 54, 55, 56, 57, 58};
  const std::vector<double> fast{10, 10, 10, 10, 10, 10, 10, 10, 500};
  // With nine of each, U is at most 11 with a probability under 0.5%.
  const Ratio ratio = ratio_of(slow, fast);
  EXPECT_EQ(ratio_text(ratio), "5.40x (5.00 to 5.70)");
  EXPECT_FALSE(ratio_of(std::span(slow).first(4), std::span(fast).first(4)).beyond_noise());
  EXPECT_TRUE(ratio_of(std::span(slow).first(5), std::span(fast).first(5)).beyond_noise());
  EXPECT_DOUBLE_EQ(spread(slow), 4.0 / 54);
}

TEST(TraceOutput, NoticesTextThatChangesWithTheMode) {
  const auto differs = [](std::string_view before, std::string_view after) {
    OutputRuns reference;
    OutputRuns output;
    for (int clock = 0; clock < 2; ++clock) {
      reference.add_run(contents_of(fmt::format("{}ms\n{}", clock, before)));
      output.add_run(contents_of(fmt::format("{}ms\n{}", clock + 5, after)));
    }
    return compare(output, reference).text_differs;
  };
  EXPECT_TRUE(differs("100 steps: converged", "100 steps: DIVERGED"));
  EXPECT_TRUE(differs("converged", "not converged"));
  EXPECT_TRUE(differs("9007199254740993", "9007199254740992"));
  EXPECT_TRUE(differs("sum=af03", "sum=be12"));
  EXPECT_TRUE(differs("1e-40,2e-40 converged", "0,0 DIVERGED"));
  EXPECT_TRUE(differs("1e-40,converged", "0,DIVERGED"));
  EXPECT_FALSE(differs("(1e-40,-2e-40) ok", "(0,-0) ok"));
  EXPECT_FALSE(differs("x = 1e-40 ok", "x =     0 ok\r\n"));
}

TEST(TraceOutput, DoesNotBlameTheModeForALengthThatVariesWithinOne) {
  OutputRuns reference;
  OutputRuns output;
  for (const char* text : {"x = 1", "waiting x = 1"}) reference.add_run(contents_of(text));
  for (const char* text : {"waiting x = 0", "waiting x = 0"}) output.add_run(contents_of(text));
  const OutputDifference found = compare(output, reference);
  EXPECT_FALSE(found.text_differs);
  EXPECT_TRUE(found.text_varies);
  EXPECT_FALSE(found.count_varies);
  EXPECT_EQ(found.difference.differing, 1);
  output.add_run(contents_of("x = 0 0"));
  EXPECT_TRUE(compare(output, reference).count_varies);
}

}  // namespace
}  // namespace fpmath::trace
