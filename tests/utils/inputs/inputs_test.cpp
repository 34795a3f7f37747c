#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "fpmath/math/fp/bits.h"
#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {
namespace {

std::string bounds_of(const std::string& function, const std::string& range) {
  const Operation operation = find_operation(function);
  return describe(parse_range(operation, range), operation.format);
}

TEST(Number, EveryNanReadsBackFromItsText) {
  Random random(1);
  for (const Type type : all_types()) {
    if (type.is_integer() || type.is_pair() || !layout_of(type.format()).has_infinity) continue;
    const FormatLayout layout = layout_of(type.format());
    for (int i = 0; i < 500; ++i) {
      const Encoding fraction = 1 + (random.wide_up_to(layout.min_normal() - 2) >> i % 113);
      const Encoding nan = layout.with_sign(layout.infinity() | fraction, i % 2 == 0);
      EXPECT_TRUE(parse_number(type.argument_text(nan), type) == nan) << type.bits_text(nan);
    }
  }
}

TEST(Number, APayloadIsReadAsStrtodDoes) {
  const auto read = [](const char* text) {
    return static_cast<std::uint32_t>(parse_number(text, FormatId::binary32).value_or(0));
  };
  EXPECT_EQ(read("NaN(5)"), 0x7fc00005);
  EXPECT_EQ(read("nan(0x7fc00001)"), 0x7fc00001);
  EXPECT_EQ(read("-nan(ind)"), 0xffc00000);
  for (const char* bad : {"snan(0)", "snan()", "snan(-1)", "snan(1.5)", "snan(1", "snan(1e99)"})
    EXPECT_EQ(read(bad), 0) << bad;
}

TEST(Range, NamesComeFromTheThresholds) {
  EXPECT_EQ(bounds_of("expf", "core"), "[-10, 10]");
  EXPECT_EQ(bounds_of("expf", "finite"), "[-103, 88]");
  EXPECT_EQ(bounds_of("expf", "underflow"), "[-104, -103]");
  EXPECT_EQ(bounds_of("expf", "Overflow"), "[88, 89]");
  EXPECT_EQ(bounds_of("expf", "gradual"), "[-0x1.9fe368p+6, -0x1.5d58ap+6]");
  EXPECT_EQ(bounds_of("exp", "finite"), "[-745, 709]");
  EXPECT_EQ(bounds_of("exp2f", "overflow"), "[127, 128]");
  EXPECT_EQ(bounds_of("sinhf", "overflow"), "[-90, -89] [89, 90]");
  EXPECT_EQ(bounds_of("asinf", "finite"), "[-1, 1]");
  EXPECT_EQ(bounds_of("erfcf", "underflow"), "[10, 11]");
  EXPECT_THROW((void)bounds_of("sinf", "overflow"), Error);
}

TEST(Range, EndsAreRoundedInward) {
  EXPECT_EQ(bounds_of("expf", "0.1:0.2"), "[0x1.99999ap-4, 0x1.999998p-3]");
  EXPECT_EQ(parse_range(find_operation("expf"), "-0:0").size(), 2);
  EXPECT_EQ(bounds_of("expf", "1e39:inf"), "[inf, inf]");
  for (const char* bad : {"2:1", "0.1:0.1", "1:", "nan:1", "1:2:3", "0:-0"}) {
    EXPECT_THROW((void)bounds_of("expf", bad), Error) << bad;
  }
}

TEST(Range, AnErrorIsOneLine) {
  for (const char* bad : {"\n2:1", "\n0.1:0.1", "1\n:2", "co\nre"}) {
    try {
      ADD_FAILURE() << bounds_of("expf", bad);
    } catch (const Error& error) {
      EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << error.what();
    }
  }
}

TEST(Probes, FindZerosThresholdsAndNearMultiplesOfPi) {
  const auto has = [](const char* name, double x) {
    return std::ranges::binary_search(probes(find_operation(name)), Input{FPBits(x).bits(), 0});
  };
  EXPECT_TRUE(has("exp", 0x1.62e42fefa39efp+9));
  EXPECT_TRUE(has("cos", 0x1.6ac5b262ca1ffp+849));
  EXPECT_TRUE(has("lgamma", -0x1.3a7fc9600f86cp+1));
}

class TextFile : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& text) {
    std::ofstream(directory_ / name, std::ios::binary) << text;
    return directory_ / name;
  }

  /// The inputs as the lines of a .wc file joined by spaces, or the end of the error's message.
  std::string read(const std::string& name, const std::string& text,
                   const std::string& function = "expf") {
    const Operation operation = find_operation(function);
    std::string lines;
    try {
      const CaseFile file = read_case_file(write(name, text), {&operation, 1});
      for (const Input& input : file.inputs[0]) lines += wc_line(operation, input) + ' ';
    } catch (const Error& error) {
      lines = error.what();
      return lines.substr(lines.find(name));
    }
    return lines;
  }

 private:
  TemporaryDirectory directory_;
};

