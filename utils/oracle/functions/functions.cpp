#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/functions/families.h"
#include "fpmath/utils/oracle/functions/special_series.h"
#include "fpmath/utils/oracle/mpfr/ball_value.h"
#include "fpmath/utils/support/error.h"

#include <arb_hypgeom.h>

namespace fpmath::inline oracle {
namespace {

using X = const Series&;
using Others = std::span<const Ball>;
using All = std::span<const Series>;
using enum Oscillation::Shape;

int mpfr_log_abs_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

/// MPFR gives +inf for -0, where C and IEEE 754 give -inf.
int mpfr_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

Series odd(Series (*positive_side)(X), X x) {
  return arb_is_negative(x[0].get()) != 0 ? -positive_side(-x) : positive_side(x);
}
Series exp2(X x) { return exp(x * x.log_of(2)); }
Series exp10(X x) { return exp(x * x.log_of(10)); }
Series asinh_of_positive(X x) { return log1p(x + x * x / (sqrt(x * x + 1) + 1)); }
Series cbrt_of_positive(X x) { return exp(log(x) / x.constant(3)); }

Series atan2_at(X x, Others y) {
  Series angle = atan(x / x.constant(y[0]));
  if (arb_is_positive(y[0].get()) != 0) return angle;
  if (arb_contains_zero(x[0].get()) != 0) return x.indeterminate();
  return arb_is_positive(x[0].get()) != 0 ? angle + x.pi() : angle - x.pi();
}

/// A negative base has a power only if the exponent is whole.
Series power(X x, Others y) {
  if (arb_is_negative(x[0].get()) == 0 || arb_is_int(y[0].get()) == 0)
    return exp(log(x) * x.constant(y[0]));
  return arb_is_int_2exp_si(y[0].get(), 1) != 0 ? power(-x, y) : -power(-x, y);
}

/// For a power that is NaN at a negative base even if `y` is 0. Arb takes zero times anything for
/// zero.
Series power_from_log(X logarithm, Others y) {
  return logarithm.is_finite() ? exp(logarithm * logarithm.constant(y[0]))
                               : logarithm.indeterminate();
}

Series power_of_any(All x) { return exp(log(x[0]) * x[1]); }

/// MPFR's function of a number and an integer.
template <auto Compute>
int with_integer(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
  return Compute(y, x, mpfr_get_si(n, MPFR_RNDN), mode);
}

constexpr int most_bessel_order = 10'000;

/// An odd order changes the sign if it is negative, and that of J if `x` is.
template <auto Bessel>
Series in_any_order(X n, X x) {
  if (!(n[0].upper() <= most_bessel_order)) return x.indeterminate();
  const auto order = static_cast<int>(n[0].nearest());
  const bool is_mirrored = Bessel == bessel_j && arb_is_negative(x[0].get()) != 0;
  const Series value = Bessel(std::abs(order), is_mirrored ? -x : x);
  return order % 2 != 0 && (order < 0) != is_mirrored ? -value : value;
}

/// A Bessel function. MPFR's is slow for higher orders, and runs out of memory at some arguments.
template <auto Mpfr, auto Arb>
int of_order(mpfr_ptr y, mpfr_srcptr n, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (mpfr_cmpabs_ui(n, most_bessel_order) > 0)
    throw Error("a Bessel function's order is limited to {}", most_bessel_order);
  const long order = mpfr_get_si(n, MPFR_RNDN);
  const bool odd = order % 2 != 0;
  // At a huge argument, MPFR's asymptotic series needs few terms, and Arb as many bits as the
  // exponent.
  if (order == 0 || order == 1 || !mpfr_regular_p(x) || mpfr_get_exp(x) > 128 ||
      (Mpfr == mpfr_yn && mpfr_sgn(x) < 0)) {
    return Mpfr(y, order, x, mode);
  }
  return round_enclosure(y, mode, [&](X one) {
    Ball value = constant_of(x, one)[0];
    arb_abs(value.get(), value.get());
    Arb(value.get(), Ball(static_cast<double>(std::abs(order))).get(), value.get(),
        one.precision());
    return one.constant(value) * (odd && (order < 0) != (mpfr_sgn(x) < 0) ? -1 : 1);
  });
}

/// MPFR 4.2.0 gives 1 for powr(1, NaN).
int real_power(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_nan_p(y) ? mpfr_set(result, y, mode) : mpfr_powr(result, x, y, mode);
}

/// MPFR's own function has known faults in release 4.2.0.
int compound(mpfr_ptr y, mpfr_srcptr x, long n, mpfr_rnd_t mode) {
  Real base(mpfr_get_prec(x) + 2 + (mpfr_regular_p(x) ? std::abs(mpfr_get_exp(x)) : 0));
  mpfr_add_ui(base, x, 1, MPFR_RNDN);
  if (mpfr_nan_p(base.get()) || mpfr_sgn(base.get()) >= 0) return mpfr_pow_si(y, base, n, mode);
  mpfr_set_nan(y);
  return 0;
}

/// It is left open where the gamma function has no sign.
int sign_of_gamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (mpfr_nan_p(x) || (mpfr_sgn(x) < 0 && (mpfr_inf_p(x) || mpfr_integer_p(x) != 0))) {
    mpfr_set_nan(y);
    return 0;
  }
  if (mpfr_signbit(x) == 0) return mpfr_set_si(y, 1, mode);
  // It is negative from -1 to -0, and in every other interval below.
  Real half(mpfr_get_prec(x));
  mpfr_trunc(half.get(), x);
  mpfr_div_2ui(half.get(), half.get(), 1, MPFR_RNDN);
  return mpfr_set_si(y, mpfr_integer_p(half) != 0 ? -1 : 1, mode);
}

double furthest(Interval x) { return std::max(-x.low, x.high); }
bool always(Interval, double) { return true; }
bool beside_any(double, double) { return true; }
/// From a spacing of 2 on, every exponent is even.
bool of_one_sign(double base, double spacing) { return base > 0 || spacing >= 2; }
bool near_zero(Interval x, double) { return furthest(x) < 0.5; }
bool half_turns(Interval x, double spacing) { return near_zero(x, 0) || spacing >= 2; }
bool gamma_monotone(Interval x, double spacing) {
  return near_zero(x, 0) || x.low >= 2 || (x.high < 0 && spacing >= 1);
}
bool bessel_y_monotone(Interval x, double) { return x.high < 0.5; }

constexpr Oscillation circular(Oscillation::Shape shape, int parity, bool radians,
                               double offset = 0) {
  return {shape, radians ? 2 : 0.5, 1, parity, radians, offset};
}

template <int Order>
constexpr Oscillation hankel(int parity, double offset) {
  return {sine,
          hankel_from,
          1,
          parity,
          true,
          offset,
          [](X t) { return bessel_modulus(Order, t); },
          [](X t) { return bessel_phase(Order, t); }};
}

constexpr Interval positive{0.5, 2};
constexpr Interval above_minus_one{-0.5, 1};
constexpr Interval unit{-1, 1};

constexpr unsigned everywhere = on_every_device;
constexpr unsigned native = in_hip_native | in_opencl_native;

/// An oscillation that dies away has no sign at infinity.
constexpr SpecialCase dies_away{{infinities}, {.either_sign = true}};
/// Annex F gives most functions' values at zero, but not this one's.
constexpr SpecialCase unlisted_at_zero{{zeros}, {.unlisted = true}};

std::vector<SpecialCase> of_any_order() {
  return {{{any_class, infinities}, dies_away.ruling},
          {{zeros, nonzero_finite}, {.unlisted = true}}};
}

// clang-format off
std::vector<Function> elementary_functions() { return {
  {.name = "exp", .value = mpfr_exp, .series = [](X x) { return exp(x); }, .monotone = always,
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "exp2", .value = mpfr_exp2, .series = exp2, .monotone = always,
   .devices = everywhere | in_cuda_half | native},
  {.name = "exp10", .value = mpfr_exp10, .series = exp10, .monotone = always, .core{-4, 4},
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "expm1", .value = mpfr_expm1, .series = [](X x) { return expm1(x); }, .monotone = always,
   .devices = everywhere},
  {.name = "exp2m1", .value = mpfr_exp2m1, .series = [](X x) { return expm1(x * x.log_of(2)); },
   .monotone = always},
  {.name = "exp10m1", .value = mpfr_exp10m1, .series = [](X x) { return expm1(x * x.log_of(10)); },
   .monotone = always, .core{-4, 4}},

  // logbf16 is the binary16 form of logb.
  {.name = "log", .value = mpfr_log, .series = [](X x) { return log(x); }, .monotone = always,
   .core = positive, .devices = everywhere | in_cuda_fast | in_cuda_half | native,
   .irregular_names{{FormatId::bfloat16, "log_bf16"}}},
  {.name = "log2", .value = mpfr_log2, .series = [](X x) { return log(x) / x.log_of(2); },
   .monotone = always, .core = positive,
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "log10", .value = mpfr_log10, .series = [](X x) { return log(x) / x.log_of(10); },
   .monotone = always, .core = positive,
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "log1p", .value = mpfr_log1p, .series = [](X x) { return log1p(x); }, .monotone = always,
   .core = above_minus_one, .devices = everywhere},
  {.name = "log2p1", .value = mpfr_log2p1, .series = [](X x) { return log1p(x) / x.log_of(2); },
   .monotone = always, .core = above_minus_one},
  {.name = "log10p1", .value = mpfr_log10p1, .series = [](X x) { return log1p(x) / x.log_of(10); },
   .monotone = always, .core = above_minus_one},

  {.name = "sin", .value = mpfr_sin, .series = [](X x) { return sin(x); }, .monotone = near_zero,
   .oscillation = circular(sine, -1, true),
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "cos", .value = mpfr_cos, .series = [](X x) { return cos(x); }, .monotone = near_zero,
   .oscillation = circular(sine, 1, true, 0.5),
   .devices = everywhere | in_cuda_fast | in_cuda_half | native},
  {.name = "tan", .value = mpfr_tan, .series = [](X x) { return tan(x); }, .monotone = near_zero,
   .oscillation = circular(tangent, -1, true),
   .devices = everywhere | in_cuda_fast | in_opencl_native},
  {.name = "sinpi", .value = mpfr_sinpi, .series = [](X x) { return sin_pi(x); },
   .monotone = half_turns, .oscillation = circular(sine, -1, false), .period = 2,
   .devices = everywhere},
  {.name = "cospi", .value = mpfr_cospi, .series = [](X x) { return cos(x * x.pi()); },
   .monotone = half_turns, .oscillation = circular(sine, 1, false, 0.5), .period = 2,
   .devices = everywhere},
  {.name = "tanpi", .value = mpfr_tanpi, .series = [](X x) { return tan(x * x.pi()); },
   .monotone = half_turns, .oscillation = {tangent, 0.25, 1, -1}, .period = 2,
   .devices = in_hip | in_opencl},

  {.name = "asin", .value = mpfr_asin, .series = [](X x) { return asin(x); }, .monotone = always,
   .core = unit, .devices = everywhere},
  {.name = "acos", .value = mpfr_acos, .series = [](X x) { return acos(x); }, .monotone = always,
   .core = unit, .special_cases{unlisted_at_zero}, .devices = everywhere},
  {.name = "atan", .value = mpfr_atan, .series = [](X x) { return atan(x); }, .monotone = always,
   .devices = everywhere},
  {.name = "asinpi", .value = mpfr_asinpi, .series = [](X x) { return asin(x) / x.pi(); },
   .monotone = always, .core = unit, .devices = in_hip | in_opencl},
  {.name = "acospi", .value = mpfr_acospi, .series = [](X x) { return acos(x) / x.pi(); },
   .monotone = always, .core = unit, .special_cases{unlisted_at_zero}, .devices = in_hip | in_opencl},
  {.name = "atanpi", .value = mpfr_atanpi, .series = [](X x) { return atan(x) / x.pi(); },
   .monotone = always, .devices = in_hip | in_opencl},

  {.name = "sinh", .value = mpfr_sinh, .series = [](X x) { return x.apply(arb_poly_sinh_series); },
   .monotone = always, .devices = everywhere},
  {.name = "cosh", .value = mpfr_cosh, .series = [](X x) { return x.apply(arb_poly_cosh_series); },
   .monotone = always, .devices = everywhere},
  {.name = "tanh", .value = mpfr_tanh,
   .series = [](X x) { return odd([](X t) { return -expm1(t * -2) / (exp(t * -2) + 1); }, x); },
   .monotone = always, .devices = everywhere | in_cuda_fast | in_cuda_half},
  {.name = "asinh", .value = mpfr_asinh, .series = [](X x) { return odd(asinh_of_positive, x); },
   .monotone = always, .devices = everywhere},
  {.name = "acosh", .value = mpfr_acosh,
   .series = [](X x) { return log(x + sqrt(x - 1) * sqrt(x + 1)); }, .monotone = always,
   .core{1, 10}, .devices = everywhere},
  {.name = "atanh", .value = mpfr_atanh, .series = [](X x) { return (log1p(x) - log1p(-x)) * 0.5; },
   .monotone = always, .core = unit, .devices = everywhere},
}; }

std::vector<Function> other_unary_functions() { return {
  {.name = "erf", .value = mpfr_erf, .series = [](X x) { return x.apply(arb_hypgeom_erf_series); },
   .monotone = always, .core{-4, 4}, .devices = everywhere},
  {.name = "erfc", .value = mpfr_erfc,
   .series = [](X x) { return x.apply(arb_hypgeom_erfc_series); }, .monotone = always, .core{-2, 2},
   .special_cases{unlisted_at_zero}, .devices = everywhere},
  // Γ(-t) = -π / (t! sin πt).
  {.name = "tgamma", .value = mpfr_gamma, .series = gamma, .monotone = gamma_monotone,
   .oscillation = {vanishing, 64, 0, -1}, .core{0.5, 8}, .devices = everywhere},
  {.name = "lgamma", .value = mpfr_log_abs_gamma, .series = log_gamma, .monotone = gamma_monotone,
   .oscillation = {log_sine, 16, 0, 1, false, 0, [](X t) { return log(t.pi()) - log_gamma(t + 1); }},
   .core{0.5, 8}, .devices = everywhere},

  {.name = "cbrt", .value = mpfr_cbrt, .series = [](X x) { return odd(cbrt_of_positive, x); },
   .monotone = always, .devices = everywhere},
  {.name = "sqrt", .value = mpfr_sqrt, .series = [](X x) { return sqrt(x); }, .monotone = always,
   .core = positive, .rules = CRules::exact, .devices = everywhere | in_cuda_half | native},
  {.name = "rsqrt", .value = mpfr_rsqrt,
   .series = [](X x) { return x.apply(arb_poly_rsqrt_series); }, .monotone = always,
   .core = positive, .devices = everywhere | in_cuda_half | native},

  {.name = "j0", .value = mpfr_j0, .series = [](X x) { return bessel_j(0, x); },
   .monotone = near_zero, .oscillation = hankel<0>(1, 0.25), .rules = CRules::none,
   .special_cases{dies_away}, .devices = in_cuda | in_hip},
  {.name = "j1", .value = mpfr_j1, .series = [](X x) { return bessel_j(1, x); },
   .monotone = near_zero, .oscillation = hankel<1>(-1, -0.25), .rules = CRules::none,
   .special_cases{dies_away}, .devices = in_cuda | in_hip},
  {.name = "y0", .value = mpfr_y0, .series = [](X x) { return bessel_y(0, x); },
   .monotone = bessel_y_monotone, .oscillation = hankel<0>(0, -0.25), .core{0.5, 10},
   .rules = CRules::none, .special_cases{dies_away}, .devices = in_cuda | in_hip},
  {.name = "y1", .value = mpfr_y1, .series = [](X x) { return bessel_y(1, x); },
   .monotone = bessel_y_monotone, .oscillation = hankel<1>(0, -0.75), .core{0.5, 10},
   .rules = CRules::none, .special_cases{dies_away}, .devices = in_cuda | in_hip},
}; }

std::vector<Function> binary_functions() { return {
  {.name = "pow", .value = mpfr_pow, .quick = Quick::pow,
   .series = power, .series_of_any = power_of_any, .monotone = always,
   .monotone_in_second = of_one_sign, .core{0.125, 8},
   .special_cases{{{zeros, minus_infinity}, {.may_be_pole = true}}, {{plus_one}, {.prescribed = true}}},
   .devices = everywhere | in_cuda_fast},
  {.name = "atan2", .value = mpfr_atan2, .quick = Quick::atan2, .series = atan2_at,
   .series_of_any = [](All x) { return angle_of(x[1], x[0]); },
   .monotone = always, .monotone_in_second = beside_any, .devices = everywhere},
  {.name = "hypot", .value = mpfr_hypot, .quick = Quick::hypot,
   .series = [](X x, Others y) { return sqrt(x * x + x.constant(y[0] * y[0])); },
   .series_of_any = [](All x) { return modulus_of(x[0], x[1]); },
   .monotone = always, .monotone_in_second = beside_any, .devices = everywhere},
  {.name = "fmod", .value = mpfr_fmod, .quick = Quick::fmod, .rules = CRules::exact, .devices = everywhere},
  {.name = "remainder", .value = mpfr_remainder, .quick = Quick::remainder,
   .rules = CRules::exact, .devices = everywhere},
  {.name = "atan2pi", .value = mpfr_atan2pi, .quick = Quick::atan2pi,
   .series = [](X x, Others y) { return atan2_at(x, y) / x.pi(); },
   .series_of_any = [](All x) { return angle_of(x[1], x[0]) / x[0].pi(); },
   .monotone = always, .monotone_in_second = beside_any, .devices = in_hip | in_opencl},
  {.name = "powr", .value = real_power, .quick = Quick::powr,
   .series = [](X x, Others y) { return power_from_log(log(x), y); },
   .series_of_any = power_of_any, .monotone = always, .monotone_in_second = of_one_sign,
   .core{0.125, 8},
   .special_cases{{{zeros, minus_infinity}, {.may_be_pole = true}},
                  {{minus_one | minus_other | minus_infinity, nans}, {.raises = Raises::maybe_invalid}},
                  {{plus_one}, {.prescribed = true}}}, .devices = in_hip | in_opencl},
  {.name = "pown", .value = with_integer<mpfr_pow_si>, .prototype = "T(T, long long)",
   .older_prototype = "T(T, int)", .series = power, .monotone = always, .core{0.125, 8}, .devices = in_opencl},
  {.name = "rootn", .value = with_integer<mpfr_rootn_si>, .prototype = "T(T, long long)",
   .older_prototype = "T(T, int)",
   .series = [](X x, Others n) { return exp(log(x) / x.constant(n[0])); }, .monotone = always,
   .core{0.125, 8},
   .special_cases{{{nans, zeros}, {.raises = Raises::maybe_invalid}}}, .devices = in_opencl},
  {.name = "compoundn", .value = with_integer<compound>, .prototype = "T(T, long long)",
   .series = [](X x, Others n) { return power_from_log(log1p(x), n); }, .monotone = always,
   .core = above_minus_one, .special_cases{{{zeros, nonzero_finite}, {.unlisted = true}}}},
  {.name = "jn", .value = of_order<mpfr_jn, arb_hypgeom_bessel_j>,
   .prototype = "T(int, T)", .integers{{-20, 20}},
   .series_of_any = [](All x) { return in_any_order<bessel_j>(x[0], x[1]); },
   .rules = CRules::none, .special_cases = of_any_order(),
   .devices = in_cuda},
  {.name = "yn", .value = of_order<mpfr_yn, arb_hypgeom_bessel_y>,
   .prototype = "T(int, T)", .integers{{-20, 20}},
   .series_of_any = [](All x) { return in_any_order<bessel_y>(x[0], x[1]); },
   .core{0.5, 10}, .rules = CRules::none,
   .special_cases = of_any_order(), .devices = in_cuda},
}; }
// clang-format on

std::vector<Function> whole_table() {
  std::vector<Function> table = elementary_functions();
  std::ranges::move(other_unary_functions(), std::back_inserter(table));
  std::ranges::move(binary_functions(), std::back_inserter(table));
  const auto entry = [&](std::string_view name) {
    return *std::ranges::find(table, name, &Function::name);
  };
  add_call(table,
           {.name = "sincos",
            .prototype = "void(T, T*, T*)",
            .devices = in_cuda | in_cuda_fast | in_opencl},
           {{"sin", entry("sin")}, {"cos", entry("cos")}});
  add_call(table, {.name = "sincospi", .prototype = "void(T, T*, T*)", .devices = in_cuda},
           {{"sin", entry("sinpi")}, {"cos", entry("cospi")}});
  add_call(table,
           {.name = "lgamma_r", .ending = "_r", .prototype = "T(T, int*)", .devices = in_opencl},
           {{"lgamma", entry("lgamma")},
            {"sign", {.value = sign_of_gamma, .quick = Quick::sign_of_gamma}}});
  add_call(table, {.name = "logp1"}, {{"", entry("log1p")}});
  add_call(table, {.name = "gamma", .rules = CRules::none}, {{"", entry("lgamma")}});
  for (const auto family : {exact_functions, complex_functions}) {
    std::ranges::move(family(), std::back_inserter(table));
  }
  return table;
}

}  // namespace

std::span<const Function> all_functions() {
  static const std::vector<Function> functions = whole_table();
  return functions;
}

}  // namespace fpmath::inline oracle
