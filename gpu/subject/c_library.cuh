// What a math function in plain C expects of the standard headers and of GCC, for NVRTC. It goes
// before the user's file. NVRTC itself has the functions of math.h, and memcpy.
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef float float_t;
typedef double double_t;
#define INT32_C(x) x
#define UINT32_C(x) x##u
#define INT64_C(x) x##l
#define UINT64_C(x) x##ul
#define INT32_MAX 0x7fffffff
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 0xffffffffu
#define INT64_MAX 0x7fffffffffffffffl
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 0xfffffffffffffffful
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define CHAR_BIT 8

#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define DBL_MANT_DIG 53
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define restrict __restrict__
#define _Bool bool
#define _Static_assert static_assert

// A GPU has no flags and no errno, so writing them does nothing. Code that reads a flag, or that
// changes the mode, does not compile.
struct fpmath_errno {
  void operator=(int) const {}
};
#define errno fpmath_errno()
#define EDOM 33
#define ERANGE 34
typedef unsigned short fexcept_t;
enum { FE_INVALID = 1, FE_DIVBYZERO = 4, FE_OVERFLOW = 8, FE_UNDERFLOW = 16, FE_INEXACT = 32 };
#define FE_ALL_EXCEPT 61
inline int feraiseexcept(int) { return 0; }
inline int feclearexcept(int) { return 0; }
inline int fegetexceptflag(fexcept_t*, int) { return 0; }
inline int fesetexceptflag(const fexcept_t*, int) { return 0; }
#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
inline int fegetround() { return FPMATH_ROUNDING; }

// `with_rounding` leaves these two as they are, and makes rint follow the mode.
inline double roundeven(double x) {
  asm("cvt.rni.f64.f64 %0, %0; // in every mode" : "+d"(x));
  return x;
}
inline float roundevenf(float x) {
  asm("cvt.rni.f32.f32 %0, %0; // in every mode" : "+f"(x));
  return x;
}

#define __builtin_roundeven roundeven
#define __builtin_roundevenf roundevenf
#define __builtin_fma(x, y, z) __fma_rn(x, y, z)
#define __builtin_fmaf(x, y, z) __fmaf_rn(x, y, z)
#define __builtin_sqrt(x) sqrt((double)(x))
#define __builtin_sqrtf sqrtf
#define __builtin_fabs(x) fabs((double)(x))
#define __builtin_fabsf fabsf
#define __builtin_copysign(x, y) copysign((double)(x), (double)(y))
#define __builtin_copysignf copysignf
#define __builtin_floor(x) floor((double)(x))
#define __builtin_floorf floorf
#define __builtin_ceil(x) ceil((double)(x))
#define __builtin_ceilf ceilf
#define __builtin_trunc(x) trunc((double)(x))
#define __builtin_truncf truncf
#define __builtin_round(x) round((double)(x))
#define __builtin_roundf roundf
#define __builtin_rint(x) rint((double)(x))
#define __builtin_rintf rintf
#define __builtin_ldexp(x, n) ldexp((double)(x), n)
#define __builtin_ldexpf ldexpf
#define __builtin_fmin(x, y) fmin((double)(x), (double)(y))
#define __builtin_fmax(x, y) fmax((double)(x), (double)(y))
#define __builtin_isnan isnan
#define __builtin_isinf isinf
#define __builtin_signbit signbit
#define __builtin_inf() HUGE_VAL
#define __builtin_inff() INFINITY
#define __builtin_nan(text) ((double)NAN)
#define __builtin_nanf(text) NAN
#define __builtin_memcpy memcpy
#define __builtin_clz __clz
#define __builtin_clzl __clzll
#define __builtin_clzll __clzll
#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_ctzl(x) (__ffsll(x) - 1)
#define __builtin_ctzll(x) (__ffsll(x) - 1)
#define __builtin_popcount __popc
#define __builtin_popcountll __popcll
