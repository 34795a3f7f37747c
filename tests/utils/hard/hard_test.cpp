#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fpmath/gpu/hard/device_scan.h"
#include "fpmath/tests/gpu/require_gpu.h"
#include "fpmath/utils/hard/window.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {
namespace {

/// A random fraction below 2^-`zeros`, of either sign.
Fraction any_fraction(Random& random, int zeros) {
  Fraction x;
  for (int i = 0; i < Fraction::limb_count; ++i) {
    const int shift = zeros - 64 * (Fraction::limb_count - 1 - i);
    x.limbs[i] = shift >= 64 ? 0 : random.next() >> std::max(shift, 0);
  }
  return random.up_to(1) == 0 ? x : -x;
}

/// With a hit planted anywhere in the band. Some slopes are near simple fractions.
Scan any_scan(Random& random, int count_bits, int band_bits, std::uint64_t& planted) {
  const int bend = static_cast<int>(random.up_to(60));
  const int decay = 8 + static_cast<int>(random.up_to(44));
  WrappedPolynomial polynomial;
  polynomial.terms[1] = any_fraction(random, 0);
  if (random.up_to(3) == 0) {
    Fraction simple;
    simple.limbs.back() = ~std::uint64_t{0} / (1 + random.up_to(40));
    polynomial.terms[1] = any_fraction(random, 5 + static_cast<int>(random.up_to(count_bits)))
                              .plus(simple, random.up_to(40));
  }
  for (int k = 2; k <= WrappedPolynomial::degree; ++k)
    polynomial.terms[k] = any_fraction(random, bend + (k - 2) * decay);
  const std::uint64_t count = 1 + random.up_to(std::uint64_t{1} << count_bits);
  planted = random.up_to(7) == 0 ? count - 1 : random.up_to(count - 1);
  polynomial.terms[0] = any_fraction(random, band_bits).plus(-polynomial.at(planted), 1);
  return plan_scan(polynomial, count, std::ldexp(1, -band_bits));
}

std::vector<std::uint64_t> sorted(const Hits& hits) {
  std::vector<std::uint64_t> all = hits.value_or(std::vector<std::uint64_t>{~std::uint64_t{0}});
  std::ranges::sort(all);
  return all;
}

TEST(Scan, FindsWhatExactEvaluationFinds) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    std::uint64_t planted = 0;
    const Scan scan = any_scan(random, 17, 8 + static_cast<int>(random.up_to(14)), planted);
    std::vector<std::uint64_t> expected;
    for (std::uint64_t i = 0; i < scan.count; ++i) {
      if (scan.is_hit(i)) expected.push_back(i);
    }
    ASSERT_EQ(sorted(scan_on_cpu({&scan, 1})), expected) << trial;
  }
}

/// The planted hits that are lost when the runs' band is multiplied by `factor`.
int lost_hits(const Scanner& scanner, float factor) {
  Random random(2);
  int lost = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::uint64_t planted = 0;
    Scan scan = any_scan(random, 12 + trial % 24, 40 + trial % 20, planted);
    if (scan.nominal_seconds() > 3e-4) continue;
    scan.runs.band *= factor;
    const Hits hits = scanner({&scan, 1});
    if (hits && std::ranges::count(*hits, planted) != 1) ++lost;
  }
  return lost;
}

TEST(Scan, FindsPlantedHitsOnLongRuns) { EXPECT_EQ(lost_hits(scan_on_cpu, 1), 0); }
TEST(Scan, LosesHitsIfTheBandIsTooNarrow) { EXPECT_GT(lost_hits(scan_on_cpu, 0.7F), 0); }

/// Hits are so thick here that many lie at a run's end, or where an arc turns.
TEST(Scan, RunsFindWhatSingleInputsFind) {
  Random random(5);
  std::size_t found = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::uint64_t planted = 0;
    Scan scan = any_scan(random, 22, 16 + trial % 4, planted);
    if (scan.runs.longest == 0) continue;
    const std::vector<std::uint64_t> by_runs = sorted(scan_on_cpu({&scan, 1}));
    scan.runs.longest = 0;
    ASSERT_EQ(by_runs, sorted(scan_on_cpu({&scan, 1}))) << trial;
    found += by_runs.size();
  }
  EXPECT_GT(found, 2000U);
}

