#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <cfenv>
#include <span>

#include "fpmath/math/exact_sum.h"
#include "fpmath/math/fixed128_sum.h"
#include "fpmath/math/fp/environment.h"
#include "fpmath/tests/math/sum_cases.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

constexpr std::array mpfr_roundings{MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};

/// `mpfr_sum` with bits enough to be exact. The mode decides only the sign of a zero.
template <Summable F>
Real reference_sum(const std::vector<F>& terms, mpfr_rnd_t rounding = MPFR_RNDN) {
  std::vector<Real> reals;
  std::vector<mpfr_ptr> pointers;
  reals.reserve(terms.size());
  pointers.reserve(terms.size());
  for (const F x : terms) pointers.push_back(reals.emplace_back(53, x).get());
  Real sum(2200);
  EXPECT_EQ(mpfr_sum(sum, pointers.data(), pointers.size(), rounding), 0);
  return sum;
}

template <Summable F>
void expect_mpfr_sum(const ExactSum& sum, const std::vector<F>& terms) {
  EXPECT_EQ(sum.count(), terms.size());
  const Real nearest = reference_sum(terms);
  const Real down = mpfr_zero_p(nearest.get()) ? reference_sum(terms, MPFR_RNDD) : nearest;
  for (std::size_t i = 0; i < all_roundings.size(); ++i) {
    const Real& exact = all_roundings[i] == Rounding::down ? down : nearest;
    if (mpfr_nan_p(exact.get())) {
      EXPECT_EQ(hex(sum.rounded<F>(all_roundings[i])), "nan");
      continue;
    }
    EXPECT_EQ(hex(sum.rounded<double>(all_roundings[i])),
              hex(mpfr_get_d(exact, mpfr_roundings[i])));
    EXPECT_EQ(hex(sum.rounded<float>(all_roundings[i])),
              hex(mpfr_get_flt(exact, mpfr_roundings[i])));
  }
  EXPECT_EQ(sum.exponent(), mpfr_regular_p(nearest.get())
                                ? std::optional<int>(mpfr_get_exp(nearest.get()) - 1)
                                : std::nullopt);
}

template <typename Sum, Summable F>
Sum add_all(Sum sum, const std::vector<F>& terms, int threads = 1) {
  sum.add(terms, threads);
  return sum;
}

template <typename Sum, Summable F>
Sum add_singly(Sum sum, const std::vector<F>& terms) {
  for (const F x : terms) sum.add(x);
  return sum;
}

/// Calls `check` once for each instruction set that this processor has.
void on_each_target(auto check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(hwy::TargetName(target));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

template <typename F>
class Sums : public testing::Test {};
using Formats = testing::Types<float, double>;
TYPED_TEST_SUITE(Sums, Formats);

TYPED_TEST(Sums, KnownCases) {
  for (const auto& known : known_sums<TypeParam>()) {
    SCOPED_TRACE(hex(known.sum));
    expect_mpfr_sum(add_singly(ExactSum(), known.terms), known.terms);
    for (const std::size_t gap : {1, 1500}) {
      const auto terms = padded(known.terms, gap);
      on_each_target([&] { EXPECT_EQ(hex(exact_sum(terms)), hex(known.sum)); });
      // Only a term that is far below the largest is beyond fixed128.
      if (known.terms.size() != 3 || !FPBits(known.terms.back()).is_subnormal()) {
        EXPECT_EQ(hex(fixed128_sum(known.terms)), hex(known.sum));
        EXPECT_EQ(hex(fixed128_sum(terms)), hex(known.sum));
      }
    }
  }
}

TYPED_TEST(Sums, ExactEqualsMpfrOnIllConditionedData) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const auto terms = ill_conditioned<TypeParam>(seed);
    const ExactSum sum = add_singly(ExactSum(), terms);
    expect_mpfr_sum(sum, terms);
    // No bit is lost if the negated terms bring the sum back to zero.
    auto negated = terms;
    for (auto& x : negated) x = -x;
    on_each_target([&] { EXPECT_EQ(add_all(sum, negated).exponent(), std::nullopt); });
    expect_mpfr_sum(add_all(ExactSum(), terms), terms);
  }
}

