// The exact operations, each written once. N is `Dyadic` for any format, or `double` for formats of
// at most 32 bits, in a vector's lane or a GPU's thread. The tests compare both with MPFR.
#pragma once

#include <type_traits>

#include "fpmath/utils/oracle/functions/quick.h"
#include "fpmath/utils/oracle/types/short_double.h"

namespace fpmath::inline oracle {

/// A call of two numbers. For an integer result, a NaN says that C leaves it open.
template <typename N>
class QuickCall {
 public:
  /// All three outlive this.
  FPMATH_LANE QuickCall(const N& x, const N& y, const QuickSetting& setting)
      : x_(x), y_(y), setting_(setting) {}

  /// `form` is one of those up to `Quick::last_exact`. As a `std::integral_constant`, it
  /// spares the compiler the others.
  template <typename Form>
  [[nodiscard]] FPMATH_LANE N value(Form form) const {
    switch (Quick{form}) {
      case Quick::first: return x_;
      case Quick::second: return y_;
      case Quick::negated_second: return -y_;
      case Quick::fabs: return size_of(x_);
      case Quick::copysign: return with_sign(x_, is_negative(y_));
      case Quick::projected_real: return has_infinity() ? N(infinity) : x_;
      case Quick::projected_imaginary:
        return has_infinity() ? with_sign(N(0), is_negative(y_)) : y_;

      case Quick::ceil: return to_integer(x_, Rounding::up);
      case Quick::floor: return to_integer(x_, Rounding::down);
      case Quick::trunc: return to_integer(x_, Rounding::zero);
      case Quick::round: return rounded_away();
      case Quick::roundeven: return to_integer(x_, Rounding::nearest);
      case Quick::rint: return to_integer(x_, setting_.rounding);
      case Quick::round_to_type: return if_it_fits(rounded_away(), setting_.result_width);
      case Quick::rint_to_type:
        return if_it_fits(to_integer(x_, setting_.rounding), setting_.result_width);
      case Quick::fractional_part: return fractional_part();
      case Quick::wrapped: return wrapped();

      case Quick::logb:
        return is_regular() ? N(binade_of(x_)) : is_zero(x_) ? N(-infinity) : size_of(x_);
      case Quick::significand: return scaled(x_, is_regular() ? -binade_of(x_) : 0);
      case Quick::frexp_fraction: return scaled(x_, -frexp_exponent());
      case Quick::frexp_exponent: return is_finite(x_) ? N(frexp_exponent()) : N(nan);
      case Quick::opencl_frexp_exponent: return N(frexp_exponent());
      case Quick::sign_of_gamma: return sign_of_gamma();
      case Quick::opencl_sign_of_gamma:
        return is_finite(x_) && x_ <= N(0) && is_whole(x_) ? N(0) : sign_of_gamma();

      case Quick::fdim: return x_ <= y_ ? N(0) : sum_to_odd(x_, -y_);
      case Quick::sqrt: return square_root(x_);
      case Quick::fmod:
        return has_rest() ? with_sign(modulo(x_, size_of(y_)), is_negative(x_)) : N(nan);
      case Quick::remainder: return has_rest() ? remainder() : N(nan);
      case Quick::quotient: return has_rest() ? quotient(3) : N(nan);
      case Quick::opencl_quotient: return has_rest() ? quotient(7) : N(0);

      case Quick::next_after: return neighbour(y_);
      case Quick::next_up: return neighbour(N(infinity));
      case Quick::next_down: return neighbour(N(-infinity));
      case Quick::minimum: return has_nan() ? N(nan) : choose(false, false);
      case Quick::maximum: return has_nan() ? N(nan) : choose(true, false);
      case Quick::minimum_number: return choose(false, false);
      case Quick::maximum_number: return choose(true, false);
      case Quick::minimum_magnitude: return has_nan() ? N(nan) : choose(false, true);
      case Quick::maximum_magnitude: return has_nan() ? N(nan) : choose(true, true);
      case Quick::minimum_magnitude_number: return choose(false, true);
      case Quick::maximum_magnitude_number: return choose(true, true);
      case Quick::total_order: return truth(!is_first_above());
      case Quick::total_order_magnitude: return truth(!is_smaller(y_, x_));

      case Quick::zero: return N(0);
      case Quick::one: return N(1);
      case Quick::is_nan: return truth(is_nan(x_));
      case Quick::is_signaling: return truth(is_signaling(x_));
      case Quick::is_finite: return truth(is_finite(x_));
      case Quick::payload: return is_nan(x_) ? payload_of(x_, setting_.precision) : N(-1);
      case Quick::is_no_payload: return truth(!is_payload(0));
      case Quick::is_no_signaling_payload: return truth(!is_payload(1));
      case Quick::nan_if_payload: return is_payload(0) ? N(nan) : N(0);
      case Quick::nan_if_signaling_payload: return is_payload(1) ? N(nan) : N(0);
      default: return unknown();
    }
  }

  /// `whole`, if an integer type of this width holds it.
  [[nodiscard]] FPMATH_LANE static N if_it_fits(const N& whole, int width,
                                                bool is_unsigned = false) {
    const N end = power(is_unsigned ? width : width - 1);
    const bool fits = width > 0 && whole < end && (is_unsigned ? N(0) : -end) <= whole;
    return fits ? whole : N(nan);
  }

 private:
  static constexpr double nan = __builtin_nan("");
  static constexpr double infinity = __builtin_inf();

  FPMATH_LANE static N unknown() {
    if constexpr (std::is_same_v<N, double>) {
      return no_stand_in;
    } else {
      return N::unknown();
    }
  }
  FPMATH_LANE static N size_of(const N& x) { return with_sign(x, false); }
  FPMATH_LANE static N power(int exponent) { return scaled(N(1), exponent); }
  FPMATH_LANE static N truth(bool holds) { return holds ? N(1) : N(0); }
  FPMATH_LANE static bool is_whole(const N& x) { return to_integer(x, Rounding::nearest) == x; }