/// A lane that stayed with short runs would hold up all the others. The bend is that of exp(300),
/// and the slope passes a simple fraction in each tile.
TEST(TileWalk, KeepsToLongRunsNearSimpleSlopes) {
  using namespace scanning;
  const Runs runs{1 << 10, 0x1p-42F};
  constexpr int count = 512;
  Random random(7);
  int most = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const double value = static_cast<double>(random.next()) * 0x1p-64;
    const double slope = static_cast<double>(trial % 3) / (2 + trial % 40);
    const double high = std::round(slope * 0x1p20) * 0x1p-20;
    const Cubic tile{value, high, slope - high, 0x1.7123p-36, 0};
    int steps = 0;
    for (TileWalk walk = TileWalk::from(tile, -count / 2 * runs.longest, runs.longest);
         walk.start < count / 2 * runs.longest; ++steps) {
      walk.step(walk.crossings(tile, runs).exclude_run() || walk.length == 1, runs);
    }
    most = std::max(most, steps);
  }
  EXPECT_LT(most, 4 * count);
}

/// How often the test excludes a run that has a hit, if it is told `factor` times the arcs' errors.
/// The hit is at the edge of both errors. Half are near the first arc's vertex or the run's end.
int wrongly_excluded(float factor) {
  using namespace scanning;
  Random random(6);
  const auto any = [&](int most_halvings) {
    return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random.next())),
                      -63 - static_cast<int>(random.up_to(most_halvings)));
  };
  const auto through_an_integer = [&](double t, double slope, double bend) {
    Arc arc{0, static_cast<float>(slope), static_cast<float>(bend), 0};
    const double band = any(40) * 0x1p-8;
    arc.value = static_cast<float>(std::remainder(band - (arc.slope + arc.bend * t) * t, 1));
    arc.error = static_cast<float>(std::abs(band) * (1 + 0x1p-10)) + float_slack * arc.size();
    arc.error *= factor;
    return arc;
  };
  int excluded = 0;
  for (int trial = 0; trial < 2'000'000; ++trial) {
    const double t = trial % 4 == 0 ? std::copysign(1 - std::abs(any(40)), any(0)) : any(0);
    const double bend = trial % 7 == 0 ? 0 : 4 * any(trial % 3 * 30);
    const double slope = trial % 4 == 1 ? -2 * bend * t * (1 + any(30)) : 3 * any(trial % 5 * 10);
    const Arc first = through_an_integer(t, slope, bend);
    const double steepness = std::ldexp(1, trial % 11 * 3 - 6);
    const Crossings crossings =
        Crossings::of(first, through_an_integer(t, steepness * any(3), steepness * any(9)));
    excluded += crossings.exclude_run() ? 1 : 0;
  }
  return excluded;
}

TEST(ParabolaTest, ExcludesNoRunWithAHit) { EXPECT_EQ(wrongly_excluded(1), 0); }
TEST(ParabolaTest, NeedsTheArcsErrors) { EXPECT_GT(wrongly_excluded(0.7F), 0); }

using DeviceScan = GpuTest;
FPMATH_ON_EACH_GPU(DeviceScan);

TEST_P(DeviceScan, FindsWhatTheCpuFinds) {
  const Scanner scanner = device_scanner(GetParam(), true);
  EXPECT_EQ(lost_hits(scanner, 1), 0);
  Random random(3);
  std::vector<Scan> scans;
  for (int trial = 0; trial < 1000; ++trial) {
    std::uint64_t planted = 0;
    const int count_bits = 10 + trial % 30;
    const Scan scan = any_scan(random, count_bits, count_bits - trial % 7, planted);
    if (scan.nominal_seconds() > 0.01) continue;
    scans.push_back(scan);
    if (trial % 3 > 0 && scans.size() < Scan::most_at_once) continue;
    ASSERT_EQ(sorted(scanner(scans)), sorted(scan_on_cpu(scans))) << trial;
    scans.clear();
  }
}