TEST_F(TextFile, CoreMathAndPlainLists) {
  EXPECT_EQ(
      read("a.wc",
           "\xEF\xBB\xBF# hard\r\n0X.8P0, ERANGE\r\n\r\n+1 # one\r\n-INF\nsnan\n-nan,EDOM\n2.5f"),
      "0x1p-1 0x1p+0 -inf snan -nan 0x1.4p+1 ");
  EXPECT_EQ(read("a.txt", "1,2\n3;4\n5\t6\n\"7\",\"8\"\n", "pow"),
            "0x1p+0,0x1p+1 0x1.8p+1,0x1p+2 0x1.4p+2,0x1.8p+2 0x1.cp+2,0x1p+3 ");
  EXPECT_EQ(read("a.wc", "1\n1,5\n"), "a.wc:2: expf takes 1 argument, not 2");
  EXPECT_EQ(read("a.wc", "1\n\n0x1.8q3\n"), "a.wc:3: '0x1.8q3' is not a binary32 number");
  EXPECT_EQ(read("a.wc", ",1\n"), "a.wc:1: a number is missing before a separator");
}

TEST_F(TextFile, TablesAndEncodings) {
  EXPECT_EQ(read("a.csv", "# from a run\nx;y\n1,5;2\n", "pow"), "0x1.8p+0,0x1p+1 ");
  EXPECT_EQ(read("a.txt", "16777216\n0x1\n0x42a40000p0\n"), "0x1p+24 0x1p+0 0x1.0a9p+30 ");
  for (const char* text :
       {"0X42A40000", "0x42a40000u", "3e800000", "00800000", "1234567f", "c2a40000"}) {
    EXPECT_NE(read("a.txt", std::string(text) + "\n1\n").find("--encodings"), std::string::npos)
        << text;
  }

  const auto bits = [](const char* text, FormatId format) {
    return parse_argument(text, format, Notation::encodings);
  };
  EXPECT_EQ(bits("0x1", FormatId::binary32), 1);
  EXPECT_EQ(bits("3fff8000000000000000", FormatId::x87), parse_number("1", FormatId::x87));
  for (const char* bad : {"1.5", "1", "0x", "-0x1", "0x3f800000", "0x10000000000000000"}) {
    EXPECT_THROW(bits(bad, FormatId::binary64), Error) << bad;
  }
  const auto count = [](const char* text) {
    return parse_range(find_operation("expf"), text, 0, Notation::encodings).size();
  };
  EXPECT_EQ(count("0xbf800000:0xbf800009"), 10);
  EXPECT_EQ(count("0xbf800009:0xbf800000"), 10);
  EXPECT_EQ(count("0x80000001:0x1"), 4);
  EXPECT_EQ(count("0x7fffffff:0x80000001"), 3);
  EXPECT_EQ(count("0x0:0xffffffff"), 0x1p32);
  EXPECT_THROW(count("0x2:0x1"), Error);
}

TEST_F(TextFile, LibcTest) {
  EXPECT_EQ(
      read("a.h",
           "// cases\nT(RN, 0x1p+0L, 0x1.5bf0a8p+1, -0x1p-2, INEXACT|UNDERFLOW)\n/* T(RZ, 5, 0, 0, "
           "0)\n*/\n"
           "#if 0\nT(RN, 9, 0, 0, 0)\n#else\nT(RD, -inf, 0x0p+0, 0x0p+0, 0) // zero\n#endif\n"),
      "0x1p+0 -inf ");
  EXPECT_EQ(read("a.h", "T(RN, 2, 3, 8, 0, 0)\n", "pow"), "0x1p+1,0x1.8p+1 ");
  EXPECT_EQ(read("a.h", "T(RN, 2, 3, 8, 0, 0)\n"), "a.h:1: expf takes 1 argument, not 2");
  EXPECT_EQ(read("a.h", "T(RN, 2, 3, 8,"), "a.h:1: expected T(mode, x, result, residue, flags)");
}

TEST_F(TextFile, LibcTestSkipsOnlyBranchesThatAreKnownToBeDead) {
  const auto chain = [&](std::string_view first, std::string_view second) {
    return read(
        "a.h", fmt::format(
                   "#if {}\nT(RN,1,0,0,0)\n#elif {}\nT(RN,2,0,0,0)\n#else\nT(RN,4,0,0,0)\n#endif\n",
                   first, second));
  };
  EXPECT_EQ(chain("1", "0"), "0x1p+0 ");
  EXPECT_EQ(chain("0", "1"), "0x1p+1 ");
  EXPECT_EQ(chain("0", "0"), "0x1p+2 ");
  EXPECT_EQ(chain("0", "X"), "0x1p+1 0x1p+2 ");
  EXPECT_EQ(chain("X", "Y"), "0x1p+0 0x1p+1 0x1p+2 ");
}

