#include "fpmath/utils/audit/profile.h"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {
namespace {

Profile profile_of(const std::string& text) {
  const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
  const std::string path = testing::TempDir() + "fpmath_profile_" + test + ".txt";
  std::ofstream(path) << text;
  return Profile(path);
}

Limit limit_of(const Profile& profile, std::string_view name) {
  const std::optional<Limit> limit = profile.limit(find_operation(name));
  EXPECT_TRUE(limit) << name;
  return limit.value_or(Limit{});
}

TEST(Profiles, ReadEverySeparator) {
  const Profile own = profile_of(
      "\xEF\xBB\xBFULP steps\r\nexpf, 1.5 # loose\r\nlogf = none\nsinf 2 outside -1:1\n* "
      "correct\n");
  EXPECT_EQ(limit_of(own, "expf").max_ulp, 1.5);
  EXPECT_EQ(limit_of(own, "expf").metric, Metric::steps);
  EXPECT_FALSE(limit_of(own, "expf").restricted);
  EXPECT_FALSE(limit_of(own, "logf").is_set());
  EXPECT_FALSE(limit_of(own, "sinf").at(0.5).is_set());
  EXPECT_EQ(limit_of(own, "sinf").at(NAN).max_ulp, 2);
  EXPECT_TRUE(limit_of(own, "cos").correctly_rounded);
}

TEST(Profiles, ShowANoBreakSpace) {
  try {
    (void)profile_of("expf\u00a01");
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(R"('expf\xc2\xa01')"), std::string::npos);
  }
}

TEST(Profiles, RefuseBadLines) {
  for (const char* bad :
       {"", "expf", "expff 1", "expf -1", "expf 1,5", "expf 1\nexpf 2", "expf 1 inside 2:1",
        "expf 1 inside 2", "expf 1 inside", "expf abs", "expf correct abs 1", "expf 2+3n",
        "expf 1 ratio inside 0:1", "expf edges", "ulp mine"}) {
    EXPECT_THROW(profile_of(bad), Error) << bad;
  }
}

TEST(Profiles, TellNoLineFromNone) {
  const Profile own = profile_of("expf 1 inside 0:1\nexpf none inside 1:2\n");
  const Operation expf = find_operation("expf");
  const auto state_over = [&](const char* range) {
    const std::optional<Limit> limit = own.limit(expf, std::array{parse_range(expf, range)});
    return !limit ? "no line" : limit->is_set() ? "set" : "none";
  };
  EXPECT_FALSE(own.limit(find_operation("logf")));
  EXPECT_STREQ(state_over("0.5:3"), "set");
  EXPECT_STREQ(state_over("1.5:2"), "none");
  EXPECT_STREQ(state_over("3:4"), "no line");
}

TEST(Profiles, TheCommonBoundIsAsStrictAsEachLine) {
  const Profile own =
      profile_of("expf 3 abs 1e-9 inside 0:1\nexpf 2 rel 1e-5\nlogf 1 inside 0:1\nlogf abs 1e-6\n");
  const Limit expf = limit_of(own, "expf");
  EXPECT_EQ(expf.max_ulp, 2);
  EXPECT_FALSE(expf.has_tolerance());
  EXPECT_EQ(expf.at(1).max_abs, 1e-9);
  EXPECT_EQ(expf.over(1.5, 2).max_rel, 1e-5);
  EXPECT_TRUE(expf.over(1, 2).restricted);
  const Limit logf = limit_of(own, "logf");
  EXPECT_EQ(logf.max_ulp, infinite_error);
  EXPECT_EQ(logf.max_abs, 0);
}

TEST(Profiles, TheNarrowestLineAppliesFirst) {
  const Profile own = profile_of("cexp 1\ncexp up 2\ncexp real up 3 + 2*abs(x)\n");
  const std::vector<Operation> parts = find_operation("cexp").outputs();
  const auto ulps = [&](int part, Rounding rounding) {
    return own.limit(parts[part], {}, {rounding}).value_or(Limit{}).at(-0.25).max_ulp;
  };
  EXPECT_EQ(ulps(0, Rounding::nearest), 1);
  EXPECT_EQ(ulps(1, Rounding::up), 2);
  EXPECT_EQ(ulps(0, Rounding::up), 3.5);
}

TEST(Profiles, MeasuredLinesReadBack) {
  Random random(1);
  for (const Operation& operation : all_operations()) {
    ProfileLine line{.function = operation.name(),
                     .output = std::string(operation.outputs().back().function->output),
                     .rounding = all_roundings.at(random.up_to(3)),
                     .denormals = all_denormals.at(random.up_to(3)),
                     .evidence = Evidence::searched,
                     .inputs{Input{}},
                     .known{{"rule", random.next(), static_cast<std::uint32_t>(random.next())}}};
    for (int k = 0; k < operation.arity(); ++k) {
      const NumberLine numbers(operation.argument_type(k));
      const Stretch finite = numbers.finite();
      line.inputs[0][k] = numbers.encoding(finite.at(random.wide_up_to(finite.width())));
    }
    const std::string text = measured_text(line);
    const ProfileLine again = parse_profile_line(profile_words(text));
    EXPECT_TRUE(again.output == line.output && again.mode() == line.mode() &&
                again.inputs == line.inputs && again.known == line.known)
        << text;
  }
}

TEST(Profiles, CudasBoundForYnFollowsItsOrder) {
  const Limit ynf = limit_of(Profile("cuda"), "ynf");
  EXPECT_EQ(ynf.at(3, 2.9).max_ulp, 10);
  EXPECT_EQ(ynf.at(4, 2.9).max_ulp, 12);
  EXPECT_EQ(ynf.at(3, 3).max_abs, 2.2e-6);
  EXPECT_FALSE(ynf.at(-3, 1).is_set());
}

TEST(Profiles, BuiltInOnesHaveALineForEachFunctionOfTheirLibrary) {
  using enum FormatId;
  const Profile cuda("cuda");
  const Profile opencl("opencl");
  for (const Operation& operation : all_operations()) {
    const unsigned devices = operation.function->devices;
    const bool is_usual = operation.format == binary32 || operation.format == binary64;
    const bool is_half = layout_of(operation.format).width == 16;
    if ((is_usual && (devices & in_cuda) != 0) || (is_half && (devices & in_cuda_half) != 0))
      (void)limit_of(cuda, operation.name());
    if ((is_usual || operation.format == binary16) && (devices & in_opencl) != 0)
      (void)limit_of(opencl, operation.name());
  }
  EXPECT_EQ(limit_of(opencl, "tanf").max_ulp, 5);
}

}  // namespace
}  // namespace fpmath