/// From the digits that MPFR prints: the round bit, and the run after it.
Hardness by_digits(const Curve& curve, Ordinal x) {
  const FormatLayout& format = curve.result_format();
  for (int precision = format.precision + 40;; precision *= 8) {
    const Real value = exact_value(curve.operation(), curve.input(x), precision);
    if (mpfr_zero_p(value.get())) return {Hardness::Kind::exact};
    if (!mpfr_number_p(value) || mpfr_get_exp(value.get()) > format.emax + 1) return {};
    const long missing = std::max<long>(0, format.emin + 1 - mpfr_get_exp(value.get()));
    std::string digits(precision + 2, '\0');
    mpfr_exp_t exponent = 0;
    mpfr_get_str(digits.data(), &exponent, 2, precision, value, MPFR_RNDN);
    digits = std::string(std::min(missing, 5000L), '0') + (digits.c_str() + (digits[0] == '-'));
    const bool round_bit = digits[format.precision] == '1';
    const std::string rest = digits.substr(format.precision + 1);
    const auto boundary = round_bit != (rest[0] == '1') ? Boundary::midpoint : Boundary::number;
    if (rest.find('1') == std::string::npos) return {Hardness::Kind::exact, 0, boundary};
    const std::size_t run = rest.find_first_not_of(rest[0]);
    if (run < rest.size() - 1 || precision > Hardness::most_bits) {
      return {Hardness::Kind::inexact,
              static_cast<int>(std::min<std::size_t>(run, Hardness::most_bits)), boundary};
    }
  }
}

void expect_brute_force(const Curve& curve, const Stretch& window, int bits) {
  SCOPED_TRACE(
      fmt::format("{} bits from {}", bits, curve.operation().call(curve.input(window.first))));
  const HardFindings found = examine({curve, bits}, {window, window.first, 1e9});
  ASSERT_TRUE(found.inputs() == UInt128{window.width()} + 1);
  std::map<Ordinal, int> members;
  for (const Progression& family : found.families) {
    for (UInt128 i = 0; i < family.count; ++i) ++members[family.at(i)];
  }
  HardFindings expected;
  for (Ordinal x = window.first; x <= window.last; ++x) {
    const Hardness hardness = by_digits(curve, x);
    if (!members.contains(x)) {
      expected.add(x, hardness, bits);
    } else {
      ASSERT_EQ(members[x], 1);
      ASSERT_TRUE(hardness.kind == Hardness::Kind::exact || hardness.bits >= bits);
    }
  }
  EXPECT_EQ(found.cases.size(), expected.cases.size());
  EXPECT_TRUE(found.cases == expected.cases);
  EXPECT_TRUE(found.exact == expected.exact);
  EXPECT_TRUE(found.not_finite == expected.not_finite);
}

/// The strata near `x`.
void expect_brute_force_around(const Curve& curve, const std::vector<Stretch>& strata, Ordinal x,
                               int reach, int bits) {
  for (const Stretch& stratum : strata) {
    const Stretch window{std::max(stratum.first, x - reach), std::min(stratum.last, x + reach)};
    if (window.first <= window.last) expect_brute_force(curve, window, bits);
  }
}

TEST(HardCases, EqualBruteForceForEveryFunction) {
  const char* const scale = std::getenv("FPMATH_HARD_REACH");
  const int reach = scale != nullptr ? std::stoi(scale) : 100;
  Random random(4);
  for (const Operation& operation : all_operations()) {
    if (operation.format != FormatId::binary64 || !Curve::is_smooth(operation)) continue;
    const Function& function = *operation.function;
    const NumberLine line = Curve(operation).line();
    const auto other = line.encoding(line.round(2.7));
    const Curve curve(operation, {0, operation.arity() > 1 ? other : 0});
    const std::vector<Stretch> strata = curve.strata({line.finite()});
    std::vector<Ordinal> places;
    for (const double x : {0.0, 1.0, -1.0, 0.5, 2.0, 3.141592653589793, 0x1.3p-26, -0x1.7p-30,
                           0x1.1p-51, 19.0, 0x1.9p24}) {
      places.push_back(line.round(x));
    }
    // Where the results overflow or become subnormal.
    for (const Stretch& stratum : strata) {
      if (stratum.width() > 1 << 20 && ((stratum.last + 1) & 0xfffff) != 0)
        places.push_back(stratum.last);
    }
    for (const Ordinal x : places)
      expect_brute_force_around(curve, strata, x, reach, 3 + static_cast<int>(random.up_to(3)));
    const double share = static_cast<double>(random.next()) * 0x1p-64;
    const double inside = function.core.low + share * (function.core.high - function.core.low);
    expect_brute_force_around(curve, strata, line.round(inside), 12 * reach, 7);
  }
}

