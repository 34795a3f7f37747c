#include <cfloat>
#include <cmath>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/audit/stored.h"
#include "fpmath/utils/inputs/number.h"

namespace fpmath {
namespace {

Encoding any_encoding(Random& random, Type type) {
  return random.wide_up_to(~Encoding{0} >> (128 - type.width()));
}

TEST(Formats, HaveTheirKnownLimits) {
  const auto limits = [](FormatId format) {
    const Type type(format);
    return type.text(1) + ' ' + type.text(layout_of(format).infinity() - 1);
  };
  EXPECT_EQ(limits(FormatId::binary16), "0x1p-24 0x1.ffcp+15");
  EXPECT_EQ(limits(FormatId::x87), "0x1p-16445 0x1.fffffffffffffffep+16383");
  EXPECT_EQ(limits(FormatId::binary128), "0x1p-16494 0x1.ffffffffffffffffffffffffffffp+16383");
  EXPECT_EQ(limits(FormatId::e4m3), "0x1p-9 0x1.cp+8");
  EXPECT_EQ(limits(FormatId::e5m2), "0x1p-16 0x1.cp+15");
  EXPECT_EQ(limits(FormatId::e4m3fnuz), "0x1p-10 0x1.ep+7");
  EXPECT_EQ(limits(FormatId::e5m2fnuz), "0x1p-17 0x1.cp+15");
  EXPECT_EQ(limits(FormatId::e2m1), "0x1p-1 0x1.8p+2");
  EXPECT_EQ(parse_number("464", FormatId::e4m3), parse_number("448", FormatId::e4m3));
  EXPECT_EQ(parse_number("465", FormatId::e4m3), 0x7f);
  EXPECT_EQ(parse_number("500", FormatId::e4m3, Rounding::zero), 0x7e);
}

TEST(Formats, AVisitorOfSomeRefusesTheOthers) {
  const auto width = []<Format F>(F) { return FormatTraits<F>::width; };
  const auto narrow = [&](FormatId id) { return visit_format_of_width<16, 32>(id, width); };
  EXPECT_EQ(narrow(FormatId::bfloat16), 16);
  EXPECT_THROW((void)narrow(FormatId::binary64), std::invalid_argument);
  EXPECT_THROW((void)narrow(FormatId::e4m3), std::invalid_argument);
}

TEST(Type, TextAndMemoryReadBack) {
  Random random(1);
  std::vector<Type> types(all_formats.begin(), all_formats.end());
  types.insert(types.end(), {Integer::int32, Integer::int64, Integer::uint64});
  for (const Type type : types) {
    for (int i = 0; i < 2000; ++i) {
      const Encoding x = any_encoding(random, type) >> (i % 4 == 0 ? random.up_to(40) : 0);
      std::array<UInt128, 2> memory{};
      type.store(x, memory.data(), 1);
      ASSERT_EQ(type.load(memory.data(), 1), x) << type.name();
      if ((type.class_of(x) & nans) != 0) continue;
      ASSERT_EQ(parse_number(type.text(x), type), x) << type.text(x);
      ASSERT_EQ(parse_number(type.decimal_text(x), type), x) << type.decimal_text(x);
    }
  }
}

TEST(Type, LongDoubleRoundsAsTheProcessorDoes) {
  const Type type(long_double_format);
  Random random(2);
  for (int i = 0; i < 20'000; ++i) {
    const std::array encodings{any_encoding(random, type), any_encoding(random, type)};
    std::array<long double, 2> x{};
    for (std::size_t k = 0; k < 2; ++k) type.store(encodings[k], x.data(), k);
    if (!std::isfinite(x[0]) || !std::isfinite(x[1])) continue;
    Real product(226);
    mpfr_mul(product, type.exact(encodings[0]), type.exact(encodings[1]), MPFR_RNDN);
    const NumberLine line(type);
    for (const Rounding rounding : all_roundings) {
      const volatile long double factor = x[0];
      volatile long double rounded = 0;
      {
        const ScopedMode mode(rounding);
        rounded = factor * x[1];
      }
      const long double expected = rounded;
      ASSERT_EQ(line.encoding(line.round(product, rounding)), type.load(&expected)) << x[0];
    }
    ASSERT_EQ(type.approximate(encodings[0]) < 1e300, x[0] < 1e300);
    ASSERT_EQ(type.approximate(encodings[0]) > 0, x[0] > 0);
  }
}

TEST(Stored, AWideTallyReadsBack) {
  Random random(3);
  const auto any_case = [&] {
    Case one;
    for (Encoding& x : one.input) x = any_encoding(random, FormatId::binary128);
    one.result = any_encoding(random, FormatId::binary128);
    return one;
  };
  Tally tally;
  for (int kind = 0; kind <= outcome_count; ++kind) {
    Tally back;
    from_words(to_words(tally), back);
    ASSERT_TRUE(back == tally) << kind;
    tally.add(any_case(), {static_cast<Outcome>(kind % outcome_count), Breach::yes, 1.0 * kind, 5});
  }
  const std::array<Input, 2> inputs{Input{1, 2}, Input{1, 2, 0, Encoding{1} << 64}};
  EXPECT_NE(hash_of_list({inputs.data(), 1}), hash_of_list({&inputs[1], 1}));
}

}  // namespace
}  // namespace fpmath