TYPED_TEST(Sums, FullBlocksAtTheEdgesOfEveryWindow) {
  using F = TypeParam;
  const F largest = 2 - std::numeric_limits<F>::epsilon();
  for (int width = 0; width < 240; ++width) {
    for (const int top : {FormatTraits<F>::emax, FormatTraits<F>::emax - 3, 100}) {
      std::vector<F> terms(5000, std::ldexp(width % 2 == 0 ? largest : -largest, top));
      for (std::size_t i = 0; i < terms.size(); i += 1000)
        terms[i] = std::ldexp(largest, top - width);
      ExactSum sum = add_all(ExactSum(), terms);
      for (const F x : terms) sum.add(-x);
      EXPECT_EQ(hex(sum.rounded<double>()), hex(0.0)) << width << ' ' << top;
    }
  }
}

TYPED_TEST(Sums, Fixed128KeepsItsBound) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const auto terms = ill_conditioned<TypeParam>(seed);
    int exponent = Fixed128Sum::min_exponent;
    for (const auto x : terms) exponent = std::max(exponent, std::ilogb(x));
    ASSERT_EQ(largest_exponent(terms), exponent);

    // The definition: every term is rounded to a multiple of the unit, and then nothing is lost.
    ExactSum defined;
    for (const double x : terms) {
      defined.add(std::ldexp(std::rint(std::ldexp(x, 62 - exponent)), exponent - 62));
    }
    const auto sum = add_singly(Fixed128Sum(exponent), terms).template rounded<double>();
    EXPECT_EQ(sum, defined.rounded<double>());
    on_each_target([&] {
      EXPECT_EQ(hex(add_all(Fixed128Sum(exponent), terms).template rounded<double>()), hex(sum));
    });
    for (const auto x : terms) defined.add(-x);
    EXPECT_LE(std::abs(defined.scaled(63 - exponent)), static_cast<double>(terms.size()));
  }
}

TYPED_TEST(Sums, BitsAreTheSameForAnyOrderAndThreads) {
  std::mt19937_64 random(1);
  for (const int width : {4, 60, FormatTraits<TypeParam>::emax - 20}) {
    const int one = FormatTraits<TypeParam>::emax;
    auto terms = terms_in_binades<TypeParam>(random, 70'001, one - width, one + width);
    const std::string exact = hex(exact_sum(terms));
    const std::string fixed = hex(fixed128_sum(terms));
    for (int threads = 1; threads <= 16; ++threads) {
      std::shuffle(terms.begin(), terms.end(), random);
      EXPECT_EQ(hex(exact_sum(terms, threads)), exact) << threads;
      EXPECT_EQ(hex(fixed128_sum(terms, threads)), fixed) << threads;
    }
  }
}

TYPED_TEST(Sums, IgnoreTheEnvironmentAndLeaveItAlone) {
  std::mt19937_64 random(2);
  const std::vector inputs{terms_in_binades<TypeParam>(random, 3000, 0, 0),
                           terms_in_binades<TypeParam>(random, 3000, 0, 40),
                           padded<TypeParam>({1, FPBits<TypeParam>::signaling_nan().value()}, 1500),
                           ill_conditioned<TypeParam>(4)};
  for (const auto& terms : inputs) {
    const auto sums = [&] {
      return std::pair(FPBits(exact_sum(terms)).bits(), FPBits(fixed128_sum(terms)).bits());
    };
    const auto expected = sums();
    for (const Rounding rounding : all_roundings) {
      const Mode mode{rounding, Denormals::ftz_daz};
      const ScopedMode scope(mode);
      std::feclearexcept(FE_ALL_EXCEPT);
      feenableexcept(FE_ALL_EXCEPT);
      const auto got = sums();
      fedisableexcept(FE_ALL_EXCEPT);
      EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
      EXPECT_EQ(current_mode(), mode);
      EXPECT_EQ(got, expected);
    }
  }
}

TEST(Sums, Fixed128WithTheWrongExponentIsNan) {
  EXPECT_TRUE(std::isnan(add_all(Fixed128Sum(0), padded<double>({2}, 1)).rounded<double>()));
  Fixed128Sum sum(0);
  sum.merge(Fixed128Sum(1));
  EXPECT_TRUE(std::isnan(sum.rounded<double>()));
}

TEST(Sums, CountsHave64Bits) {
  constexpr double x = 0x1.fffffffffffffp1023;
  ExactSum exact;
  Fixed128Sum fixed(1023);
  exact.add(-x);
  fixed.add(-x);
  for (int i = 0; i < 63; ++i) {
    exact.merge(exact);
    fixed.merge(fixed);
  }
  EXPECT_EQ(exact.count(), std::uint64_t{1} << 63);
  EXPECT_EQ(exact.scaled(-63), -x);
  EXPECT_EQ(fixed.count(), exact.count());
  EXPECT_EQ(fixed.rounded<double>(Rounding::zero), -x);
}

}  // namespace
}  // namespace fpmath
