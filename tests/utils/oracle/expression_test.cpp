#include <cmath>

#include "fpmath/math/fp/environment.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath {
namespace {

Operation formula(std::string_view text, FormatId format = FormatId::binary32) {
  return find_operation(formula_name(text, format, format));
}

/// The correctly rounded value, as text.
std::string rounded(std::string_view text, float x, Rounding rounding = Rounding::nearest) {
  const Operation operation = formula(text);
  return operation.result_text(
      correct_result(exact_reference<float>(operation, {FPBits(x).bits()}), rounding).bits());
}

std::string refusal_of(const std::string& text) {
  try {
    (void)formula(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Expression, ReadsAsCDoesWithExactNumbers) {
  EXPECT_EQ(rounded("-x^2 + 2**-1 * 3 - 8/4/2", 3), "-0x1.1p+3");
  EXPECT_EQ(rounded("2^3^2", 0), "0x1p+9");
  EXPECT_EQ(rounded("0.1*x", 10, Rounding::up), "0x1p+0");
  EXPECT_EQ(rounded("0.1f*x", 10, Rounding::up), "0x1.000002p+0");
  EXPECT_EQ(rounded("0x1.8p1 + 25e-1 + .5", 0), "0x1.8p+2");
  EXPECT_EQ(rounded("x > 1 && x <= 2 || !(x != 5) ? 7 : 9", 5), "0x1.cp+2");
  EXPECT_EQ(rounded("x * (x > 0) + floor(x / 3)", 7), "0x1.2p+3");
  EXPECT_EQ(rounded("max(x, 0)", -0.0F), "0x0p+0");
  EXPECT_EQ(rounded("x * 0", -2), "-0x0p+0");
  EXPECT_EQ(rounded("min(x, 0)", NAN), "nan");
  EXPECT_EQ(rounded("fmin(x, 2)", NAN), "0x1p+1");
  EXPECT_EQ(rounded("log(sin(x))", 4), "nan");
  EXPECT_EQ(rounded("x^0.5", 9, Rounding::up), "0x1.8p+1");
  EXPECT_EQ(formula(" 1 / EXP( x )").name(), "binary32:1/exp(x)");
}

TEST(Expression, NamesTheColumnOfAMistake) {
  EXPECT_EQ(refusal_of("x/(1+exp(-x)"), "column 13 of the expression, at the end: expected ')'");
  EXPECT_EQ(refusal_of("2 x"), "column 3 of the expression, at 'x': expected an operator");
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"1 + tanhh(x)", "did you mean 'tanh'?"},
           {"", "column 1"},
           {"1 2", "column 3"},
           {"exp(x, y)", "exp takes one argument"},
           {"exp(t)", "the arguments are x, y and z"},
           {"0 < x < 1", "column 7"},
           {"1e99999", "must be between"},
           {"1e-99999999999999999999", "must be between"},
           {std::string(101, '(') + "x" + std::string(101, ')'), "more than 100 deep"},
           {std::string(4097, '1'), "the limit is 4096"}}) {
    EXPECT_NE(refusal_of(text).find(words), std::string::npos) << refusal_of(text);
  }
}

TEST(Expression, AnyTextIsReadOrRefused) {
  constexpr std::array words{"x",    "1",    "0",     ".",   "e", "0x", "f",     "p",  "-",
                             "+",    "*",    "/",     "^",   "(", ")",  ",",     "?",  ":",
                             "exp(", "log(", "max(x", "inf", "<", " ",  "sqrt(", "x)", "2)"};
  Random random(5);
  int accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (int i = 0; i <= trial % 7; ++i) text += words.at(random.up_to(words.size() - 1));
    if (refusal_of(text) != "accepted") continue;
    ++accepted;
    (void)guiding_value(formula(text), {FPBits(0.75F).bits()}, 64);
  }
  EXPECT_GT(accepted, 500);
}

TEST(Expression, KeepsTheSideThroughSaturationAndCancellation) {
  for (const char* text : {"1/(1+exp(-x))", "exp(x)/(exp(x)+1)", "0.5+0.5*tanh(x/2)",
                           "(exp(x)-exp(-x))/(exp(x)+exp(-x))"}) {
    EXPECT_EQ(rounded(text, 1e38F, Rounding::down), "0x1.fffffep-1") << text;
  }
  for (const char* text : {"0.5*x*(1+erf(x/sqrt(2)))", "x*tanh(log(1+exp(x)))",
                           "0.5*x*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3)))"}) {
    EXPECT_EQ(rounded(text, 0x1p120F, Rounding::down), "0x1.fffffep+119") << text;
    EXPECT_EQ(rounded(text, -0x1p120F, Rounding::down), "-0x1p-149") << text;
  }
  EXPECT_EQ(rounded("log(1+exp(x))", 0x1p120F, Rounding::up), "0x1.000002p+120");
  EXPECT_EQ(rounded("(x-sin(x))/x^3*6", 0x1p-140F, Rounding::down), "0x1.fffffep-1");
}

