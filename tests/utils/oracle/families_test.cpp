#include <cfenv>
#include <cmath>
#include <map>
#include <set>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/audit/sweep/tile.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/oracle/functions/data_model.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/opencl_forms.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/verdict/judge.h"

#include <mpc.h>

namespace fpmath {
namespace {

TEST(Operations, HaveTheNamesOfC) {
  std::set<std::string> names;
  for (const Operation& operation : all_operations()) {
    EXPECT_TRUE(names.insert(operation.name()).second) << operation.name();
  }
  const auto declared = [](const char* name) {
    return find_operation(name).signature.declaration();
  };
  EXPECT_EQ(declared("lgammaf_r"), "float(float, int*)");
  EXPECT_EQ(declared("faddl"), long_double_format == FormatId::x87
                                   ? "float(long double, long double)"
                                   : "float(_Float128, _Float128)");
  EXPECT_EQ(declared("f16sqrtf128"), "_Float16(_Float128)");
  EXPECT_EQ(declared("logbf16"), "_Float16(_Float16)");
  EXPECT_EQ(declared("cexp"), "double _Complex(double _Complex)");
  EXPECT_EQ(find_operation("fromfp").older_form().signature.declaration(),
            "long(double, int, unsigned)");
}

TEST(Operations, HaveAnOpenClFormForEachDataModel) {
  for (const FormatId format : {FormatId::x87, FormatId::binary64}) {
    const Operation operation = in_model(find_operation("frexpl"), {.long_double = format});
    EXPECT_EQ(opencl_form(operation).format, format);
  }
}

TEST(Operations, ThatAreUnsupportedAreCalledThat) {
  for (const char* name :
       {"nanf", "signbit", "expd64", "sinf32x", "lgammaf64_r", "f32addf64", "d32sqrtd64",
        "quantized128", "nanf64x", "fesetround", "CMPLXF", "cerfl", "cyl_bessel_jf"}) {
    try {
      ADD_FAILURE() << find_operation(name).name();
    } catch (const Error& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(std::string(name) + " is unsupported: it "))
          << error.what();
    }
  }
}

/// The misrounded results, in all modes, of `kernel` on the operation's probes.
std::uint64_t misrounded_probes(const char* name, const BatchFunction& kernel) {
  const CpuSubject subject(find_operation(name), {}, kernel);
  const Trial trial{
      subject, {{Rounding::nearest}, {Rounding::up}, {Rounding::down}, {Rounding::zero}}, {}};
  std::uint64_t count = 0;
  for (const Row& row :
       run_audit(trial, {.list = probes(subject.operation()), .list_only = true}, {}).rows) {
    EXPECT_GT(row.tally.inputs(), 1000U) << name;
    count += row.tally.misrounded();
  }
  return count;
}

/// Applies `operation` to volatile arguments, so that the processor computes it in its mode.
template <typename T, typename Compute>
BatchFunction by_the_processor(Compute operation) {
  return [=](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const auto argument = [&](int k) -> T {
        const auto* column = static_cast<const volatile T*>(batch.arguments[k]);
        return column != nullptr ? column[i] : 0;
      };
      const auto result = operation(argument(0), argument(1), argument(2));
      static_cast<std::remove_const_t<decltype(result)>*>(batch.results[0])[i] = result;
    }
  };
}

