#include "fpmath/utils/inputs/landmarks.h"

#include <cmath>
#include <utility>

#include "fpmath/utils/oracle/mpfr/exact.h"

namespace fpmath::inline inputs {
namespace {

std::vector<Ordinal> with_negatives(std::vector<Ordinal> points) {
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) points.push_back(~points[i]);
  return points;
}

/// The widest formats have too many binades to visit each.
bool is_sampled(const FormatLayout& info, int exponent) {
  return info.width <= 64 || std::abs(exponent) <= 160 || exponent % 61 == 0 ||
         exponent <= info.emin || exponent == info.emax;
}

Real scaled(Real x, int exponent) {
  mpfr_mul_2si(x.get(), x.get(), exponent, MPFR_RNDN);
  return x;
}

}  // namespace

std::vector<Ordinal> special_values(const NumberLine& line) {
  const FormatLayout& info = line.info();
  const auto normal = static_cast<Ordinal>(info.min_normal());
  const auto infinity = static_cast<Ordinal>(info.infinity());
  const Ordinal one = line.round(1.0);
  const Ordinal all_even = line.round(std::ldexp(1, info.precision));
  std::vector<Ordinal> points{0,
                              1,
                              normal - 1,
                              normal,
                              one - 1,
                              one,
                              one + 1,
                              all_even - 1,
                              all_even,
                              infinity - 1,
                              infinity,
                              infinity + normal / 4,
                              infinity + normal / 2};
  for (const double x : {0.001, 0.5, 1.5, 2.0, 3.0, 90.0, 1000.5}) points.push_back(line.round(x));
  return with_negatives(points);
}

std::vector<Ordinal> exact_cases(const NumberLine& line) {
  const FormatLayout& info = line.info();
  std::vector<Ordinal> points;
  for (int exponent = info.emin - info.fraction_width(); exponent <= info.emax; ++exponent) {
    if (is_sampled(info, exponent)) points.push_back(line.round(scaled(Real(2, 1), exponent)));
  }
  double power_of_ten = 1;
  for (int k = 1; k <= 200; ++k) {
    for (const double x : {k / 4.0, 1.0 * k, 1.0 * k * k, 1.0 * k * k * k})
      points.push_back(line.round(x));
    if (k <= 22) points.push_back(line.round(power_of_ten *= 10));
  }
  return with_negatives(points);
}

/// The denominators of the continued fraction of spacing / (π/2) are the significands that come
/// closest. Each is scaled into its own binade, which may be a lower one.
std::vector<Ordinal> near_multiples_of_half_pi(const NumberLine& line) {
  const FormatLayout& info = line.info();
  const mpfr_prec_t precision = info.emax + 4 * info.precision;
  Real half_pi(precision);
  mpfr_const_pi(half_pi, MPFR_RNDN);
  mpfr_div_2ui(half_pi.get(), half_pi.get(), 1, MPFR_RNDN);
  std::vector<Ordinal> points;
  for (int spacing = -info.fraction_width(); spacing + info.precision <= info.emax + 1; ++spacing) {
    if (!is_sampled(info, spacing)) continue;
    Real ratio = scaled(Real(precision, 1), spacing);
    mpfr_div(ratio, ratio, half_pi, MPFR_RNDN);
    Real rest(4L * info.precision);
    mpfr_frac(rest, ratio, MPFR_RNDN);
    Real earlier(info.precision, 0);
    Real significand(info.precision, 1);
    while (!mpfr_zero_p(rest.get())) {
      mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
      Real next(info.precision);
      mpfr_rint_floor(next, rest, MPFR_RNDZ);
      mpfr_fma(next, next, significand, earlier, MPFR_RNDZ);
      if (mpfr_get_exp(next.get()) > info.precision) break;
      earlier = std::exchange(significand, next);
      mpfr_frac(rest, rest, MPFR_RNDN);
    }
    points.push_back(line.round(scaled(significand, spacing)));
    points.push_back(line.round(scaled(earlier, spacing)));
  }
  return with_negatives(points);
}

std::vector<Ordinal> sign_changes(const Operation& operation) {
  const NumberLine line(operation.format);
  const auto is_negative = [&](Ordinal x) {
    const Real value = guiding_value(operation, {line.encoding(x)}, 8);
    return !mpfr_nan_p(value.get()) && mpfr_signbit(value.get()) != 0;
  };
  std::vector<Ordinal> points;
  // The grid avoids the integers and halves, where zeros and poles tend to be.
  Ordinal left = line.round(-32 - 1 / 32.0);
  bool negative = is_negative(left);
  for (int step = -512; step <= 512; ++step) {
    const Ordinal right = line.round(step / 16.0 + 1 / 32.0);
    if (is_negative(right) != negative) {
      points.push_back(
          bisect({left, right}, [&](Ordinal x) { return is_negative(x) == negative; }));
      negative = !negative;
    }
    left = right;
  }
  return points;
}

}  // namespace fpmath::inline inputs