TEST(Expression, TakesLimitsWhereTheFormulaIsIndeterminate) {
  EXPECT_EQ(rounded("sin(x)/x", 0, Rounding::down), "0x1p+0");
  EXPECT_EQ(rounded("(1-cos(x))/x^2", -0.0F), "0x1p-1");
  EXPECT_EQ(rounded("log(x)/(x-1)", 1), "0x1p+0");
  EXPECT_EQ(rounded("x/abs(x)", 0), "nan");
  EXPECT_EQ(rounded("silu", -INFINITY), "-0x0p+0");
  EXPECT_EQ(rounded("x/(1+abs(x))", INFINITY), "0x1p+0");
  EXPECT_TRUE(formula("silu").ruling({FPBits(-INFINITY).bits()}).nan_too);
  EXPECT_FALSE(formula("silu").ruling({FPBits(INFINITY).bits()}).nan_too);
  EXPECT_FALSE(formula("sigmoid").ruling({FPBits(-INFINITY).bits()}).nan_too);
}

TEST(Expression, TakesLimitsThroughPolesAndConditions) {
  for (const auto& [text, x, limit] :
       std::vector<std::tuple<const char*, float, float>>{{"j1(x)/x", 0, 0.5},
                                                          {"(1-j0(x))/x^2", 0, 0.25},
                                                          {"1/tanh(x)-1/x", 0, 0},
                                                          {"1/tanh(x)-1/x", -0.0F, -0.0F},
                                                          {"1/expm1(x)-1/x", 0, -0.5},
                                                          {"1/x-1/tan(x)", 0, 0},
                                                          {"3/sin(x)^2-3/x^2", 0, 1},
                                                          {"sin(x)*x^-1", 0, 1},
                                                          {"x*(1/x)", 0, 1},
                                                          {"x^40/x^40", 0, 1},
                                                          {"x*tgamma(x)", 0, 1},
                                                          {"(x-2)*tgamma(2-x)", 2, -1},
                                                          {"clamp(sin(x)/x,0,1)", 0, 1},
                                                          {"max(x/expm1(x),0.5)", 0, 1},
                                                          {"floor(sin(x)/x)", 0, 0},
                                                          {"(sin(x)/x)^2.2", 0, 1},
                                                          {"(x*0.1-0.1)/(x-1)*10", 1, 1},
                                                          {"(exp(x)-1-x-x^2/2-x^3/6)/x^4*24", 0, 1},
                                                          {"(sqrt(1+x)-1)/x", 0, 0.5},
                                                          {"1/log(x)-1/(x-1)", 1, 0.5},
                                                          {"max(x,0)*x/x", 0, 0}}) {
    const std::string expected = formula("x").result_text(FPBits(limit).bits());
    for (const Rounding rounding : all_roundings)
      EXPECT_EQ(rounded(text, x, rounding), expected) << text;
  }
  EXPECT_EQ(rounded("sinpi(x)/(x-1)", 1), "-0x1.921fb6p+1");
  EXPECT_EQ(rounded("(0.5-x)*tanpi(x)", 0.5), "0x1.45f306p-2");
  EXPECT_EQ(rounded("erfinv(sin(x)/x/2)", 0), rounded("erfinv(x)", 0.5));
}

TEST(Expression, GivesNanOnlyWhereItShowsThatThereIsNoLimit) {
  for (const char* text : {"x*log(x)", "x/x^2", "x/x^3", "sin(x)/abs(x)", "(x-x)/(x-x)",
                           "sqrt(x)/x", "x/x+sqrt(-1)", "log(sin(x)/x-1)", "floor(x)/floor(x)"}) {
    EXPECT_EQ(rounded(text, 0), "nan") << text;
  }
  for (const char* text : {"exp(-1/x^2)/x", "x*log(abs(x))", "(pi*cos(x)-pi)/x^2"})
    EXPECT_THROW((void)rounded(text, 0), Undecidable) << text;
}