  [[nodiscard]] FPMATH_LANE bool is_regular() const { return is_finite(x_) && !is_zero(x_); }
  [[nodiscard]] FPMATH_LANE bool has_nan() const { return is_nan(x_) || is_nan(y_); }
  [[nodiscard]] FPMATH_LANE bool has_infinity() const { return is_infinite(x_) || is_infinite(y_); }
  [[nodiscard]] FPMATH_LANE int frexp_exponent() const {
    return is_regular() ? binade_of(x_) + 1 : 0;
  }

  /// Ties go away from zero: the size is cut to whole halves, and those are rounded up.
  [[nodiscard]] FPMATH_LANE N rounded_away() const {
    const N halves = to_integer(scaled(size_of(x_), 1), Rounding::zero);
    return with_sign(to_integer(scaled(halves, -1), Rounding::up), is_negative(x_));
  }

  [[nodiscard]] FPMATH_LANE N fractional_part() const {
    const N part = x_ - to_integer(x_, Rounding::zero);
    return with_sign(is_infinite(x_) ? N(0) : part, is_negative(x_));
  }

  [[nodiscard]] FPMATH_LANE N wrapped() const {
    const int width = setting_.result_width;
    return x_ - scaled(to_integer(scaled(x_, -width), Rounding::down), width);
  }

  /// It is negative from -1 to -0, and in every other interval below.
  [[nodiscard]] FPMATH_LANE N sign_of_gamma() const {
    const N whole = to_integer(x_, Rounding::zero);
    const N sign = with_sign(N(1), is_negative(x_) && is_whole(scaled(whole, -1)));
    return is_nan(x_) || (x_ < N(0) && whole == x_) ? N(nan) : sign;
  }

  [[nodiscard]] FPMATH_LANE bool has_rest() const {
    return is_finite(x_) && !is_nan(y_) && !is_zero(y_);
  }

  /// The integer nearest to `rest` / |y|, for a `rest` below 128 |y|. In doubles, a quotient is a
  /// tie, or else far more than 2^-53 from one.
  [[nodiscard]] FPMATH_LANE N times_in(const N& rest) const {
    if (is_smaller(scaled(rest, 1), y_)) return N(0);
    return to_integer(rest / size_of(y_), Rounding::nearest);
  }

  [[nodiscard]] FPMATH_LANE N remainder() const {
    if (is_smaller(scaled(x_, 1), y_)) return x_;
    // Below 2 |y|, a tie goes to 0 or 2 times |y|.
    N left = modulo(x_, scaled(size_of(y_), 1));
    if (is_smaller(y_, scaled(left, 1))) {
      left = left - size_of(y_);
      if (!is_smaller(scaled(left, 1), y_)) left = left - size_of(y_);
    }
    return is_negative(x_) ? -left : left;
  }

  /// The rounded quotient's low bits, and one more that is set if it has others.
  [[nodiscard]] FPMATH_LANE N quotient(int bits) const {
    const N period = scaled(size_of(y_), bits);
    const N times = times_in(modulo(x_, period));
    const bool wraps = times < power(bits) && !is_smaller(x_, period);
    return with_sign(wraps ? times + power(bits) : times, is_negative(x_) != is_negative(y_));
  }

  /// The number after `x`, which is no NaN, in a format that has infinities.
  [[nodiscard]] FPMATH_LANE N next_up(const N& x) const {
    const N beyond = power(2 - setting_.emin);
    if (beyond < x) return x;
    const N from = x < -beyond ? -beyond : x;
    const int own = binade_of(from) > setting_.emin ? binade_of(from) : setting_.emin;
    // Above a negative power of two lies the finer spacing.
    const int binade = own > setting_.emin && from == -power(own) ? own - 1 : own;
    const N next = from + power(binade + 1 - setting_.precision);
    return next == beyond ? N(infinity) : is_zero(next) ? N(-0.0) : next;
  }

  [[nodiscard]] FPMATH_LANE N neighbour(const N& toward) const {
    if (setting_.precision <= FormatTraits<Float8E4M3>::precision) return unknown();
    if (is_nan(x_) || is_nan(toward)) return N(nan);
    if (x_ == toward) return toward;
    const bool goes_up = x_ < toward;
    const N next = next_up(goes_up ? x_ : -x_);
    return goes_up ? next : -next;
  }

  /// In IEEE 754's total order.
  [[nodiscard]] FPMATH_LANE bool is_first_above() const {
    if (is_negative(x_) != is_negative(y_)) return is_negative(y_);
    return is_negative(x_) ? is_smaller(x_, y_) : is_smaller(y_, x_);
  }

  /// A number is preferred to a NaN.
  [[nodiscard]] FPMATH_LANE N choose(bool larger, bool by_magnitude) const {
    const bool sizes_decide = by_magnitude && (is_smaller(x_, y_) || is_smaller(y_, x_));
    const bool is_above = sizes_decide ? is_smaller(y_, x_) : is_first_above();
    const bool takes_first = has_nan() ? !is_nan(x_) : is_above == larger;
    // Copies, since a choice of references would keep both in memory.
    return takes_first ? N(x_) : N(y_);
  }

  [[nodiscard]] FPMATH_LANE bool is_payload(double least) const {
    return N(least) <= x_ && x_ < power(setting_.precision - 2) && is_whole(x_);
  }

  const N& x_;
  const N& y_;
  const QuickSetting& setting_;
};

}  // namespace fpmath::inline oracle
