#include "fpmath/utils/conform/policy.h"

#include <gtest/gtest.h>

#include <sstream>

#include "fpmath/utils/inputs/number.h"

namespace fpmath {
namespace {

constexpr int invalid = FE_INVALID;
constexpr int pole = FE_DIVBYZERO;
constexpr int overflow = FE_OVERFLOW | FE_INEXACT;
constexpr int underflow = FE_UNDERFLOW | FE_INEXACT;
constexpr int inexact = FE_INEXACT;

/// `call` is such as "powf 2 3 = 8". The rules that C leaves open come in brackets.
std::string rules_of(const std::string& call, int flags = 0, int error_number = 0,
                     Rounding rounding = Rounding::nearest) {
  std::istringstream words(call);
  std::string word;
  words >> word;
  const Operation operation = find_operation(word);
  const auto read = [&](const std::vector<Type>& types, auto& numbers) {
    for (std::size_t k = 0; k < types.size(); ++k) {
      words >> word;
      const auto number = parse_number(word, types[k]);
      EXPECT_TRUE(number) << call;
      numbers[k] = number.value_or(0);
    }
    words >> word;
  };
  Input input{};
  Observation seen{.on_cpu = true, .flags = flags, .error_number = error_number};
  read(operation.signature.arguments(), input);
  read(operation.signature.results(), seen.output);
  std::string rules;
  for (const Departure& one : Policy(operation, false).departures(input, rounding, seen)) {
    if (one.topic == Departure::Topic::open_inexact) continue;
    rules += (rules.empty() ? "" : " ") + (one.required ? one.rule : '[' + one.rule + ']');
  }
  return rules;
}

TEST(Policy, RequiresTheListedValuesAlone) {
  EXPECT_EQ(rules_of("cosf 0 = 0x1.fffffep-1"), "special-value");
  EXPECT_EQ(rules_of("logf 1 = -0", 0, 0, Rounding::down), "special-value");
  EXPECT_EQ(rules_of("atanpif inf = 0x1.fffffep-2"), "special-value");
  EXPECT_EQ(rules_of("powf 1 3 = 0x1.fffffep-1"), "special-value");
  EXPECT_EQ(rules_of("powf nan 0 = nan"), "special-value");
  EXPECT_EQ(rules_of("hypotf -3 0 = 0x1.800002p1"), "special-value");
  EXPECT_EQ(rules_of("pownf -0 3 = 0"), "special-value");
  EXPECT_EQ(rules_of("compoundnf 0 0 = 0x1.fffffep-1"), "special-value");
  EXPECT_EQ(rules_of("atan2f 1 0 = 1.5"), "special-value");
  EXPECT_EQ(rules_of("atan2f 1 0 = 1.5", 0, 0, Rounding::up), "[special-value]");
  for (const char* call :
       {"acospif 0 = 0x1.fffffep-2", "acospif -1 = 0x1.fffffep-1", "erfcf 0 = 0x1.fffffep-1",
        "acosf 0 = 1.5707", "compoundnf 0 3 = 0x1.fffffep-1", "powf -1 2 = 0x1.fffffep-1",
        "atan2f 1 0 = 0x1.921fb4p0", "j1f inf = -0", "j1f inf = 0", "fmaxf 0 -0 = -0"}) {
    EXPECT_EQ(rules_of(call), "") << call;
  }
  EXPECT_EQ(rules_of("j0f 0 = 0x1.fffffep-1"), "[special-value]");
  EXPECT_EQ(rules_of("j0f 0 = 2"), "wrong-value");
}

TEST(Policy, FailsAWrongKindOfResult) {
  EXPECT_EQ(rules_of("sinhf 89 = inf", overflow), "wrong-kind");
  EXPECT_EQ(rules_of("sinf 2 = nan"), "wrong-kind");
  EXPECT_EQ(rules_of("atanf inf = nan", 0, 0, Rounding::up), "wrong-kind");
  EXPECT_EQ(rules_of("expf -80 = 0", underflow), "wrong-kind");
  EXPECT_EQ(rules_of("expf -200 = 1"), "wrong-kind");
  EXPECT_EQ(rules_of("powf -2 3 = 8"), "wrong-kind");
  EXPECT_EQ(rules_of("powf -2 201 = inf", overflow, ERANGE), "wrong-kind");
  EXPECT_EQ(rules_of("hypotf 1e30 1e30 = inf", overflow, ERANGE), "wrong-kind");
  EXPECT_EQ(rules_of("powf 0x1.fffffep127 1 = inf", overflow), "wrong-kind");
  EXPECT_EQ(rules_of("powf 0x1.fffffep127 1 = inf", overflow, 0, Rounding::up), "[early-overflow]");
  EXPECT_EQ(rules_of("powf 2 200 = 0x1.fffffep127", overflow, ERANGE), "overflow-value");
  EXPECT_EQ(rules_of("powf 2 200 = inf", overflow, ERANGE, Rounding::zero), "[directed-overflow]");
  EXPECT_EQ(rules_of("powf 2 200 = 5", overflow, ERANGE, Rounding::zero), "wrong-kind");
  EXPECT_EQ(rules_of("powf -2 -201 = 0", underflow), "[zero-sign]");
  EXPECT_EQ(rules_of("powf 2 3 = 9"), "[wild-result]");
  EXPECT_EQ(rules_of("expf -90 = 0", underflow), "[wild-result]");
}

TEST(Policy, WantsEachFlagAndErrnoJustWhereItIsDue) {
  EXPECT_EQ(rules_of("powf -1 0.5 = nan", invalid, EDOM), "");
  EXPECT_EQ(rules_of("powf -1 0.5 = nan"), "missing-invalid missing-errno");
  EXPECT_EQ(rules_of("powf -1 0.5 = nan", invalid, ERANGE), "wrong-errno");
  EXPECT_EQ(rules_of("powf 0 -1 = inf", 0, ERANGE), "missing-divbyzero");
  EXPECT_EQ(rules_of("powf 0 -1 = inf", pole | overflow, ERANGE), "spurious-overflow");
  EXPECT_EQ(rules_of("powf 0 -inf = inf", pole, ERANGE), "");
  EXPECT_EQ(rules_of("powf 0 -inf = inf"), "");
  EXPECT_EQ(rules_of("powf inf 2 = inf", pole), "spurious-divbyzero");
  EXPECT_EQ(rules_of("powf 2 200 = inf", 0, ERANGE), "missing-overflow");
  EXPECT_EQ(rules_of("powf 2 200 = inf", overflow, 0, Rounding::up), "[missing-errno]");
  EXPECT_EQ(rules_of("powf 2 -200 = 0"), "missing-underflow");
  EXPECT_EQ(rules_of("powf 2 -140 = 0x1p-140", 0, ERANGE), "");
  EXPECT_EQ(rules_of("powf 2 -140 = 0x1p-140", underflow), "[spurious-underflow]");
  EXPECT_EQ(rules_of("powf nan 2 = nan", invalid, EDOM), "spurious-invalid spurious-errno");
  EXPECT_EQ(rules_of("powf snan 2 = nan"), "[signaling-nan]");
  EXPECT_EQ(rules_of("powf 1 snan = nan", invalid), "");
  EXPECT_EQ(rules_of("powf 1 snan = 1"), "");
  EXPECT_EQ(rules_of("expl 20000 = inf", 0, ERANGE), "missing-overflow");
  EXPECT_EQ(rules_of("expf128 -20000 = 0"), "missing-underflow");
}

TEST(Policy, JudgesExactOperationsExactly) {
  EXPECT_EQ(rules_of("fmodf 7 3 = 0x1.000002p0"), "exact-result");
  EXPECT_EQ(rules_of("fmodf 7 3 = 1", inexact), "spurious-inexact");
  EXPECT_EQ(rules_of("fmodf 0x3p-149 0x2p-149 = 0x1p-149", FE_UNDERFLOW), "spurious-underflow");
  EXPECT_EQ(rules_of("fmaf 1 1 0x1p-40 = 1"), "missing-inexact");
  EXPECT_EQ(rules_of("fmaf 1 1 -1 = 0", 0, 0, Rounding::down), "special-value");
  EXPECT_EQ(rules_of("fmaf 0 inf nan = nan", invalid), "");
  EXPECT_EQ(rules_of("fmaf 0 inf nan = nan"), "");
  EXPECT_EQ(rules_of("fmaf 0 inf 1 = nan", 0, EDOM), "missing-invalid");
  EXPECT_EQ(rules_of("fadd 1e300 0 = inf", overflow, ERANGE), "");
  EXPECT_EQ(rules_of("fadd 1e300 0 = inf", inexact, ERANGE), "missing-overflow");
  EXPECT_EQ(rules_of("ldexpf 3 -150 = 0x2p-149", inexact), "missing-underflow");
  EXPECT_EQ(rules_of("logbf 0 = -inf", pole), "");
  EXPECT_EQ(rules_of("nextafterf 0x1.fffffep127 inf = inf", overflow, ERANGE), "");
  EXPECT_EQ(rules_of("nextafterf 0 1 = 0x1p-149"), "missing-underflow missing-inexact");
  EXPECT_EQ(rules_of("nextafterf 0 -0 = -0"), "");
  EXPECT_EQ(rules_of("nextafterf inf inf = inf"), "");
  EXPECT_EQ(rules_of("nextupf 0x1.fffffep127 = inf"), "");
  EXPECT_EQ(rules_of("nextupf 0x1.fffffep127 = inf", overflow),
            "spurious-overflow spurious-inexact");
  EXPECT_EQ(rules_of("fabsf snan = snan"), "");
  EXPECT_EQ(rules_of("fabsf snan = nan", invalid), "special-value spurious-invalid");
}

TEST(Policy, WantsTheFlagsOfTheCorrectStep) {
  EXPECT_EQ(rules_of("nextafterf 0x1p-149 1 = 0x1p-149"),
            "exact-result missing-underflow missing-inexact");
  EXPECT_EQ(rules_of("nextafterf 0x1p-126 -1 = 0x1.000002p-126", underflow), "exact-result");
  EXPECT_EQ(rules_of("nextafterf 0x1.000002p-126 -1 = 0x1p-127"), "exact-result");
  EXPECT_EQ(rules_of("nextafterf 0x1.000002p-126 -1 = 0x1p-127", underflow), "exact-result");
}

TEST(Policy, KnowsWhichRoundingsRaiseInexact) {
  EXPECT_EQ(rules_of("rintf 1.5 = 2"), "missing-inexact");
  EXPECT_EQ(rules_of("rintf 0x1.fffffep22 = 0x1p23"), "missing-inexact");
  EXPECT_EQ(rules_of("rintf 2 = 2", inexact), "spurious-inexact");
  EXPECT_EQ(rules_of("lrintl 0.25 = 0"), "missing-inexact");
  EXPECT_EQ(rules_of("nearbyintf 1.5 = 2", inexact), "spurious-inexact");
  EXPECT_EQ(rules_of("ceilf 1.5 = 2", inexact), "spurious-inexact");
  EXPECT_EQ(rules_of("lroundf 1.5 = 2", inexact), "");
  EXPECT_EQ(rules_of("lroundf 1.5 = 2"), "");
  EXPECT_EQ(rules_of("fromfpf 1.5 0 8 = 2", inexact), "spurious-inexact");
  EXPECT_EQ(rules_of("fromfpxf 1.5 0 8 = 2"), "missing-inexact");
  EXPECT_EQ(rules_of("fromfpf nan 0 8 = nan", 0, EDOM), "missing-invalid");
}

TEST(Policy, JudgesIntegersAndSecondResults) {
  EXPECT_EQ(rules_of("lroundf 2.5 = 2"), "exact-result");
  EXPECT_EQ(rules_of("lrintf 1e30 = 7", invalid), "");
  EXPECT_EQ(rules_of("lrintf nan = 7"), "missing-invalid");
  EXPECT_EQ(rules_of("ilogbf inf = 2147483647"), "missing-invalid");
  EXPECT_EQ(rules_of("ilogbf inf = 5", invalid, EDOM), "exact-result");
  EXPECT_EQ(rules_of("frexpf inf = inf 9"), "");
  EXPECT_EQ(rules_of("frexpf 8 = 0.5 3"), "exact-result");
  EXPECT_EQ(rules_of("remquof 1 0 = nan 9", 0, EDOM), "missing-invalid");
  EXPECT_EQ(rules_of("sincosf 0 = 0 0.5"), "special-value");
  EXPECT_EQ(rules_of("sincosf inf = nan nan", 0, EDOM), "missing-invalid");
}

TEST(Policy, FollowsAnnexG) {
  EXPECT_EQ(rules_of("clogf 0 0 = -inf 0", pole), "");
  EXPECT_EQ(rules_of("clogf 0 0 = -inf 0"), "missing-divbyzero");
  EXPECT_EQ(rules_of("clogf inf nan = nan nan"), "special-value");
  EXPECT_EQ(rules_of("cexpf 1 inf = nan nan"), "missing-invalid");
  EXPECT_EQ(rules_of("cexpf -inf inf = -0 0"), "");
  EXPECT_EQ(rules_of("cexpf 1 nan = nan nan", invalid), "");
  EXPECT_EQ(rules_of("cexpf 1 nan = nan nan"), "");
  EXPECT_EQ(rules_of("cexpf nan nan = nan nan", invalid), "spurious-invalid");
  EXPECT_EQ(rules_of("cexpf nan 0 = nan 0", invalid), "spurious-invalid");
  EXPECT_EQ(rules_of("cexpf 200 1 = inf inf"), "[missing-overflow]");
  EXPECT_EQ(rules_of("cexpf 200 0 = inf nan", overflow), "wrong-kind");
  EXPECT_EQ(rules_of("cprojf inf snan = inf 0", invalid), "");
  EXPECT_EQ(rules_of("cprojf inf nan = inf 0", invalid), "spurious-invalid");
  EXPECT_EQ(rules_of("ccoshf 0 0 = 1 0", 0, EDOM), "[spurious-errno]");
  EXPECT_EQ(rules_of("csqrtf -4 -0 = 0 2"), "wrong-kind");
  EXPECT_EQ(rules_of("csqrtf 4 0 = 0x1.000002p1 0"), "");
  EXPECT_EQ(rules_of("cpowf 2 0 2 0 = nan 0", invalid), "wrong-value");
  EXPECT_EQ(rules_of("cpowf 200 0 2 0 = nan 0", invalid), "[wrong-kind]");
  EXPECT_EQ(rules_of("cabsf 3e38 3e38 = inf", overflow), "");
}

}  // namespace
}  // namespace fpmath