/// Of every quotient and difference that is indeterminate at 0.
TEST(Expression, ALimitIsWhatTheValuesApproach) {
  constexpr std::array parts{"x",        "sin(x)",     "tanh(x)",      "expm1(x)",
                             "log1p(x)", "(1-cos(x))", "erf(x)",       "j1(x)",
                             "asinh(x)", "abs(x)",     "(x-atan(x))",  "(1/tgamma(x))",
                             "(0.1*x)",  "exp2m1(x)",  "(cbrt(1+x)-1)"};
  Random random(3);
  const auto part = [&] { return parts.at(random.up_to(parts.size() - 1)); };
  int limits = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::array chosen{part(), part(), part()};
    const std::string text = trial % 2 == 0
                                 ? fmt::format("{}/{}+{}", chosen[0], chosen[1], chosen[2])
                                 : fmt::format("1/{}-1/{}", chosen[0], chosen[1]);
    const Operation operation = formula(text);
    const auto at = [&](float x) {
      return mpfr_get_d(guiding_value(operation, {FPBits(x).bits()}, 64), MPFR_RNDN);
    };
    try {
      const double limit = mpfr_get_d(exact_value(operation, {0}, 64), MPFR_RNDN);
      const double right = at(0x1p-60F);
      if (std::abs(right) < 1e6 && std::abs(right - at(-0x1p-60F)) < 1e-9) {
        EXPECT_NEAR(limit, right, 1e-9) << text;
        ++limits;
      } else {
        EXPECT_TRUE(std::isnan(limit)) << text;
      }
    } catch (const Undecidable&) {
      continue;
    }
  }
  EXPECT_GT(limits, 50);
}

TEST(Expression, DecidesSpecialValuesBesideInexactOnes) {
  EXPECT_EQ(rounded("x^2.2", 0), "0x0p+0");
  EXPECT_EQ(rounded("x^(1/2.4)", -0.0F), "0x0p+0");
  EXPECT_EQ(rounded("x^-pi", -0.0F), "inf");
  EXPECT_EQ(rounded("x^2.2", -INFINITY), "inf");
  EXPECT_EQ(rounded("x^2.2", NAN), "nan");
  EXPECT_EQ(rounded("x^2.2", 32, Rounding::up), "0x1p+11");
  EXPECT_EQ(rounded("x^(-1/2.4)", 0x1p-12F, Rounding::down), "0x1p+5");
  EXPECT_EQ(rounded("x^2.2", 33), "0x1.11ee42p+11");
  EXPECT_EQ(rounded("hypot(x,0.1)", -INFINITY), "inf");
  EXPECT_EQ(rounded("atan2(x,0.1)", INFINITY), "0x1.921fb6p+0");
  EXPECT_EQ(rounded("fmod(x,pi)", INFINITY), "nan");
  EXPECT_EQ(rounded("y0(x/3)", -1), "nan");
  EXPECT_THROW((void)rounded("x^(log(8)/log(2))", -0.0F), Undecidable);
}

TEST(Expression, NeverGuesses) {
  EXPECT_THROW((void)rounded("log(x)/log(2)", 8), Undecidable);
  EXPECT_THROW((void)rounded("sin(pi*x)", 1), Undecidable);
}

/// An activation by plain MPFR, and whether it is above its asymptote for large x.
struct Activation {
  const char* name;
  void (*plain)(Real& y, const Real& x);
  bool ends_above;
};

constexpr std::array activations{Activation{"sigmoidf",
                                            [](Real& y, const Real& x) {
                                              mpfr_neg(y, x, MPFR_RNDN);
                                              mpfr_exp(y, y, MPFR_RNDN);
                                              mpfr_add_ui(y, y, 1, MPFR_RNDN);
                                              mpfr_ui_div(y, 1, y, MPFR_RNDN);
                                            },
                                            false},
                                 Activation{"geluf",
                                            [](Real& y, const Real& x) {
                                              mpfr_sqrt_ui(y, 2, MPFR_RNDN);
                                              mpfr_div(y, x, y, MPFR_RNDN);
                                              mpfr_erf(y, y, MPFR_RNDN);
                                              mpfr_add_ui(y, y, 1, MPFR_RNDN);
                                              mpfr_mul(y, y, x, MPFR_RNDN);
                                              mpfr_div_ui(y, y, 2, MPFR_RNDN);
                                            },
                                            false},
                                 Activation{"softplusf",
                                            [](Real& y, const Real& x) {
                                              mpfr_exp(y, x, MPFR_RNDN);
                                              mpfr_log1p(y, y, MPFR_RNDN);
                                            },
                                            true}};

/// Far out, where no precision would do, a value that rounds alike stands in.
Reference<float> plainly(const Activation& activation, float x) {
  Real y(640);
  const bool sigmoid = std::string_view(activation.name) == "sigmoidf";
  const bool gelu = std::string_view(activation.name) == "geluf";
  if (x > 24) {
    mpfr_set_d(y, sigmoid ? 1 : x, MPFR_RNDN);
    (activation.ends_above ? mpfr_nextabove : mpfr_nextbelow)(y);
  } else {
    activation.plain(y, Real(53, std::max(x, gelu ? -24.0F : -200.0F)));
  }
  return reference_of<float>(y);
}

