#include "fpmath/utils/subject/abi/vector_isa.h"

#include <fmt/format.h>

#include <array>

#if defined(__x86_64__)
// glibc's view of the processor, which GLIBC_TUNABLES can narrow. The header is written for C.
#define _Bool bool  // NOLINT(bugprone-reserved-identifier)
#include <sys/platform/x86.h>
#undef _Bool
#endif

namespace fpmath::inline subject {

#if defined(__x86_64__)
static constexpr std::array isas{
    VectorIsa{"sse2", 16, 16, 'b', "sse2", [] { return true; }},
    VectorIsa{"sse4", 16, 16, 0, "sse4", []() -> bool { return CPU_FEATURE_ACTIVE(SSE4_1); }},
    VectorIsa{"avx", 32, 16, 'c', "avx", []() -> bool { return CPU_FEATURE_ACTIVE(AVX); }},
    VectorIsa{"avx2", 32, 32, 'd', "avx2",
              [] { return CPU_FEATURE_ACTIVE(AVX2) && cpu_has_fma(); }},
    VectorIsa{"avx512", 64, 64, 'e', "avx512f",
              []() -> bool { return CPU_FEATURE_ACTIVE(AVX512F); }},
};

bool cpu_has_fma() { return CPU_FEATURE_ACTIVE(FMA); }

std::string scalar_target() {
  return fmt::format("x86-64{}{}{}", cpu_has_fma() ? "+FMA" : "",
                     CPU_FEATURE_ACTIVE(AVX2) ? "+AVX2" : "",
                     CPU_FEATURE_ACTIVE(AVX512F) ? "+AVX512" : "");
}

#else
static constexpr std::array isas{VectorIsa{"neon", 16, 16, 'n', "advsimd", [] { return true; }}};

bool cpu_has_fma() { return true; }

std::string scalar_target() { return "AArch64"; }

#endif

std::span<const VectorIsa> vector_isas() { return isas; }

}  // namespace fpmath::inline subject
