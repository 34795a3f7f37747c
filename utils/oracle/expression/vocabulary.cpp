#include "fpmath/utils/oracle/expression/vocabulary.h"

#include <algorithm>
#include <array>

#include "fpmath/utils/oracle/expression/bounds.h"
#include "fpmath/utils/oracle/types/series.h"

#include <arb_hypgeom.h>

namespace fpmath::inline oracle::expressions {
namespace {

constexpr double unbounded = __builtin_huge_val();
constexpr Interval all_reals{-unbounded, unbounded};
constexpr Interval about_zero{-0.5, 0.5};
constexpr Interval from_zero{0, unbounded};
constexpr Interval from_one{1, unbounded};
constexpr Interval from_minus_one{-1, unbounded};
constexpr Interval to_minus_one{-unbounded, -1};
constexpr Interval to_zero{-unbounded, 0};

// clang-format off
constexpr auto definition_table = std::to_array<Definition>({
  {"sigmoid", 1, "1/(1+exp(-x))", true},
  {"silu", 1, "x/(1+exp(-x))", true},
  {"gelu", 1, "x/2*erfc(-x/sqrt(2))", true},
  {"gelu_tanh", 1, "x/(1+exp(-2*sqrt(2/pi)*(x+0.044715*x^3)))", true},
  {"softplus", 1, "log1p(exp(x))", true},
  {"mish", 1, "x*tanh(softplus(x))", true},
  {"erfinv", 1, "x==0 ? x : abs(x)<1 ? open_erfinv(x) : abs(x)==1 ? x/0 : nan", true},
  {"reciprocal", 1, "1/x", true},

  {"e", 0, "exp(1)"},
  {"inf", 0, "1/0"},
  {"abs", 1, "x<0 ? -x : x==0 ? 0 : x"},
  {"fabs", 1, "abs(x)"},
  {"isnan", 1, "x!=x"},
  {"isinf", 1, "x==inf || x==-inf"},
  {"isfinite", 1, "x>-inf && x<inf"},
  {"signbit", 1, "x<0 || x==0 && 1/x<0"},
  {"copysign", 2, "signbit(y) ? -abs(x) : abs(x)"},
  {"max", 2, "x>y ? x : x<y ? y : x!=y ? nan : signbit(x) ? y : x"},
  {"min", 2, "-max(-x,-y)"},
  {"fmax", 2, "isnan(x) ? y : isnan(y) ? x : max(x,y)"},
  {"fmin", 2, "-fmax(-x,-y)"},
  {"clamp", 3, "min(max(x,y),z)"},
  {"saturate", 1, "clamp(x,lowest,largest)"},
  {"fma", 3, "x*y+z"},
  {"ceil", 1, "-floor(-x)"},
  {"trunc", 1, "x<0 ? ceil(x) : floor(x)"},
  {"roundeven", 1, "copysign(x-floor(x)==0.5 ? 2*floor(x/2+0.5) : floor(x+0.5), x)"},
  {"mod", 2, "x-y*floor(x/y)"},
});

// Each moves the constant that a function comes near into exact arithmetic, or spells out a
// function of two arguments. The calls in an identity have no identities themselves.
constexpr auto identity_table = std::to_array<Identity>({
  {"exp", about_zero, "1+expm1(x)"},
  {"exp2", about_zero, "1+exp2m1(x)"},
  {"exp10", about_zero, "1+exp10m1(x)"},
  {"expm1", to_minus_one, "exp(x)-1"},
  {"exp2m1", to_minus_one, "exp2(x)-1"},
  {"exp10m1", to_minus_one, "exp10(x)-1"},
  {"log", {0.5, 1.5}, "log1p(x-1)"},
  {"log2", {0.5, 1.5}, "log2p1(x-1)"},
  {"log10", {0.5, 1.5}, "log10p1(x-1)"},
  {"log1p", from_one, "log(1+x)"},
  {"cos", about_zero, "1-2*sin(x/2)^2"},
  {"cosh", about_zero, "1+2*sinh(x/2)^2"},
  {"cosh", all_reals, "(exp(x)+exp(-x))/2"},
  {"sinh", from_one, "(exp(x)-exp(-x))/2"},
  {"sinh", to_minus_one, "(exp(x)-exp(-x))/2"},
  {"tanh", from_one, "1-2/(exp(2*x)+1)"},
  {"tanh", to_minus_one, "2/(exp(-2*x)+1)-1"},
  {"erf", from_one, "1-erfc(x)"},
  {"erf", to_minus_one, "erfc(-x)-1"},
  {"erfc", about_zero, "1-erf(x)"},
  {"erfc", to_minus_one, "2-erfc(-x)"},
  {"pow", from_zero, "isnan(y) && x==1 ? 1 : exp(y*log(x))", true},
  {"pow", to_zero, "floor(y)!=y ? nan : (floor(y/2)==y/2 ? 1 : -1)*exp(y*log(-x))", true},
  {"hypot", all_reals, "sqrt(x*x+y*y)", true},
  {"atan2", all_reals, "signbit(y) ? atan(x/y)+(signbit(x) ? -pi : pi) : atan(x/y)", true},
  {"fmod", all_reals, "isinf(y) ? x : copysign(x-trunc(x/y)*y, x)", true},
});

constexpr auto monotone_table = std::to_array<Monotone>({
  {"exp", all_reals, true}, {"exp2", all_reals, true}, {"exp10", all_reals, true},
  {"expm1", all_reals, true}, {"exp2m1", all_reals, true}, {"exp10m1", all_reals, true},
  {"log", from_zero}, {"log2", from_zero}, {"log10", from_zero},
  {"log1p", from_minus_one}, {"log2p1", from_minus_one}, {"log10p1", from_minus_one},
  {"asin", {-1, 1}}, {"acos", {-1, 1}, false, -1}, {"atan", all_reals},
  {"asinpi", {-1, 1}}, {"acospi", {-1, 1}, false, -1}, {"atanpi", all_reals},
  {"sinh", all_reals, true}, {"tanh", all_reals},
  {"asinh", all_reals}, {"acosh", from_one}, {"atanh", {-1, 1}},
  {"erf", all_reals}, {"erfc", all_reals, true, -1}, {"open_erfinv", {-1, 1}},
  {"sqrt", from_zero}, {"rsqrt", from_zero, false, -1}, {"cbrt", all_reals},
});
// clang-format on

/// w = erfinv(x) solves w' = (√π/2) exp(w²). Each round of integration makes one more term right.
Series erfinv_series(const Series& x) {
  const auto bounds = Bounds::of(x[0], x.precision() + 64);
  if (!bounds || !bounds->is_above(-1) || !bounds->is_below(1)) return x.indeterminate();
  Ball start;
  arb_hypgeom_erfinv(start.get(), bounds->low().get(), x.precision());
  if (!bounds->is_point()) {
    Ball end;
    arb_hypgeom_erfinv(end.get(), bounds->high().get(), x.precision());
    arb_union(start.get(), start.get(), end.get(), x.precision());
  }
  Series w = x.constant(start);
  if (x.length() == 1) return w;
  const Series factor = sqrt(x.pi()) * x.constant(x[1]) * 0.5;
  for (slong k = 1; k < x.length(); ++k) {
    const Series known = w.with(k, x.precision());
    Ball term = (exp(known * known) * factor)[k - 1];
    arb_div_ui(term.get(), term.get(), k, x.precision());
    w.set(k, term);
  }
  return w;
}

bool is_among(const Function& function, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, function.name) > 0;
}

const Function& open_erfinv() {
  static const Function function{.name = "open_erfinv", .series = erfinv_series};
  return function;
}

}  // namespace

