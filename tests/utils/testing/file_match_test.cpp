#include <unistd.h>

#include <cmath>
#include <complex>
#include <filesystem>
#include <fstream>
#include <string>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/testing/matchers.h"
#include "twins.h"

namespace fpmath::testing {
namespace {

using enum mpfr::Operation;

class FileMatcher : public FEnvSafeTest {
 protected:
  /// The path of a file with this text, which lasts until the test's end.
  static std::string file(const std::string& text, const std::string& name = "cases.wc") {
    std::filesystem::create_directories(folder());
    std::ofstream(folder() / name) << text;
    return folder() / name;
  }
  void TearDown() override { std::filesystem::remove_all(folder()); }

 private:
  static std::filesystem::path folder() {
    return ::testing::TempDir() + "file_matcher_" + std::to_string(getpid());
  }
};

float fma_through_double(float x, float y, float z) {
  return static_cast<float>(static_cast<double>(x) * y + z);
}

TEST_F(FileMatcher, RunsEachInput) {
  static const char* const cases = "# terms\r\n1,2,3\r\n0x1.001p0,0x1.001p0,0x1p-80\r\n";
  EXPECT_MPFR_MATCH_FILE_ALL_ROUNDING(Fma, file(cases), fmaf, 0.5);
  EXPECT_MPFR_MATCH_FILE(Fma, file(cases), fma_through_double, 0.51);
  EXPECT_MPFR_MATCH_FILE(Fma, file(cases), fma_through_double, 0.5, RoundingMode::Upward);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "cases.wc: 1 of 2 calls fail\nfmaf(0x1.001p+0,", Fma,
                    file(cases), fma_through_double, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE_ALL_ROUNDING, "1 of 8 calls fail", Fma, file(cases),
                    fma_through_double, 0.5);
}

TEST_F(FileMatcher, TakesEveryKindOfParameter) {
  EXPECT_MPFR_MATCH_FILE(Frexp, file("12\n0x1p-16400\n"), frexpl, 0.5);
  EXPECT_MPFR_MATCH_FILE(Ldexp, file("3 -150\n"), ldexpf, 0.5);
  EXPECT_MPFR_MATCH_FILE(Totalorder, file("0 -0\n1 2\n"), totalorderf, 0.5);
  EXPECT_MPFR_MATCH_FILE(Sincos, file("exp 2\nsincos pi/4\n", "auto-libm-test-in"), sincosf, 1.0);
  static constexpr auto root = [](const std::complex<double>& z) { return std::sqrt(z); };
  EXPECT_MPFR_MATCH_FILE(Csqrt, file("3 4\n"), root, 0.5);
  static constexpr auto forgetful = [](float x, float* sine, float* cosine) {
    *sine = x;
    if (!std::signbit(x)) *cosine = 1;
  };
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "sincosf(-0x0p+0) (cos)", Sincos, file("0\n-0\n"), forgetful,
                    0.5);
}

TEST_F(FileMatcher, FailsWhereNothingIsJudged) {
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "missing.wc", Exp, "missing.wc", expf, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "cases.wc", Exp, file("# none\n"), expf, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "no input for expf", Exp, file("log 2\n", "auto-libm-test-in"),
                    expf, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "cases.wc:2", Exp, file("1\none\n"), expf, 0.5);
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "exp does not take", Exp, file("1\n"), powf, 0.5);
}

TEST_F(FileMatcher, SharesNoStateWithTheFunction) {
  static constexpr auto narrowing = [](float) {
    mpfr_set_emin(-148);
    errno = ERANGE;
    std::fesetround(FE_DOWNWARD);
    return 0x1p-149F;
  };
  const std::string path = file("-999\n-1000\n");
  errno = 0;
  EXPECT_MPFR_MATCH_FILE(Exp, path, narrowing, 0.5, RoundingMode::Upward);
  EXPECT_MATH_ERRNO(0);
  EXPECT_EQ(current_mode(), Mode{});
  EXPECT_TWINS_FAIL(MPFR_MATCH_FILE, "2 of 2 calls fail", Exp, file("-999\n-1000\n"), narrowing,
                    0.5);
  mpfr_set_emin(MPFR_EMIN_DEFAULT);
}

}  // namespace
}  // namespace fpmath::testing
