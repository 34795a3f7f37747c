// The table's entries for complex.h. MPC gives the values, and C's Annex G what is left open.
#include "fpmath/utils/oracle/functions/families.h"
#include "fpmath/utils/oracle/mpfr/complex_parts.h"
#include "fpmath/utils/oracle/types/series.h"

#include <mpc.h>

#include <algorithm>

namespace fpmath::inline oracle {
namespace {

/// Owns an MPC number.
class Complex {
 public:
  Complex(mpfr_prec_t real, mpfr_prec_t imaginary) { mpc_init3(value_, real, imaginary); }
  /// The call's arguments from `first` on.
  Complex(const Call& call, std::size_t first)
      : Complex(mpfr_get_prec(call[first]), mpfr_get_prec(call[first + 1])) {
    mpc_set_fr_fr(value_, call[first], call[first + 1], MPC_RNDNN);
  }
  ~Complex() { mpc_clear(value_); }
  Complex(const Complex&) = delete;
  Complex& operator=(const Complex&) = delete;

  [[nodiscard]] mpc_ptr get() { return value_; }

 private:
  mpc_t value_;
};

using ComplexUnary = int (*)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
/// MPC's function, and perhaps formulas for its parts.
struct Oracles {
  ComplexUnary function;
  complex_parts::Part real{};
  complex_parts::Part imaginary{};
};

using Cases = std::vector<SpecialCase>;

/// One part of what `compute(result, call, mode)` gives. The other part gets only a few bits.
/// `off_the_axes`, if there is one, takes its place where it can.
template <typename Compute>
Evaluator part_of(bool imaginary, Compute compute, complex_parts::Part off_the_axes = {}) {
  return [=](mpfr_ptr y, const Call& call, mpfr_rnd_t mode) {
    if (off_the_axes.can_round() && mpfr_regular_p(call[0]) && mpfr_regular_p(call[1])) {
      return off_the_axes.round(y, call[0], call[1], mode);
    }
    const mpfr_prec_t wanted = mpfr_get_prec(y);
    Complex result(imaginary ? 2 : wanted, imaginary ? wanted : 2);
    const int ternary = compute(result.get(), call, MPC_RND(mode, mode));
    mpfr_set(y, imaginary ? mpc_imagref(result.get()) : mpc_realref(result.get()), mode);
    return imaginary ? MPC_INEX_IM(ternary) : MPC_INEX_RE(ternary);
  };
}

// MPC gives C11's NaN in the places where C17 has a number.
template <bool Hyperbolic>
int tangent(mpc_ptr result, mpc_srcptr z, mpc_rnd_t mode) {
  const int ternary = (Hyperbolic ? mpc_tanh : mpc_tan)(result, z, mode);
  mpfr_srcptr zero = Hyperbolic ? mpc_realref(z) : mpc_imagref(z);
  if (mpfr_zero_p(zero))
    mpfr_set(Hyperbolic ? mpc_realref(result) : mpc_imagref(result), zero, MPFR_RNDN);
  return ternary;
}

int inverse_cosh(mpc_ptr result, mpc_srcptr z, mpc_rnd_t mode) {
  const int ternary = mpc_acosh(result, z, mode);
  if (!mpfr_zero_p(mpc_realref(z)) || !mpfr_nan_p(mpc_imagref(z))) return ternary;
  return MPC_INEX(0, mpfr_acos(mpc_imagref(result), mpc_realref(z), MPC_RND_IM(mode)));
}

/// The cases of -i f(iz), or of f(iz): the arguments change places.
Cases turned(Cases cases) {
  for (SpecialCase& special : cases) std::swap(special.arguments[0], special.arguments[1]);
  return cases;
}

void add_complex(std::vector<Function>& table, std::string name, Oracles oracles,
                 const Cases& real = {}, const Cases& imaginary = {},
                 CRules rules = CRules::complex) {
  const auto compute = [=](mpc_ptr result, const Call& call, mpc_rnd_t mode) {
    return oracles.function(result, Complex(call, 0).get(), mode);
  };
  const auto part = [&](bool is_imaginary, complex_parts::Part formula, const Cases& cases) {
    Function function{.value = part_of(is_imaginary, compute, formula), .special_cases = cases};
    if (formula.formula != nullptr)
      function.series_of_any = [=](std::span<const Series> z) {
        return formula.series(z[0], z[1]);
      };
    return function;
  };
  add_call(table, {.name = std::move(name), .prototype = "complex T(complex T)", .rules = rules},
           {{"real", part(false, oracles.real, real)},
            {"imaginary", part(true, oracles.imaginary, imaginary)}});
}

void add_power(std::vector<Function>& table) {
  const auto compute = [](mpc_ptr result, const Call& call, mpc_rnd_t mode) {
    Complex base(call, 0);
    Complex exponent(call, 2);
    if (mpfr_zero_p(call[1]) == 0 || mpfr_signbit(call[1]) == 0)
      return mpc_pow(result, base.get(), exponent.get(), mode);
    // For an exact power such as (-1 - 0i)^1.5, MPC takes the upper side of the branch cut. The
    // lower side is the mirror image of that.
    const mpfr_rnd_t wanted = MPC_RND_IM(mode);
    const mpfr_rnd_t mirrored = wanted == MPFR_RNDU   ? MPFR_RNDD
                                : wanted == MPFR_RNDD ? MPFR_RNDU
                                                      : wanted;
    for (mpc_ptr z : {base.get(), exponent.get()}) mpc_conj(z, z, MPC_RNDNN);
    const int ternary =
        mpc_pow(result, base.get(), exponent.get(), MPC_RND(MPC_RND_RE(mode), mirrored));
    mpc_conj(result, result, MPC_RNDNN);
    return MPC_INEX(MPC_INEX_RE(ternary), -MPC_INEX_IM(ternary));
  };
  const auto part = [&](bool imaginary) -> Evaluator {
    return
        [=, by_mpc = part_of(imaginary, compute)](mpfr_ptr y, const Call& call, mpfr_rnd_t mode) {
          const bool regular =
              std::ranges::all_of(call.arguments, [](mpfr_srcptr x) { return mpfr_regular_p(x); });
          return regular ? complex_parts::round_power(y, call.arguments, imaginary, mode)
                         : by_mpc(y, call, mode);
        };
  };
  // C allows cexp(c * clog(z)), so it fixes no special value, no sign of zero and no flag.
  constexpr Classes special = infinities | nans;
  constexpr Ruling open{.any_result = true, .raises = Raises::anything};
  const Cases cases{{{special}, open},
                    {{any_class, special}, open},
                    {{any_class, any_class, special}, open},
                    {{any_class, any_class, any_class, special}, open},
                    {{zeros, zeros}, open},
                    {{}, {.either_zero = true, .raises = Raises::anything}}};
  const auto series = [](bool imaginary) {
    return [=](std::span<const Series> z) { return complex_parts::power(z, imaginary); };
  };
  add_call(
      table,
      {.name = "cpow", .prototype = "complex T(complex T, complex T)", .rules = CRules::complex},
      {{"real", {.value = part(false), .series_of_any = series(false), .special_cases = cases}},
       {"imaginary",
        {.value = part(true), .series_of_any = series(true), .special_cases = cases}}});
}

void add_parts(std::vector<Function>& table) {
  const auto part = [](std::size_t i) {
    return [=](mpfr_ptr y, const Call& z, mpfr_rnd_t mode) { return mpfr_set(y, z[i], mode); };
  };
  const auto argument = [](mpfr_ptr y, mpfr_srcptr real, mpfr_srcptr imaginary, mpfr_rnd_t mode) {
    return mpfr_atan2(y, imaginary, real, mode);
  };
  constexpr std::string_view prototype = "T(complex T)";
  using Z = std::span<const Series>;
  // clang-format off
  table.insert(table.end(), {
    {.name = "cabs", .value = mpfr_hypot, .prototype = prototype,
     .series_of_any = [](Z z) { return modulus_of(z[0], z[1]); }},
    {.name = "carg", .value = argument, .prototype = prototype,
     .series_of_any = [](Z z) { return angle_of(z[0], z[1]); }},
    {.name = "creal", .value = part(0), .prototype = prototype, .quick = Quick::first, .rules = CRules::quiet},
    {.name = "cimag", .value = part(1), .prototype = prototype, .quick = Quick::second, .rules = CRules::quiet},
  });
  // clang-format on
  add_complex(table, "conj", {mpc_conj}, {}, {}, CRules::quiet);
  table.end()[-2].quick = Quick::first;
  table.back().quick = Quick::negated_second;
  add_complex(table, "cproj", {mpc_proj}, {}, {{{any_class, nans}, {.either_zero = true}}},
              CRules::exact);
  table.end()[-2].quick = Quick::projected_real;
  table.back().quick = Quick::projected_imaginary;
}

}  // namespace

std::vector<Function> complex_functions() {
  namespace parts = complex_parts;
  constexpr Ruling sign{.either_sign = true};
  constexpr Classes wild = infinities | nans;
  // C11 has a NaN here, and C17 a number.
  constexpr Ruling revised{.either_sign = true, .nan_too = true};

  std::vector<Function> table;
  add_parts(table);
  add_power(table);
  add_complex(table, "cexp", {mpc_exp, parts::exp_real, parts::exp_imaginary},
              {{{infinities, wild}, sign}}, {{{minus_infinity, wild}, sign}});
  add_complex(table, "clog", {mpc_log, parts::log_real, parts::log_imaginary});
  add_complex(table, "clog10", {mpc_log10, parts::log10_real, parts::log10_imaginary});
  add_complex(table, "csqrt", {mpc_sqrt, parts::sqrt_real, parts::sqrt_imaginary}, {},
              {{{minus_infinity, nans}, sign}});
  add_complex(table, "cacos", {mpc_acos, parts::acos_real, parts::acos_imaginary}, {},
              {{{infinities, nans}, sign}});
  add_complex(table, "cacosh", {inverse_cosh, parts::acosh_real, parts::acosh_imaginary}, {},
              {{{zeros, nans}, revised}});

  // Each circular function is its hyperbolic twin, turned by a quarter.
  const auto add_twins = [&](const std::string& name, Oracles circular, Oracles hyperbolic,
                             const Cases& real, const Cases& imaginary) {
    add_complex(table, name + 'h', hyperbolic, real, imaginary);
    const bool odd = name != "ccos";
    add_complex(table, name, circular, turned(odd ? imaginary : real),
                turned(odd ? real : imaginary));
  };
  add_twins("csin", {mpc_sin, parts::sinh_imaginary.turned(), parts::sinh_real.turned()},
            {mpc_sinh, parts::sinh_real, parts::sinh_imaginary},
            {{{zeros | infinities, wild}, sign}}, {});
  add_twins("ccos", {mpc_cos, parts::cosh_real.turned(), parts::cos_imaginary},
            {mpc_cosh, parts::cosh_real, parts::cosh_imaginary}, {{{infinities, infinities}, sign}},
            {{{zeros, wild}, sign}, {{nans, zeros}, sign}});
  add_twins("ctan", {tangent<false>, parts::tanh_imaginary.turned(), parts::tanh_real.turned()},
            {tangent<true>, parts::tanh_real, parts::tanh_imaginary}, {{{zeros, wild}, revised}},
            {{{infinities, wild}, sign}});
  add_twins("casin", {mpc_asin, parts::asinh_imaginary.turned(), parts::asinh_real.turned()},
            {mpc_asinh, parts::asinh_real, parts::asinh_imaginary}, {{{nans, infinities}, sign}},
            {});
  add_twins("catan", {mpc_atan, parts::atanh_imaginary.turned(), parts::atanh_real.turned()},
            {mpc_atanh, parts::atanh_real, parts::atanh_imaginary}, {{{nans, infinities}, sign}},
            {});
  return table;
}

}  // namespace fpmath::inline oracle