#if defined(__x86_64__)
TEST(References, AgreeWithTheProcessor) {
  if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "needs FMA";
// NOLINTBEGIN(bugprone-macro-parentheses): an asm statement takes a bare literal.
#define FPMATH_AGREES(NAME, T, R, INSTRUCTION)                                                \
  EXPECT_EQ(                                                                                  \
      misrounded_probes(NAME, by_the_processor<T>([](T x, T y, T z) {                         \
                          R result{};                                                         \
                          asm volatile(INSTRUCTION : "=&x"(result) : "x"(x), "x"(y), "x"(z)); \
                          return result;                                                      \
                        })),                                                                  \
      0U)                                                                                     \
      << (NAME)
  // NOLINTEND(bugprone-macro-parentheses)
  FPMATH_AGREES("fmaf", float, float, "vmovaps %3, %0; vfmadd231ss %1, %2, %0");
  FPMATH_AGREES("fma", double, double, "vmovaps %3, %0; vfmadd231sd %1, %2, %0");
  FPMATH_AGREES("sqrt", double, double, "vsqrtsd %1, %1, %0");
  FPMATH_AGREES("roundeven", double, double, "vroundsd $0, %1, %1, %0");
  FPMATH_AGREES("floorf", float, float, "vroundss $1, %1, %1, %0");
  FPMATH_AGREES("ceil", double, double, "vroundsd $2, %1, %1, %0");
  FPMATH_AGREES("trunc", double, double, "vroundsd $3, %1, %1, %0");
  FPMATH_AGREES("rint", double, double, "vroundsd $4, %1, %1, %0");
#undef FPMATH_AGREES
  using Wide = long double;
  const auto convert = [](double x, double, double) {
    long whole = 0;
    asm volatile("cvtsd2si %1, %0" : "=r"(whole) : "x"(x));
    return whole;
  };
  EXPECT_EQ(misrounded_probes("lrint", by_the_processor<double>(convert)), 0U);
  const auto root = [](Wide x, Wide, Wide) {
    asm volatile("fsqrt" : "+t"(x));
    return x;
  };
  EXPECT_EQ(misrounded_probes("sqrtl", by_the_processor<Wide>(root)), 0U);
  const auto nearest = [](Wide x, Wide, Wide) {
    asm volatile("frndint" : "+t"(x));
    return x;
  };
  EXPECT_EQ(misrounded_probes("rintl", by_the_processor<Wide>(nearest)), 0U);
}
#endif

TEST(References, TellRoundingTwiceFromRoundingOnce) {
  // Rounding twice in one direction is harmless, so each of these is wrong only to nearest.
  const auto count = [](const char* name, auto operation) {
    return misrounded_probes(name, by_the_processor<double>(operation));
  };
  EXPECT_GT(count("fadd", [](double x, double y, double) { return static_cast<float>(x + y); }),
            0U);
  EXPECT_GT(count("fmul", [](double x, double y, double) { return static_cast<float>(x * y); }),
            0U);
  EXPECT_GT(count("fdiv", [](double x, double y, double) { return static_cast<float>(x / y); }),
            0U);
}

TEST(References, OfComplexPartsAgreeWithMpc) {
  const std::map<std::string, int (*)(mpc_ptr, mpc_srcptr, mpc_rnd_t)> functions{
      {"cexp", mpc_exp},     {"csin", mpc_sin},   {"csinh", mpc_sinh},   {"ccos", mpc_cos},
      {"ccosh", mpc_cosh},   {"ctan", mpc_tan},   {"ctanh", mpc_tanh},   {"casin", mpc_asin},
      {"casinh", mpc_asinh}, {"cacos", mpc_acos}, {"cacosh", mpc_acosh}, {"catan", mpc_atan},
      {"catanh", mpc_atanh}};
  mpc_t z;
  mpc_init2(z, 70);
  const std::unique_ptr<__mpc_struct, decltype(&mpc_clear)> owner(z, mpc_clear);
  for (const auto& [name, function] : functions) {
    const Operation call = find_operation(name);
    // Near 0, the side of a part changes where x² = 3y², and where y² = 3x².
    std::vector<std::pair<double, double>> places{{0x1.bb67ae8584caap-200, 0x1p-200},
                                                  {-0x1.bb67ae8584cabp-200, 0x1p-200},
                                                  {0x1p-300, -0x1.bb67ae8584caap-300},
                                                  {0x1p-300, 0x1.bb67ae8584cabp-300}};
    for (const Input& input : aimed_inputs(find_operation(name + "f16"), 150, 3))
      places.emplace_back(decode(FormatId::binary16, input[0]),
                          decode(FormatId::binary16, input[1]));
    for (const auto& [x, y] : places) {
      if (std::abs(x) + std::abs(y) > 200) continue;
      const Input input{FPBits(x).bits(), FPBits(y).bits()};
      mpc_set_d_d(z, x, y, MPC_RNDNN);
      const int ternary = function(z, z, MPC_RNDZZ);
      for (const Operation& part : call.outputs()) {
        const bool real = part.result_index() == 0;
        Real expected(70);
        mpfr_set(expected.get(), real ? mpc_realref(z) : mpc_imagref(z), MPFR_RNDN);
        round_to_odd(expected, real ? MPC_INEX_RE(ternary) : MPC_INEX_IM(ternary));
        ASSERT_EQ(hex_digits(exact_value(part, input, 70), 20), hex_digits(expected, 20))
            << part.label() << part.call(input);
      }
    }
  }
}