TEST_F(TextFile, LibcTestOfOtherSignatures) {
  EXPECT_EQ(read("a.h", "T(RN, 6, 0.75, 0, 3, 0)\n", "frexp"), "0x1.8p+2 ");
  EXPECT_EQ(read("a.h", "T(RN, 6, -2, 1.5, 0, 0)\n", "ldexp"), "0x1.8p+2,-2 ");
  EXPECT_EQ(read("a.h", "T(RN, 6, 2, 0.2, 0, 0)\n", "jn"), "2,0x1.8p+2 ");
  EXPECT_EQ(read("a.h", "T(RN, 6, 2, 0)\n", "ilogbl"), "0x1.8p+2 ");
  EXPECT_EQ(read("a.h", "T(RN, 0, 0, 0, 1, 0, 0)\n", "sincos"), "0x0p+0 ");
  EXPECT_EQ(read("a.h", "T(RN, 1, 2, 4, 6, 0, INEXACT|UNDERFLOW)\n", "fma"),
            "0x1p+0,0x1p+1,0x1p+2 ");
  EXPECT_EQ(read("a.h", "T(RN, 2, 0, 0, 1, 0)\n", "lgamma"), "0x1p+1 ");
}

TEST_F(TextFile, NumPy) {
  const std::string text =
      "dtype,input,output,ulperrortol\r\n## one ##\r\nnp.float32,0x3f800000,0x0,3\r\n"
      "np.float64,0x1,0x3ff921fb54442d18,1\r\n";
  EXPECT_EQ(read("umath-validation-set-arccos.csv", text, "acosf"), "0x1p+0 ");
  EXPECT_EQ(read("umath-validation-set-arccos.csv", text, "acos"), "0x0.0000000000001p-1022 ");
  EXPECT_EQ(read("umath-validation-set-cos.csv", text, "acos"), "");

  // Without its leading zeros, an encoding may be as long as a narrower format's.
  const std::string shortened = "dtype,input\nnp.float32,0x4000\nnp.float16,0x4000\n";
  EXPECT_EQ(read("umath-validation-set-tan.csv", shortened, "tanf"), "0x1p-135 ");
  EXPECT_EQ(read("umath-validation-set-tan.csv", shortened, "tanf16"), "0x1p+1 ");
}

TEST(MirrorImages, HaveEverySignAndOrder) {
  const auto count = [](const char* name, const Input& input) {
    std::vector<Input> inputs{input};
    add_mirror_images(find_operation(name), inputs);
    return inputs.size();
  };
  EXPECT_EQ(count("sinf", {5}), 2U);
  EXPECT_EQ(count("hypot", {5, 7}), 8U);
  EXPECT_EQ(count("hypot", {5, 5}), 4U);
  EXPECT_EQ(count("ldexp", {5, 7}), 2U);
}

TEST_F(TextFile, Arm) {
  const std::string text =
      "; head\nfunc=expf op1=3f800000 result=402df854.58a errno=0\n+ op1=7F800001\n"
      "func=atan2 op1=3ff00000.00000000 op2=80000000.00000000 result=0\n";
  EXPECT_EQ(read("a.tst", text), "0x1p+0 snan(0x1) ");
  EXPECT_EQ(read("a.tst", text, "atan2"), "0x1p+0,-0x0p+0 ");
  EXPECT_EQ(read("a.tst", "func=expf op1=3f8000\n"), "a.tst:1: '3f8000' is not a binary32 number");
}

TEST_F(TextFile, Glibc) {
  EXPECT_EQ(read("auto-libm-test-in",
                 "# x\nexp 0.5 no-test-inline\nexp -pi/2 xfail:ibm128\nlog 2\nexp max\nexp 1e50\n"),
            "0x1p-1 -0x1.921fb6p+0 -0x1.921fb4p+0 0x1.fffffep+127 0x1.fffffep+127 inf ");
  EXPECT_EQ(read("auto-libm-test-in", "exp 2pi\n"), "0x1.921fb4p+2 0x1.921fb6p+2 ");
  EXPECT_EQ(read("auto-libm-test-in", "exp tau\n"),
            "auto-libm-test-in:1: 'tau' is not a binary32 number");
}

TEST_F(TextFile, ExportedCasesReadBack) {
  Random random(5);
  for (const char* name : {"pow", "powf", "powf16", "powbf16"}) {
    const Operation operation = find_operation(name);
    const NumberLine line(operation.format);
    const auto pick = [&] {
      return line.encoding(line.finite().at(random.wide_up_to(line.finite().width())));
    };
    std::vector<Input> inputs(500);
    std::string text;
    for (Input& input : inputs) text += wc_line(operation, input = {pick(), pick()}) + '\n';
    EXPECT_EQ(read_case_file(write("a.wc", text), {&operation, 1}).inputs[0], inputs);
  }
}

}  // namespace
}  // namespace fpmath
