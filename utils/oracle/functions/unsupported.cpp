#include "fpmath/utils/oracle/functions/unsupported.h"

#include <algorithm>
#include <array>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline oracle {
namespace {

constexpr std::string_view decimal_reason = "it is decimal";
constexpr std::string_view alias_reason =
    "it is another name of the float, double or long double form; audit that with --symbol";

struct UnsupportedNames {
  /// Each may have a format's suffix.
  std::string_view stems;
  std::string_view reason;
};

constexpr std::array<UnsupportedNames, 9> unsupported_names{{
    {"nan", "it takes a string"},
    {"pow10", "it is an old name of exp10; audit that with --symbol"},
    {"fpclassify isfinite isinf isnormal issubnormal iszero signbit isgreater isgreaterequal "
     "isless "
     "islessequal islessgreater isunordered iseqsig cmplx",
     "it is a macro"},
    {"feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept fegetexceptflag fegetmode "
     "fegetround feholdexcept feraiseexcept fesetenv fesetexcept fesetexceptflag fesetmode "
     "fesetround fetestexcept fetestexceptflag feupdateenv matherr",
     "it concerns the floating-point environment"},
    {"quantize samequantum quantum llquantexp encodedec decodedec encodebin decodebin",
     decimal_reason},
    {"strtof strtod strtold strtof128 strfromf strfromd strfroml strfromf128 atof",
     "it converts text"},
    {"cerf cerfc cexp2 cexpm1 clog1p clog2 clgamma ctgamma", "it is a name that C only reserves"},
    {"assoc_laguerre assoc_legendre beta comp_ellint_1 comp_ellint_2 comp_ellint_3 cyl_bessel_i "
     "cyl_bessel_j cyl_bessel_k cyl_neumann ellint_1 ellint_2 ellint_3 expint hermite laguerre "
     "legendre lerp midpoint riemann_zeta sph_bessel sph_legendre sph_neumann",
     "it belongs to C++ alone"},
    {"gamma_r", "it is an old name of lgamma_r; audit that with --symbol"},
}};

/// A suffix of a type that has no operations, and why.
struct ForeignType {
  std::string_view suffix;
  std::string_view reason;
};

constexpr std::array<ForeignType, 8> foreign_types{
    {{"f32", alias_reason},
     {"f64", alias_reason},
     {"f32x", alias_reason},
     {"f64x", alias_reason},
     {"d32", decimal_reason},
     {"d64", decimal_reason},
     {"d128", decimal_reason},
     {"f128x", "it is in no format that fpmath has"}}};

bool is_type_suffix(std::string_view text) {
  return text == "l" || std::ranges::count(foreign_types, text, &ForeignType::suffix) > 0 ||
         std::ranges::any_of(all_formats,
                             [&](FormatId format) { return text == layout_of(format).suffix; });
}

/// For a form of `function` that names a foreign type, as `sinf32x` and `d32addd64` do.
std::string_view why_foreign(std::string_view c_name, const Function& function) {
  if (!c_name.ends_with(function.ending)) return "";
  c_name.remove_suffix(function.ending.size());
  const std::string_view stem =
      std::string_view(function.name).substr(0, function.name.size() - function.ending.size());
  const std::size_t at = c_name.find(stem);
  if (at == std::string_view::npos || (at != 0) != function.narrows()) return "";
  const std::string_view prefix = c_name.substr(0, at);
  const std::string_view suffix = c_name.substr(at + stem.size());
  if (!is_type_suffix(prefix) || !is_type_suffix(suffix)) return "";
  for (const ForeignType& type : foreign_types) {
    if (type.suffix == prefix || type.suffix == suffix) return type.reason;
  }
  return "";
}

}  // namespace

std::string_view why_unsupported(std::string_view c_name) {
  const std::string name = lower_case(c_name);
  for (const auto& [stems, reason] : unsupported_names) {
    for (const std::string& stem : split_words(stems)) {
      if (name.starts_with(stem) && is_type_suffix(name.substr(stem.size()))) return reason;
    }
  }
  for (const Function& function : all_functions()) {
    if (const std::string_view reason = why_foreign(name, function); !reason.empty()) return reason;
  }
  return "";
}

}  // namespace fpmath::inline oracle
