#include "fpmath/utils/oracle/mpfr/complex_parts.h"

#include <utility>

#include "fpmath/utils/oracle/mpfr/ball_value.h"

namespace fpmath::inline oracle::complex_parts {
namespace {

using S = const Series&;

bool is_below_zero(S x) { return arb_is_negative(x[0].get()) != 0; }
Series size_of(S x) { return is_below_zero(x) ? -x : x; }
Series with_sign(S size, S of) { return is_below_zero(of) ? -size : size; }

/// Rounds `base` plus `formula(x, y)`.
template <typename Formula>
int rounded(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode, const Formula& formula,
            long base = 0) {
  return round_enclosure(
      result, mode, [&](S one) { return formula(constant_of(x, one), constant_of(y, one)); }, base);
}

/// From 2^32 on, every part that holds e^x is beyond MPFR's range, so there x stops growing.
Series bounded(S x) { return x[0].lower() > 0x1p32 ? with_sign(x.constant(0x1p32), x) : x; }
Series bounded_sinh(S x) { return bounded(x).apply(arb_poly_sinh_series); }
Series bounded_cosh(S x) { return bounded(x).apply(arb_poly_cosh_series); }

Series angle_of(S x, S y) {
  Ball angle;
  arb_atan2(angle.get(), y[0].get(), x[0].get(), x.precision());
  return x.constant(angle);
}

/// The real part and the size of the imaginary part of the root of x + iy.
std::pair<Series, Series> root_of(S x, S y) {
  const Series larger = sqrt((sqrt(x * x + y * y) + size_of(x)) * 0.5);
  const Series smaller = size_of(y) / (larger * 2);
  return is_below_zero(x) ? std::pair(smaller, larger) : std::pair(larger, smaller);
}

/// With Kahan's roots of 1 - z and 1 + z: the size of the imaginary part of asin z and acos z.
Series inverse_height(S x, S y) {
  const auto [a, b] = root_of(1 - x, y);
  const auto [c, d] = root_of(x + 1, y);
  const Series t = a * d + b * c;
  return log1p(t + t * t / (sqrt(t * t + 1) + 1));
}

Series acos_angle(S x, S y) { return atan(root_of(1 - x, y).first / root_of(x + 1, y).first) * 2; }

}  // namespace

int exp_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return exp(bounded(a)) * cos(b); });
}

int exp_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return exp(bounded(a)) * sin(b); });
}

int sinh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return bounded_sinh(a) * cos(b); });
}

int sinh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return bounded_cosh(a) * sin(b); });
}

int cosh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return bounded_cosh(a) * cos(b); });
}

int cosh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return bounded_sinh(a) * sin(b); });
}

int cos_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return -bounded_sinh(b) * sin(a); });
}

int power(mpfr_ptr result, const std::array<mpfr_srcptr, 4>& arguments, bool imaginary,
          mpfr_rnd_t mode) {
  return rounded(result, arguments[0], arguments[1], mode, [&](S x, S y) {
    const Series c = constant_of(arguments[2], x);
    const Series d = constant_of(arguments[3], x);
    const Series log_size = log(x * x + y * y) * 0.5;
    const Series angle = angle_of(x, y);
    const Series turn = d * log_size + c * angle;
    return exp(bounded(c * log_size - d * angle)) * (imaginary ? sin(turn) : cos(turn));
  });
}

// tanh z = (sinh x cosh x + i sin y cos y) / (sinh² x + cos² y).
int tanh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  const bool near_one = mpfr_cmpabs_ui(x, 1) > 0;
  const auto formula = [=](S a, S b) {
    const Series s = size_of(bounded_sinh(a));
    const Series c = cos(b);
    const Series cosh = sqrt(s * s + 1);
    return with_sign((near_one ? s / (s + cosh) - c * c : s * cosh) / (s * s + c * c), a);
  };
  return rounded(result, x, y, mode, formula, near_one ? mpfr_sgn(x) : 0);
}

int tanh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) {
    const Series s = bounded_sinh(a);
    const Series c = cos(b);
    return sin(b) * c / (s * s + c * c);
  });
}

int atanh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) {
    const Series gap = 1 - size_of(a);
    return with_sign(log1p(size_of(a) * 4 / (gap * gap + b * b)) * 0.25, a);
  });
}

int atanh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode,
                 [](S a, S b) { return angle_of((1 - a) * (a + 1) - b * b, b * 2) * 0.5; });
}

int asinh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return with_sign(inverse_height(b, a), a); });
}

int asinh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S re, S im) {
    const auto [a, b] = root_of(1 - im, re);
    const auto [c, d] = root_of(im + 1, re);
    return atan(im / (a * c + b * d));
  });
}

int acos_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, acos_angle);
}

int acos_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return -with_sign(inverse_height(a, b), b); });
}

int acosh_real(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, inverse_height);
}

int acosh_imaginary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return rounded(result, x, y, mode, [](S a, S b) { return with_sign(acos_angle(a, b), b); });
}

}  // namespace fpmath::inline oracle::complex_parts
