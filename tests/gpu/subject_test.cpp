#include <fstream>

#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/kernel_compiler.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/support/process.h"

namespace fpmath {
namespace {

class DeviceSubjects : public testing::TestWithParam<GpuPlatform> {
 protected:
  static std::string compile(const KernelSource& source) {
    return compile_kernel(GetParam(), GetParam() == GpuPlatform::cuda ? "sm_90" : "gfx90a", source,
                          true);
  }
};

TEST_P(DeviceSubjects, CompileWithoutADevice) {
  if (!is_built(GetParam())) GTEST_SKIP() << "built without " << name(GetParam());
  const Operation pow = find_operation("powf");
  EXPECT_FALSE(
      compile({pow, (GetParam() == GpuPlatform::cuda ? cuda_builtin : hip_builtin)(pow, false)})
          .empty());
  const auto compile_own = [](const std::string& symbol) {
    return compile({find_operation("expf"), symbol, "/mine.cu",
                    "\n__device__ float other(float x) { return x; }"});
  };
  EXPECT_FALSE(compile_own("other").empty());
  for (const std::string symbol : {"expf", "exp"}) {
    try {
      (void)compile_own(symbol);
      ADD_FAILURE() << "the built-in " << symbol << " stood in for the file's";
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(symbol + "_of_the_file"), std::string::npos)
          << error.what();
    }
  }
}

TEST_P(DeviceSubjects, CompileEveryShapeOfCall) {
  if (!is_built(GetParam())) GTEST_SKIP() << "built without " << name(GetParam());
  const bool cuda = GetParam() == GpuPlatform::cuda;
  for (const char* function : cuda ? std::vector{"sincosf", "remquo", "jnf", "llrintf", "fmaf16"}
                                   : std::vector{"ldexpf"}) {
    const Operation last = find_operation(function).outputs().back();
    EXPECT_FALSE(compile({last, (cuda ? cuda_builtin : hip_builtin)(last, false)}).empty());
  }
}

TEST_P(DeviceSubjects, PassEveryArgumentAndResult) {
  if (const auto absence = why_no_gpu(GetParam())) GTEST_SKIP() << *absence;
  const auto device = open_library_here(std::string(name(GetParam())));
  const auto host = open_library_here("glibc");
  for (const char* function : {"fmaf", "ldexp", "ilogb", "frexpf", "modf", "llrintf"}) {
    const Operation operation = find_operation(function);
    if (!device->has(operation)) continue;
    std::vector<Input> inputs(1000);
    for (int i = 0; i < std::ssize(inputs); ++i) {
      for (int k = 0; k < operation.arity(); ++k) {
        const NumberLine line(operation.argument_type(k));
        inputs[i][k] =
            line.encoding(line.type().is_integer() ? i - 500 : line.round(i * 1.37 + k + 1));
      }
    }
    const Columns expected(operation.signature, inputs);
    host->subject(operation)->call(expected.batch(), {});
    for (const Operation& output : operation.outputs()) {
      const Columns got(operation.signature, inputs);
      device->subject(output)->call(got.batch(), {});
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        ASSERT_TRUE(output_at(operation.signature, got.batch(), i) ==
                    output_at(operation.signature, expected.batch(), i))
            << output.call(inputs[i]);
      }
    }
  }
}

TEST_P(DeviceSubjects, AreFoundInAFileHoweverItIsSpaced) {
  if (const auto absence = why_no_gpu(GetParam())) GTEST_SKIP() << *absence;
  const TemporaryDirectory folder;
  const std::string path = folder / (GetParam() == GpuPlatform::cuda ? "mine.cu" : "mine.hip");
  std::ofstream(path) << "__device__ float\r\nexpf (float x) { return x + 1; }\n"
                         "__device__ float logf(float x) { return sinf(x); }\n";
  const auto library = open_library_here(path);
  EXPECT_TRUE(library->has(find_operation("expf")));
  EXPECT_TRUE(library->has(find_operation("logf")));
  EXPECT_FALSE(library->has(find_operation("sinf")));
  EXPECT_EQ(library->subject(find_operation("expf"))->call_one({FPBits(2.0F).bits()}, {}),
            FPBits(3.0F).bits());
  EXPECT_THROW((void)library->subject(find_operation("cosf")), Error);
}

TEST_P(DeviceSubjects, AreJudgedOnTheDeviceAsOnTheHost) {
  if (const auto absence = why_no_gpu(GetParam())) GTEST_SKIP() << *absence;
  const std::string base(name(GetParam()));
  for (const auto& [spec, function] : {std::pair{base, "expf"},
                                       {base + ":fast", "sinf"},
                                       {base, "sinpif"},
                                       {base, "lgammaf"},
                                       {base, "sincosf"}}) {
    const auto library = open_library_here(spec);
    const Operation last = find_operation(function).outputs().back();
    if (last.result_index() == 1 && !library->has(last)) continue;
    const auto subject = library->subject(last);
    const std::vector<Piece> pieces = seeded_pieces(subject->operation(), 4, 50'000);
    std::vector<Piece> apart;
    std::vector<std::uint32_t> binades;
    for (const Piece& piece : pieces) {
      if (!binades.empty() && binades.back() == piece.first >> 23) continue;
      apart.push_back(piece);
      binades.push_back(piece.first >> 23);
    }
    const EnclosureTable table(subject->operation(), binades, 4);
    const Trial trial{*subject, {Mode{}, {Rounding::nearest, Denormals::ftz}}, {.max_ulp = 0.7}};
    const std::vector<Tally> host = host_sweeper(trial, &table)->sweep(apart);
    // The small queue overflows.
    for (const std::size_t queue_size : {1 << 22, 1 << 12}) {
      const auto device =
          subject->device_auditor()->sweeper(trial, table, 4, queue_size)->sweep(apart);
      ASSERT_EQ(device.size(), host.size());
      for (std::size_t i = 0; i < host.size(); ++i) {
        expect_same_verdicts(device[i], host[i],
                             spec + ' ' + subject->operation().call({apart[i / 2].first}));
      }
    }
  }
}

TEST_P(DeviceSubjects, FlushOnlyInTheFlushMode) {
  if (const auto absence = why_no_gpu(GetParam())) GTEST_SKIP() << *absence;
  const auto subject =
      open_library_here(std::string(name(GetParam())))->subject(find_operation("expf"));
  const Input x{FPBits(-100.0F).bits()};
  EXPECT_TRUE(FPBits<float>::from_bits(subject->call_one(x, {})).is_subnormal());
  EXPECT_EQ(subject->call_one(x, {Rounding::nearest, Denormals::ftz}), 0U);
}

INSTANTIATE_TEST_SUITE_P(Gpu, DeviceSubjects, testing::ValuesIn(all_gpu_platforms),
                         [](const auto& test) { return std::string(name(test.param)); });

}  // namespace
}  // namespace fpmath