TEST(Expression, ActivationsAgreeWithPlainMpfrInEveryBinade) {
  Random random(11);
  for (const Activation& activation : activations) {
    const Operation operation = find_operation(activation.name);
    std::uint64_t unproved = 0;
    for (std::uint32_t binade = 0; binade < 511; ++binade) {
      if (binade == 255) continue;
      const std::vector<Block> blocks = certify_binade(operation, binade);
      for (const Block& block : blocks) {
        if (block.kind == Block::Kind::mpfr) unproved += block.count;
      }
      const Block& block = blocks[random.up_to(blocks.size() - 1)];
      for (const std::uint32_t input :
           {block.last(),
            block.first + 1 + static_cast<std::uint32_t>(random.up_to(block.count - 2))}) {
        const Reference<float> expected =
            plainly(activation, FPBits<float>::from_bits(input).value());
        const Reference<float> exact = exact_reference<float>(operation, {input});
        const Reference<float> stand_in = reference_of<float>(block.stand_in(input));
        for (const Rounding rounding : all_roundings) {
          const std::uint32_t correct = correct_result(expected, rounding).bits();
          ASSERT_EQ(correct_result(exact, rounding).bits(), correct) << operation.call({input});
          if (block.kind == Block::Kind::mpfr || !block.decides(stand_in)) continue;
          ASSERT_EQ(correct_result(stand_in, rounding).bits(), correct) << operation.call({input});
        }
      }
    }
    EXPECT_LT(unproved, 1000U) << activation.name;
  }
}

TEST(Expression, GivesTheCountsOfTheTableEntries) {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"expf", "1/exp(-x)"},
      {"exp2f", "2^x"},
      {"expm1f", "exp(x)-1"},
      {"log1pf", "x==0 ? x : log(1+x)"},
      {"sinhf", "(exp(x)-exp(-x))/2"},
      {"coshf", "(exp(x)+exp(-x))/2"},
      {"tanhf", "(exp(2*x)-1)/(exp(2*x)+1)"},
      {"atanhf", "log((1+x)/(1-x))/2"},
      {"erfcf", "1-erf(x)"},
      {"rsqrtf", "1/sqrt(x)"},
      {"sinf", "sin(x)"}};
  for (const auto& [name, text] : spellings) {
    const Operation entry = find_operation(name);
    std::vector<Piece> pieces = seeded_pieces(entry, 64, 64);
    std::erase_if(pieces, [](Piece piece) { return (piece.first >> 23 & 255) == 255; });
    const auto noisy = noisy_float_subject(entry);
    const auto tallies = [&](const Operation& operation) {
      const CpuSubject subject(operation, {"test"},
                               [&](const Batch& batch) { noisy->call(batch, current_mode()); });
      const EnclosureTable table(operation, binades_of(entry.format, pieces), 1);
      const Trial trial{subject, {{Rounding::nearest}, {Rounding::up}}, {.max_ulp = 1}};
      return host_sweeper(trial, &table)->sweep(pieces);
    };
    const std::vector<Tally> expected = tallies(entry);
    const std::vector<Tally> found = tallies(formula(text));
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (expected[i].unranked > 0) continue;
      expect_same_verdicts(found[i], expected[i], formula(text).call({pieces[i / 2].first}));
    }
  }
}

TEST(Expression, BlocksAgreeWithSingleValues) {
  const std::array limits{Limit{.max_abs = 1e-6}, Limit{.max_ulp = 0.5},
                          Limit{.max_ulp = 2, .max_abs = 1e-30, .max_rel = 1e-6}};
  std::size_t turn = 0;
  for (const char* text : {"mish", "max(x,0)", "x/6+1", "gelu_tanh", "x*x", "erfinv", "silu",
                           "x>0 ? x : x/100", "(exp(x)-1)/x", "reciprocal"}) {
    const Operation operation = formula(text);
    expect_oracles_agree(operation, seeded_pieces(operation, 64, 48), limits.at(turn++ % 3));
  }
}

TEST(Expression, ConvertsAsTheEightBitFormatsAreDefined) {
  const auto converted = [](std::string_view text, FormatId format, float x) {
    const Operation operation = find_operation(formula_name(text, FormatId::binary32, format));
    return static_cast<int>(judge_for(operation)->correct({FPBits(x).bits()}, Rounding::nearest));
  };
  EXPECT_EQ(converted("x", FormatId::e4m3, 464), 0x7e);
  EXPECT_EQ(converted("x", FormatId::e4m3, 465), 0x7f);
  EXPECT_EQ(converted("saturate(x)", FormatId::e4m3, -INFINITY), 0xfe);
  EXPECT_EQ(converted("x", FormatId::e4m3, 0x1p-10F), 0);
  EXPECT_EQ(converted("x", FormatId::e5m2, 61440), 0x7c);
  EXPECT_EQ(converted("saturate(x)", FormatId::e5m2, 61440), 0x7b);
}

}  // namespace
}  // namespace fpmath
