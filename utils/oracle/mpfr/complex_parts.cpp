#include "fpmath/utils/oracle/mpfr/complex_parts.h"

#include <algorithm>
#include <utility>

#include "fpmath/utils/oracle/mpfr/ball_value.h"

namespace fpmath::inline oracle::complex_parts {
namespace {

using S = const Series&;
using enum Part::Kind;

bool is_below_zero(S x) { return arb_is_negative(x[0].get()) != 0; }
/// Nothing is known if `of` may have either sign.
Series signed_as(S size, S of) {
  if (arb_contains_zero(of[0].get()) != 0) return size.indeterminate();
  return is_below_zero(of) ? -size : size;
}
Series size_of(S x) { return signed_as(x, x); }

/// The sign of `x` if it is surely beyond 1 in size, and otherwise 0.
int sign_beyond_one(const Ball& x) {
  return arb_gt(x.get(), Ball(1).get()) != 0 ? 1 : arb_lt(x.get(), Ball(-1).get()) != 0 ? -1 : 0;
}

/// From 2^32 on, every part that holds e^x is beyond MPFR's range, so there x stops growing.
Series bounded(S x) { return x[0].lower() > 0x1p32 ? signed_as(x.constant(0x1p32), x) : x; }
Series bounded_sinh(S x) { return bounded(x).apply(arb_poly_sinh_series); }
Series bounded_cosh(S x) { return bounded(x).apply(arb_poly_cosh_series); }
Series log_size(S x, S y) { return log(x * x + y * y) * 0.5; }

/// The real part and the size of the imaginary part of the root of x + iy. Both ways hold for any
/// x, but each cancels on one side of 0.
std::pair<Series, Series> root_of(S x, S y) {
  const bool is_left = is_below_zero(x);
  const Series larger = sqrt((modulus_of(x, y) + (is_left ? -x : x)) * 0.5);
  const Series smaller = size_of(y) / (larger * 2);
  return is_left ? std::pair(smaller, larger) : std::pair(larger, smaller);
}

/// With Kahan's roots of 1 - z and 1 + z: the size of the imaginary part of asin z and acos z.
Series inverse_height(S x, S y) {
  const auto [a, b] = root_of(1 - x, y);
  const auto [c, d] = root_of(x + 1, y);
  const Series t = a * d + b * c;
  return log1p(t + t * t / (sqrt(t * t + 1) + 1));
}

Series acos_angle(S x, S y) { return atan(root_of(1 - x, y).first / root_of(x + 1, y).first) * 2; }

// tanh z = (sinh x cosh x + i sin y cos y) / (sinh² x + cos² y).
Series real_tanh(S x, S y) {
  const Series s = bounded_sinh(size_of(x));
  const Series c = cos(y);
  const Series cosh = sqrt(s * s + 1);
  const bool is_near_one = sign_beyond_one(x[0]) != 0;
  return signed_as((is_near_one ? s / (s + cosh) - c * c : s * cosh) / (s * s + c * c), x);
}

Series imaginary_tanh(S x, S y) {
  const Series s = bounded_sinh(x);
  const Series c = cos(y);
  return sin(y) * c / (s * s + c * c);
}

Series real_atanh(S x, S y) {
  const Series gap = 1 - size_of(x);
  return signed_as(log1p(size_of(x) * 4 / (gap * gap + y * y)) * 0.25, x);
}

Series imaginary_asinh(S x, S y) {
  const auto [a, b] = root_of(1 - y, x);
  const auto [c, d] = root_of(y + 1, x);
  return atan(y / (a * c + b * d));
}

/// A part of exp((size + i angle) (c + id)), with the precision of `c`. Only the result's angle,
/// the *turn*, gets all the bits of `size` and `angle`.
Series power_from(S size, S angle, S c, S d, bool imaginary) {
  const slong most_bits = std::max(size.precision(), angle.precision());
  const Series turn = (size * d).with(c.length(), most_bits) + angle * c;
  // Arb reduces an angle with as many bits as it needs.
  const Series coarse = turn.with(c.length(), c.precision());
  return exp(bounded(c * size - d * angle)) * (imaginary ? sin(coarse) : cos(coarse));
}

}  // namespace

// clang-format off
constinit const Part
    exp_real{[](S x, S y) { return exp(bounded(x)) * cos(y); }},
    exp_imaginary{[](S x, S y) { return exp(bounded(x)) * sin(y); }},
    log_real{log_size, may_be_exact},
    log_imaginary{angle_of, may_be_exact},
    log10_real{[](S x, S y) { return log_size(x, y) / x.log_of(10); }, may_be_exact},
    log10_imaginary{[](S x, S y) { return angle_of(x, y) / x.log_of(10); }, may_be_exact},
    sqrt_real{[](S x, S y) { return root_of(x, y).first; }, may_be_exact},
    sqrt_imaginary{[](S x, S y) { return signed_as(root_of(x, y).second, y); }, may_be_exact},
    sinh_real{[](S x, S y) { return bounded_sinh(x) * cos(y); }, odd},
    sinh_imaginary{[](S x, S y) { return bounded_cosh(x) * sin(y); }, odd},
    cosh_real{[](S x, S y) { return bounded_cosh(x) * cos(y); }},
    cosh_imaginary{[](S x, S y) { return bounded_sinh(x) * sin(y); }},
    cos_imaginary{[](S x, S y) { return -bounded_sinh(y) * sin(x); }},
    tanh_real{real_tanh, nears_one},
    tanh_imaginary{imaginary_tanh, odd},
    atanh_real{real_atanh, odd},
    atanh_imaginary{[](S x, S y) { return angle_of((1 - x) * (x + 1) - y * y, y * 2) * 0.5; }, odd},
    asinh_real{[](S x, S y) { return signed_as(inverse_height(y, x), x); }, odd},
    asinh_imaginary{imaginary_asinh, odd},
    acos_real{acos_angle},
    acos_imaginary{[](S x, S y) { return -signed_as(inverse_height(x, y), y); }},
    acosh_real{inverse_height},
    acosh_imaginary{[](S x, S y) { return signed_as(acos_angle(x, y), y); }};
// clang-format on

Series Part::series(S x, S y) const {
  if (is_turned) return turned().series(y, x);
  return kind == nears_one ? formula(x, y) + sign_beyond_one(x[0]) : formula(x, y);
}

int Part::round(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) const {
  if (is_turned) std::swap(x, y);
  // Near 0, an odd function's real part is x (1 + c (x² - 3y²) + ...), and the other is alike. With
  // 113 bits in each, x² - 3y² is at least 2^-228 |z|², so from |z| < 2^-128 on it decides the side
  // of x, at any scale. A larger z then rounds alike, and needs far fewer bits.
  const long top = -std::max(128L, mpfr_get_prec(result) / 2 + 8);
  const long shift =
      kind == plain ? 0 : std::max(0L, top - std::max(mpfr_get_exp(x), mpfr_get_exp(y)));
  const auto enclose = [&](S one) {
    const auto larger = [&](mpfr_srcptr part) {
      return one.constant(times_power_of_two(constant_of(part, one)[0], shift));
    };
    return one.constant(times_power_of_two(formula(larger(x), larger(y))[0], -shift));
  };
  const long base = kind == nears_one && mpfr_cmpabs_ui(x, 1) > 0 ? mpfr_sgn(x) : 0;
  return round_enclosure(result, mode, enclose, base);
}

Series power(std::span<const Series> arguments, bool imaginary) {
  return power_from(log_size(arguments[0], arguments[1]), angle_of(arguments[0], arguments[1]),
                    arguments[2], arguments[3], imaginary);
}

int round_power(mpfr_ptr result, const std::array<mpfr_srcptr, 4>& arguments, bool imaginary,
                mpfr_rnd_t mode) {
  return round_enclosure(result, mode, [&](S one) {
    // The turn is d * size + c * angle, and is needed to within a small absolute error. So `size`
    // gets as many more bits as d has before the point, and `angle` as many as c has.
    const auto for_factor = [&](std::size_t factor, Series (*part)(S, S)) {
      const slong more = std::max<slong>(0, mpfr_get_exp(arguments[factor]));
      const Series finer = one.with(1, one.precision() + more);
      return part(constant_of(arguments[0], finer), constant_of(arguments[1], finer));
    };
    return power_from(for_factor(3, log_size), for_factor(2, angle_of),
                      constant_of(arguments[2], one), constant_of(arguments[3], one), imaginary);
  });
}

}  // namespace fpmath::inline oracle::complex_parts
