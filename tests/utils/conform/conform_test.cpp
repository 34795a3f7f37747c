#include "fpmath/utils/conform/conform.h"

#include <cerrno>
#include <cfenv>
#include <cmath>

#include "fpmath/math/expf.h"
#include "fpmath/tests/utils/audit/subjects.h"

namespace fpmath {
namespace {

/// The rules that a subject breaks; those that C leaves open are in brackets.
std::string broken_rules(std::unique_ptr<Subject> subject,
                         ErrnoPolicy policy = ErrnoPolicy::automatic) {
  std::string rules;
  const auto reports = check_conformance({&subject, 1}, {.errno_policy = policy});
  for (const RuleFinding& finding : reports.at(0).findings) {
    rules += finding.departure.required ? finding.departure.rule + ' '
                                        : '[' + finding.departure.rule + "] ";
  }
  return rules;
}

/// Our expf, followed by `fault(x, result)`.
std::string broken_by(const std::function<float(float, float)>& fault,
                      ErrnoPolicy policy = ErrnoPolicy::automatic) {
  return broken_rules(subject_of<float>("expf", [=](float x) { return fault(x, fpmath::expf(x)); }),
                      policy);
}

/// A fault that does something at one input and keeps the result.
std::function<float(float, float)> at_input(float where, void (*action)()) {
  return [=](float x, float y) {
    if (FPBits(x).bits() == FPBits(where).bits()) action();
    return y;
  };
}

TEST(Conform, FindsNothingInARightSubject) {
  EXPECT_EQ(broken_by([](float, float y) { return y; }), "");
}

TEST(Conform, FindsEachPlantedFault) {
  // With a constant, Clang compares by <=, which raises invalid for a quiet NaN.
  static const volatile float minus_inf = -INFINITY;
  EXPECT_EQ(broken_by([](float x, float y) { return x == minus_inf ? -0.0F : y; }),
            "special-value ");
  EXPECT_EQ(broken_by(at_input(0, [] { std::feraiseexcept(FE_INVALID); })), "spurious-invalid ");
  EXPECT_EQ(broken_by(at_input(2, [] { std::feraiseexcept(FE_UNDERFLOW); })),
            "[spurious-underflow] ");
  EXPECT_EQ(broken_by(at_input(90, [] { std::feclearexcept(FE_OVERFLOW); })),
            "missing-overflow cleared-flag ");
  EXPECT_EQ(broken_by(at_input(-90, [] { std::feclearexcept(FE_UNDERFLOW); })),
            "missing-underflow cleared-flag ");
  EXPECT_EQ(broken_by(at_input(1, [] { errno = EDOM; })), "spurious-errno ");
  EXPECT_EQ(broken_by(at_input(0x1.62e43p+6F, [] { errno = 0; })),
            "missing-errno errno-cleared [missing-errno] ");
  EXPECT_EQ(broken_by(at_input(3, [] { std::fesetround(FE_TONEAREST); })), "environment ");
  EXPECT_EQ(broken_by([](float x, float y) { return FPBits(x).is_nan() ? x : y; }),
            "[signaling-nan] ");
}

/// The system's fmodf, which also does something at 3 and 2.
std::string broken_in_fmodf(void (*action)()) {
  const Operation operation = find_operation("fmodf");
  const BatchFunction kernel = [=](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const float x = static_cast<const float*>(batch.arguments[0])[i];
      const float y = static_cast<const float*>(batch.arguments[1])[i];
      static_cast<float*>(batch.results[0])[i] = std::fmod(x, y);
      if (FPBits(x).same_result(FPBits(3.0F)) && FPBits(y).same_result(FPBits(2.0F))) action();
    }
  };
  return broken_rules(std::make_unique<CpuSubject>(operation, SubjectInfo{}, kernel));
}

TEST(Conform, FindsPlantedFaultsWithTwoArguments) {
  EXPECT_EQ(broken_in_fmodf([] {}), "");
  EXPECT_EQ(broken_in_fmodf([] { std::feraiseexcept(FE_DIVBYZERO); }), "spurious-divbyzero ");
  EXPECT_EQ(broken_in_fmodf([] { errno = ERANGE; }), "spurious-errno ");
  EXPECT_EQ(broken_in_fmodf([] { errno = 0; }), "errno-cleared ");
  EXPECT_EQ(broken_in_fmodf([] { std::feclearexcept(FE_INVALID); }), "cleared-flag ");
  EXPECT_EQ(broken_in_fmodf([] { std::fesetround(FE_TONEAREST); }), "environment ");
}

TEST(Conform, FindsAnArrayFunctionThatTreatsOneElementOtherwise) {
  const BatchFunction array = [](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const float y = fpmath::expf(static_cast<const float*>(batch.arguments[0])[i]);
      static_cast<float*>(batch.results[0])[i] = batch.count >= 8 && std::isinf(y) ? 1e38F : y;
    }
  };
  EXPECT_EQ(
      broken_rules(std::make_unique<CpuSubject>(find_operation("expf"), SubjectInfo{}, array)),
      "lanes ");
}

TEST(Conform, LetsALibraryDoWithoutErrno) {
  const auto silent = [] {
    return subject_of<float>("expf", [](float x) {
      const int before = errno;
      const float y = fpmath::expf(x);
      errno = before;
      return y;
    });
  };
  EXPECT_EQ(broken_rules(silent()), "");
  EXPECT_EQ(broken_rules(silent(), ErrnoPolicy::required), "missing-errno [missing-errno] ");
}

TEST(Conform, FindsALaneThatDependsOnItsNeighbour) {
  const BatchFunction pairs = [](const Batch& batch) {
    const auto* x = static_cast<const float*>(batch.arguments[0]);
    for (std::size_t i = 0; i < batch.count; ++i) {
      const float other = x[std::min(i ^ 1, batch.count - 1)];
      const bool disturbed =
          std::isgreater(other, 1e10F) && std::isless(std::abs(x[i] - 0.3F), 0.01F);
      static_cast<float*>(batch.results[0])[i] = fpmath::expf(disturbed ? x[i] + 1e-6F : x[i]);
    }
  };
  EXPECT_TRUE(
      broken_rules(std::make_unique<CpuSubject>(find_operation("expf"), SubjectInfo{}, pairs, 2))
          .starts_with("lanes "));
}

}  // namespace
}  // namespace fpmath
