#include <cmath>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/enclose.h"
#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/oracle/types/ball.h"

namespace fpmath {
namespace {

/// The distance between two references, in ULPs of the first.
template <Format F>
double ulps_between(const Reference<F>& a, const Reference<F>& b) {
  const int shift = b.exponent - a.exponent;
  const long double whole = (a.halves - std::ldexp(static_cast<long double>(b.halves), shift)) / 2;
  return std::abs(static_cast<double>(whole + (a.offset - std::ldexp(b.offset, shift))));
}

TEST(Reference, RoundsAsTheProcessorDoes) {
  Random random(1);
  for (int i = 0; i < 100'000; ++i) {
    // Few significant bits make ties and exact cases common.
    const auto significand = static_cast<double>(random.next() >> (38 - i % 27));
    const volatile double x = std::ldexp(i % 2 == 0 ? significand : -significand,
                                         static_cast<int>(random.up_to(320)) - 205);
    for (const Rounding rounding : all_roundings) {
      volatile float expected = 0;
      {
        const ScopedMode mode(rounding);
        expected = static_cast<float>(x);
      }
      const std::uint32_t bits = FPBits<float>(expected).bits();
      ASSERT_EQ(correct_result(reference_of<float>(x), rounding).bits(), bits) << x;
      ASSERT_EQ(correct_result(reference_of<float>(Real(53, x)), rounding).bits(), bits) << x;
    }
  }
}

TEST(Reference, MeasuresInUlpsOfTheExactValue) {
  const auto error = [](float result, double exact) {
    return ulp_distance(FPBits(result), reference_of<float>(exact));
  };
  EXPECT_EQ(error(1 + 0x1p-23F, 1 + 0x1p-25), 0.75);
  EXPECT_EQ(error(1 - 0x1p-24F, 1), 0.5);
  EXPECT_EQ(error(1, 1 - 0x1p-25), 0.5);
  EXPECT_EQ(error(0, 0x3p-150), 1.5);
  EXPECT_EQ(error(-0x1p-149F, 0x1p-149), 2);
  EXPECT_EQ(error(INFINITY, 0x1.fffffep127), 1);
  EXPECT_EQ(error(NAN, 1), infinite_error);
  EXPECT_EQ(error(1, NAN), infinite_error);
  EXPECT_EQ(error(0x1.fffffep127F, INFINITY), infinite_error);
}

TEST(Exact, DecidesALimitThatADoubleCannot) {
  // exp(2^-100) is 1 + 2^-100 + 2^-201 + ..., so 1 is just over 2^-77 ULP away.
  const Operation expf = find_operation("expf");
  const Input x{FPBits(0x1p-100F).bits()};
  EXPECT_TRUE(exceeds_exactly(expf, x, FPBits(1.0F).bits(), 0x1p-77));
  EXPECT_FALSE(exceeds_exactly(expf, x, FPBits(1.0F).bits(), 0x1.0000000000001p-77));
}

TEST(Exact, FollowsCWhereMpfrDiffers) {
  const auto at_minus_zero =
      exact_reference<float>(find_operation("rsqrtf"), {FPBits(-0.0F).bits()});
  EXPECT_EQ(correct_result(at_minus_zero, Rounding::nearest).value(), -INFINITY);
}

class EachFunction : public testing::TestWithParam<std::string> {};

TEST_P(EachFunction, EnclosuresHoldTheExactValue) {
  const Operation operation = find_operation(GetParam());
  Random random(7);
  std::size_t checked = 0;
  for (const Piece& piece : seeded_pieces(operation, 32, 1)) {
    const std::vector<Block> blocks = certify_binade(operation, piece.first >> 23);
    ASSERT_EQ(blocks.back().last() - blocks.front().first, (1U << 23) - 1);
    for (int trial = 0; trial < 24; ++trial) {
      const Block& block = blocks[random.up_to(blocks.size() - 1)];
      if (block.kind == Block::Kind::mpfr) continue;
      const std::uint32_t input = trial % 3 == 0   ? block.first
                                  : trial % 3 == 1 ? block.last()
                                                   : block.first + random.up_to(block.count - 1);
      std::array<double, simd_group> with_simd{block.stand_in(input)};
      if (!block.is_constant()) compute_stand_ins(block, input, 1, with_simd.data());
      const Reference<float> exact = exact_reference<float>(operation, {input}, 512);
      for (const double value : {block.stand_in(input), with_simd[0]}) {
        const Reference<float> stand_in = reference_of<float>(value);
        if (!block.decides(stand_in)) continue;
        ++checked;
        for (const Rounding rounding : all_roundings) {
          ASSERT_TRUE(
              correct_result(stand_in, rounding).same_result(correct_result(exact, rounding)))
              << operation.call({input});
        }
        if (exact.kind != Reference<float>::Kind::finite || exact.exponent > 128) continue;
        const double bound = block.margin > 0x1p-100 ? block.margin : stand_in_tolerance;
        ASSERT_LE(ulps_between(stand_in, exact), bound) << operation.call({input});
      }
    }
  }
  EXPECT_GT(checked, 300U);
}

INSTANTIATE_TEST_SUITE_P(Oracle, EachFunction, testing::ValuesIn(unary_names(FormatId::binary32)),
                         [](const auto& test) { return test.param; });

TEST(Oscillator, HasTheTangentsSeries) {
  Ball pi;
  arb_const_pi(pi.get(), Ball::precision);
  for (std::size_t j = 0; j < far_poles.size(); ++j) {
    Ball zeta;
    arb_hurwitz_zeta(zeta.get(), Ball(2 * static_cast<double>(j) + 2).get(), Ball(2.5).get(), 128);
    EXPECT_EQ((zeta * 2 / pi).nearest(), far_poles[j]) << j;
  }
}

TEST(Oscillator, KeepsATangentWithinItsRoundingErrors) {
  Random random(5);
  for (int i = 0; i < 4000; ++i) {
    // Half of the angles lie near the pole.
    const double gap = static_cast<double>(1 + random.up_to(1U << 30)) * 0x1p-32;
    const double to_pole = i % 2 == 0 ? 2 * gap : std::ldexp(gap, -(i % 20));
    Ball exact;
    arb_tan_pi(exact.get(), Ball(0.5 - to_pole).get(), 128);
    const Ball error = scalar_oscillator::tangent_of_half_turns(0.5 - to_pole, to_pole) / exact - 1;
    ASSERT_LE(error.upper(), (4 + 14) * 0x1p-53) << to_pole;
  }
}

TEST(LocalModel, HoldsTheExactValue) {
  const NumberLine line(FormatId::binary64);
  Random random(3);
  const auto pick = [&](int trial) {
    const double size = std::ldexp(1 + static_cast<double>(random.next()) * 0x1p-64,
                                   static_cast<int>(random.up_to(13)) - 8);
    return line.round(trial % 4 == 0 ? -size : size);
  };
  for (const Function& function : all_functions()) {
    const Operation operation{&function, FormatId::binary64};
    if (!function.series || !operation.signature.is_plain()) continue;
    int checked = 0;
    for (int trial = 0; trial < 24; ++trial) {
      const Ordinal centre = pick(trial);
      const Encoding y = operation.arity() == 2 ? line.encoding(pick(trial / 2)) : 0;
      const auto model = LocalModel::around(operation, {line.encoding(centre), y}, 60);
      if (!model) continue;
      for (const std::int64_t steps : {-model->reach(), model->reach(), model->reach() / 3}) {
        const Input input{line.encoding(centre + steps), y};
        const Reference<double> reference = model->polynomial().reference<double>(input[0]);
        if (!model->polynomial().decides(reference)) continue;
        const Reference<double> exact = exact_reference<double>(operation, input);
        ASSERT_EQ(reference.negative, exact.negative) << operation.call(input);
        ASSERT_EQ(reference.exponent, exact.exponent) << operation.call(input);
        ASSERT_EQ(reference.whole_halves(), exact.whole_halves()) << operation.call(input);
        ASSERT_LE(ulps_between(reference, exact), LocalModel::tolerance) << operation.call(input);
        ++checked;
      }
    }
    EXPECT_GT(checked, 5) << function.name;
  }
}

}  // namespace
}  // namespace fpmath
