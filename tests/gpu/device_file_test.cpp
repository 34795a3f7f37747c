// The functions of a .cu file. None of this needs a device.
#include <gtest/gtest.h>

#include <fstream>

#include "fpmath/gpu/subject/file_functions.h"
#include "fpmath/gpu/subject/kernel_compiler.h"
#include "fpmath/utils/support/process.h"

namespace fpmath {
namespace {

TEST(DeviceFile, HasWhatItDefinesHoweverThatIsWritten) {
  const TemporaryDirectory folder;
  std::ofstream(folder / "own.cuh") << "#include <cuda/std/limits>\n"
                                       "inline __device__ auto cosf(float x) { return x; }\n";
  std::ofstream(folder / "all.cu") << R"(#include <cuda_fp16.h>
#include "own.cuh"
#define DEFINE(name) __device__ float name##f(float x) { return x; }
DEFINE(log)
float __device__ expf(float x) { return tanf(x); }
// __device__ float sinf(float x) { return x; }
#if __CUDA_ARCH__ >= 800 && defined(WIDE)
__device__ double
sqrtf(double x) { return x; }
#else
__device__ float cbrtf(float x) { return x; }
#endif
)";
  EXPECT_EQ(functions_of_file(GpuPlatform::cuda, "sm_90", folder / "all.cu",
                              {"--use_fast_math", "-D", "WIDE"}),
            (std::set<std::string>{"cosf", "expf", "logf", "sqrtf"}));
}

/// The compiler's complaint, if any.
std::string complaint(const std::string& function, const std::string& symbol,
                      const std::string& text) {
  try {
    (void)compile_kernel(GpuPlatform::cuda, "sm_90",
                         {find_operation(function), symbol, "/file.cu", text}, false);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(DeviceFile, TakesAFunctionOfTheRightType) {
  if (!is_built(GpuPlatform::cuda)) GTEST_SKIP() << "built without CUDA";
  for (const char* text : {"float __device__ f(float x) { return x; }",
                           "__device__ float f(const float& x, int n = 1) { return x * n; }",
                           "template <class T> __device__ auto f(T x) { return x * x; }",
                           "__device__ double f(double x) { return x; }\n"
                           "extern \"C\" __device__ float f(float x) { return x; }"})
    EXPECT_EQ(complaint("expf", "f", text), "");
  EXPECT_EQ(complaint("expf16", "f", "__device__ __half f(const __half& x) { return x; }"), "");
  EXPECT_EQ(complaint("sincosf", "sincosf",
                      "__device__ void sincosf(float x, float* s, float* c) { *s = *c = x; }"),
            "");
  EXPECT_EQ(complaint("expf", "S::f",
                      "struct S { template <class T> static __device__ T f(T x) { return x; } };"),
            "");
  EXPECT_EQ(
      complaint("expf", "n::f", "namespace n { __device__ float f(const float& x) { return x; } }"),
      "");
}

TEST(DeviceFile, RefusesAFunctionOfAnotherType) {
  if (!is_built(GpuPlatform::cuda)) GTEST_SKIP() << "built without CUDA";
  for (const std::string text :
       {"__device__ double f(double x) { return x; }", "__device__ float f(double x) { return x; }",
        "__device__ double f(float x) { return x; }"}) {
    EXPECT_NE(complaint("expf", "f", text).find("f must have the type float(float)"),
              std::string::npos)
        << text;
    EXPECT_NE(complaint("expf", "n::f", "namespace n {" + text + "}").find("must have the type"),
              std::string::npos)
        << text;
  }
}

}  // namespace
}  // namespace fpmath
