#include "fpmath/utils/oracle/types/real.h"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace fpmath::inline oracle {

void round_to_odd(Real& x, int ternary) {
  if (ternary == 0 || mpfr_min_prec(x) == mpfr_get_prec(x.get())) return;
  // This also moves a zero, left by an underflow of MPFR's own range, off zero.
  if (mpfr_signbit(x.get()) != 0) {
    mpfr_nextbelow(x);
  } else {
    mpfr_nextabove(x);
  }
}

Int128 take_nearest_integer(Real& x) {
  Int128 whole = 0;
  // Each step is exact.
  if (mpfr_regular_p(x.get()) && mpfr_get_exp(x.get()) > 62) {
    mpfr_div_2ui(x.get(), x.get(), 61, MPFR_RNDN);
    whole = take_nearest_integer(x) * (Int128{1} << 61);
    mpfr_mul_2ui(x.get(), x.get(), 61, MPFR_RNDN);
  }
  const long low = mpfr_get_si(x, MPFR_RNDN);
  mpfr_sub_si(x, x, low, MPFR_RNDN);
  return whole + low;
}

std::optional<Real> parse_real(const std::string& text) {
  Real x(256);
  char* end = nullptr;
  const int ternary = mpfr_strtofr(x, text.c_str(), &end, 0, MPFR_RNDZ);
  if (text.empty() || end != text.c_str() + text.size()) return std::nullopt;
  round_to_odd(x, ternary);
  return x;
}

std::string decimal(const Real& x, int digits, mpfr_rnd_t rounding) {
  std::array<char, 256> text{};
  mpfr_snprintf(text.data(), text.size(), "%.*R*g", digits, rounding, x.get());
  return text.data();
}

std::string hex_digits(const Real& x, int digits) {
  if (!mpfr_regular_p(x.get())) return decimal(x, 1);
  const mpfr_exp_t exponent = mpfr_get_exp(x.get()) - 1;
  Real significand = x;
  mpfr_set_exp(significand.get(), 1);
  std::array<char, 256> text{};
  mpfr_exp_t point = 0;
  std::string_view all = mpfr_get_str(text.data(), &point, 16, digits + 1, significand, MPFR_RNDZ);
  all = all.substr(0, all.find_last_not_of('0') + 1);
  const std::string_view fraction = all.substr(all.find('1') + 1);
  return fmt::format("{}0x1{}{}p{:+}", all.starts_with('-') ? "-" : "", fraction.empty() ? "" : ".",
                     fraction, exponent);
}

}  // namespace fpmath::inline oracle