TEST(References, OfBesselFunctionsAgreeWithMpfr) {
  for (const auto& [name, function] : {std::pair{"jn", &mpfr_jn}, {"yn", &mpfr_yn}}) {
    for (const int order : {-3, -2, 2, 7}) {
      for (const double x : {-2.5, 0x1p-40, 0.3, 31.0, 0x1.7p127}) {
        Real expected(70);
        round_to_odd(expected, function(expected, order, Real(53, x), MPFR_RNDZ));
        const Input input{static_cast<std::uint32_t>(order), FPBits(x).bits()};
        EXPECT_EQ(hex_digits(exact_value(find_operation(name), input, 70), 20),
                  hex_digits(expected, 20));
      }
    }
  }
}

/// Right but at every 37th input, where its last bits are changed.
std::unique_ptr<Subject> mostly_right(const Operation& operation) {
  return std::make_unique<CpuSubject>(operation, SubjectInfo{}, [=](const Batch& batch) {
    const Rounding rounding = current_mode().rounding;
    const ScopedMode plain(Mode{});
    const auto judge = judge_for(operation);
    for (std::size_t i = 0; i < batch.count; ++i) {
      const Input input = input_at(operation.signature, batch, i);
      const auto noise = Random(static_cast<std::uint64_t>(input[0] * 65537 + input[1])).next();
      operation.result_type().store(
          judge->correct(input, rounding) ^ (noise % 37 == 0 ? noise >> 61 : 0),
          batch.results[operation.result_index()], i);
    }
  });
}

TEST(Grid, CountsAsMpfrDoes) {
  const std::vector<std::vector<std::string>> cases{
      {"powf16", "0.9:1.2", "-3:-2.95"},
      {"powbf16", "-4:-1", "100:130"},
      {"powf16", "-2.1:-1.9", "-26:-25.9"},
      {"hypotf16", "65000:inf", "2000:2100"},
      {"fdimbf16", "1:2", "-1e-38:-0.9e-38"},
      {"atan2bf16", "-0x1p-130:0x1p-126", "0.9:1.1"},
      {"remquof16", "100:120", "0.3:0.305"},
      {"copysignf16", "-inf:-60000", "-1e-7:1e-7"},
      {"frexpf", "-0x1p-140:0x1p-138"},
      {"lrintf", "8388000:8390000"},
      {"exp", "1:1.000000000001"},
      {"ldexpl",
       long_double_format == FormatId::x87 ? "1:1.00000000000000001"
                                           : "1:0x1.000000000000000000000000005cp0",
       "-16400:-16380"}};
  for (const auto& words : cases) {
    for (const Operation& operation : find_operation(words[0]).outputs()) {
      const auto subject = mostly_right(operation);
      const Trial trial{
          *subject, {{Rounding::nearest}, {Rounding::up, Denormals::ftz_daz}}, {.max_ulp = 2}};
      AuditRequest request;
      for (int k = 0; k < operation.arity(); ++k) {
        request.ranges.push_back(parse_range(operation, words[k + 1], k));
      }
      const Audit fast = run_audit(trial, request, {});
      request.oracle = Oracle::mpfr;
      const Audit plain = run_audit(trial, request, {});
      for (std::size_t mode = 0; mode < 2; ++mode) {
        EXPECT_TRUE(fast.rows.at(mode).is_exhaustive());
        EXPECT_EQ(fast.rows.at(mode).tally.inputs(), size_of(request.ranges));
        EXPECT_GT(plain.rows.at(mode).tally.misrounded(), 0U) << operation.label();
        expect_same_verdicts(fast.rows.at(mode).tally, plain.rows.at(mode).tally,
                             operation.label());
      }
    }
  }
}

}  // namespace
}  // namespace fpmath