std::span<const Definition> definitions() { return definition_table; }
std::span<const Identity> identities() { return identity_table; }

const Monotone* monotone_named(std::string_view function) {
  const auto* found = std::ranges::find(monotone_table, function, &Monotone::function);
  return found != monotone_table.end() ? found : nullptr;
}

Interval domain_of(const Function& function) {
  if (const Monotone* monotone = monotone_named(function.name)) return monotone->domain;
  return is_among(function, {"y0", "y1"}) ? from_zero : all_reals;
}

std::optional<int> whole_derivatives_at(const Function& function) {
  if (is_among(function, {"log", "sqrt", "rsqrt"})) return 1;
  const bool at_zero =
      is_among(function, {"exp", "expm1", "log1p", "sin", "cos", "tan", "asin", "atan", "sinh",
                          "cosh", "tanh", "asinh", "atanh", "j0", "j1"});
  return at_zero ? std::optional(0) : std::nullopt;
}

bool is_within_one(const Function& function) {
  return is_among(function, {"sin", "cos", "sinpi", "cospi", "j0", "j1"});
}

int parity_of(const Function& function) {
  if (is_among(function, {"cos", "cospi", "cosh", "j0"})) return 1;
  const bool odd =
      is_among(function, {"sin", "sinpi", "tan", "tanpi", "asin", "asinpi", "atan", "atanpi",
                          "sinh", "tanh", "asinh", "atanh", "erf", "cbrt", "j1"});
  return odd ? -1 : 0;
}

std::span<const Function* const> callable_functions() {
  static const std::vector<const Function*> callable = [] {
    std::vector<const Function*> found{&open_erfinv()};
    for (const Function& function : all_functions()) {
      const bool smooth = function.prototype == "T(T)" && function.series && !function.is_exact() &&
                          !function.reads_rounding;
      if (function.narrows() || !function.output.empty()) continue;
      if (smooth || monotone_named(function.name) != nullptr ||
          std::ranges::count(identity_table, function.name, &Identity::function) > 0) {
        found.push_back(&function);
      }
    }
    return found;
  }();
  return callable;
}

bool has_mpfr(const Function& function) { return &function != &open_erfinv(); }

}  // namespace fpmath::inline oracle::expressions