TEST(HardCases, EqualBruteForceWhereRunsAreTestedAndFamiliesBegin) {
  const auto check = [](const char* name, double x, double y, int reach, int bits,
                        FormatId format = FormatId::binary64) {
    const Operation operation(find_operation(name).function, format);
    const NumberLine line = Curve(operation).line();
    const Curve curve(operation, {0, y != 0 ? line.encoding(line.round(y)) : 0});
    const Ordinal middle = line.round(x);
    expect_brute_force_around(curve, curve.strata({{middle - reach, middle + reach}}), middle,
                              reach, bits);
  };
  check("exp", 1.2345, 0, 60000, 12);
  check("exp", 0.6931471805599453, 0, 30000, 12);
  check("exp", -740, 0, 5000, 4);
  check("exp", 0x1p-30, 0, 5000, 12);
  check("sqrt", 2.25, 0, 20000, 24);
  check("sqrt", 1, 0, 20000, 28);
  check("pow", 1.5, 2, 20000, 26);
  check("log", 1.7, 0, 30000, 12, FormatId::x87);
  check("y0", 1.7, 0, 1000, 7, FormatId::x87);
  check("exp", 1.7, 0, 30000, 12, FormatId::binary128);
  check("exp", 1.5, 0, 60000, 11, FormatId::binary32);
  check("sin", 0x1.4p-12, 0, 20000, 2, FormatId::binary32);
}

TEST(HardCases, HoldTheHardestKnownOfExp) {
  const Curve curve(find_operation("exp"));
  const Ordinal x = curve.line().round(0x1.193573b7c2752p+0);
  const Stretch window{x - 12'345'678'901, x + 98'765'432'101};
  const HardFindings found = examine({curve, 46}, {window, window.first, 1e9});
  ASSERT_EQ(found.cases.size(), 1U);
  EXPECT_TRUE(found.cases[0].x == x);
  EXPECT_EQ(found.cases[0].bits, 51);
}

TEST(HardCases, AreTheSameFromGatheredScans) {
  const Curve curve(find_operation("exp"));
  const Ordinal first = curve.line().round(700.0);
  const Window window{{first, first + (Ordinal{1} << 36)}, first, 1e9};
  const HardFindings expected = examine({curve, 31}, window);
  EXPECT_GT(expected.cases.size(), 20U);
  // With a flood, the job starts again.
  for (const bool floods : {false, true}) {
    std::size_t most = 0;
    const Scanner scanner = [&](std::span<const Scan> scans) {
      most = std::max(most, scans.size());
      return floods && scans.size() > 1 ? std::nullopt : scan_on_cpu(scans);
    };
    const HardFindings found = examine({curve, 31, scanner, false, 3}, window);
    EXPECT_TRUE(found.cases == expected.cases && found.covered == expected.covered);
    EXPECT_EQ(most, 3U);
  }
}

TEST(HardCases, AreFoundAmongHugeArguments) {
  for (const char* name : {"sin", "tan", "j0"}) {
    const Curve curve(find_operation(name));
    const Stretch binade{curve.line().round(0x1p500), curve.line().round(0x1p501) - 1};
    const HardFindings found = examine({curve, 16}, {binade, binade.first + 12345, 0.02, true});
    const double expected = std::ldexp(static_cast<double>(found.inputs()), -15);
    EXPECT_GT(expected, 8) << name;
    EXPECT_NEAR(static_cast<double>(found.cases.size()), expected, 4 * std::sqrt(expected)) << name;
  }
}

TEST(HardCases, KeepTheirMeaningWhenStored) {
  const HardFindings found{
      {{-5, 3}}, 7, {{-9, 40, Boundary::midpoint}}, {{11, 2000, 3}}, 2, {1, 4}, 6, 5, -8, 0.25};
  HardFindings read;
  from_words(to_words(found), read);
  EXPECT_TRUE(read == found);
  for (const Progression damaged : {Progression{1, 0}, {1, 2, 0}, {1, ~UInt128{0}}}) {
    EXPECT_THROW(from_words(to_words({.covered = {damaged}}), read), Error);
    EXPECT_THROW(from_words(to_words({.families = {damaged}}), read), Error);
  }
}

}  // namespace
}  // namespace fpmath
