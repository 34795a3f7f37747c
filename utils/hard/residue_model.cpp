#include "fpmath/utils/hard/residue_model.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/proof/progression_series.h"
#include "fpmath/utils/oracle/types/big_integer.h"

namespace fpmath::inline hard {
namespace {

/// A larger remainder would send too many inputs to MPFR.
constexpr double most_remainder_times_inputs = 0.25;
/// Values that move less than this, in half ULPs, are not scanned: doubles cannot tell them apart.
constexpr double slow_variation = 0x1p-10;
constexpr int most_slow_stride = 256;
/// Covers the rounding errors of a few operations on bounds.
constexpr double model_slack = 1 + 0x1p-40;

/// The binade of an end of a ball's absolute values, within the format's; 1 more past them.
int binade_of(void (*bound)(arf_ptr, arb_srcptr, slong), const Ball& x,
              const FormatLayout& format) {
  Ball end;
  bound(arb_midref(end.get()), x.get(), Ball::precision);
  const slong above = arf_abs_bound_lt_2exp_si(arb_midref(end.get()));
  return static_cast<int>(std::clamp<slong>(above, format.emin + 1, format.emax + 2) - 1);
}

}  // namespace

ResidueModel::ResidueModel(const Curve& curve, const Progression& inputs, int bits,
                           const Oscillation* turning)
    : middle_(inputs.count / 2) {
  const FormatLayout& format = curve.result_format();
  const int input_bits = curve.line().info().precision;
  // Only distances to whole numbers matter, so the values may have the wrong sign.
  const ProgressionSeries expansion(curve.operation(), curve.input(inputs.at(middle_)), 0,
                                    inputs.stride, turning);
  const int scale = std::ilogb(static_cast<double>(middle_));
  const Ball reach = times_power_of_two(ball_of(middle_), -scale);
  // The encodings of negative numbers run against their order.
  const Ball unit = times_power_of_two(inputs.first < 0 ? -1 : 1, scale);

  // Lagrange's remainder is the next term of the series about some point among the inputs.
  Ball anywhere;
  anywhere.widen(ball_of(middle_));
  Ball remainder;
  remainder.widen(expansion.at(anywhere, unit, degree + 2, input_bits + 32)[degree + 1]);
  halvings_ = 2;
  if (!remainder.is_finite()) return;
  const int precision = std::min<int>(format.precision + input_bits + bits + 80, Ball::precision);
  const Series series = expansion.at(0, unit, degree + 1, precision);
  Ball range = series[0];
  Ball power = 1;
  for (int k = 1; k <= degree; ++k) range.widen(series[k] * (power = power * reach));
  range.widen(remainder = remainder * power * reach);
  if (!range.is_finite()) return;

  const int lowest = binade_of(arb_get_abs_lbound_arf, range, format);
  const int highest = binade_of(arb_get_abs_ubound_arf, range, format);
  if (lowest > format.emax) {
    halvings_ = 0, has_room_ = true, holds_ = Holds::overflows;
    return;
  }
  // Where the range is too wide, the value in the middle tells how far off the remainder is.
  const bool narrow = highest <= std::min(lowest + 1, format.emax);
  const int binade = narrow ? lowest : binade_of(arb_get_abs_ubound_arf, series[0], format);
  remainder_ = times_power_of_two(remainder, format.precision - binade).upper();
  const double excess =
      remainder_ * static_cast<double>(inputs.count) / most_remainder_times_inputs;
  if (!narrow || excess > 1) {
    halvings_ = std::clamp(std::ilogb(std::max(excess, 1.0)) / (degree + 2) + 1, 1, 16);
    return;
  }
  halvings_ = 0;
  has_room_ = std::ldexp(excess, degree + 2) < 1;
  straddles_ = highest > lowest;
  bool stays_even = true;
  for (int k = 0; k <= degree; ++k) {
    terms_[k] = times_power_of_two(series[k], format.precision - binade - slong{k} * scale);
    stays_even = wrap(terms_[k]) && stays_even;
  }
  holds_ = classify(bits, precision - format.precision, stays_even);
  // Arb may lose many bits where terms cancel, and then only MPFR is left.
  if (holds_ == Holds::some && band(Hardness::most_bits) * static_cast<double>(inputs.count) > 64)
    halvings_ = 1;
}

double ResidueModel::variation(int from) const {
  double sum = 0;
  for (int k = degree; k >= 1; --k)
    sum = (sum + (k >= from ? terms_[k].upper() : 0)) * static_cast<double>(middle_);
  return (sum + remainder_) * model_slack;
}

ResidueModel::Holds ResidueModel::classify(int bits, int precision, bool stays_even) const {
  const double moves = variation(1);
  Ball distance;
  arb_abs(distance.get(), terms_[0].get());
  distance.widen(moves);
  const Ball edge = std::ldexp(1, -bits);
  const Ball widest = straddles_ ? edge * 2 : edge;
  if (arb_gt(distance.get(), widest.get()) != 0 && arb_gt((1 - distance).get(), widest.get()) != 0)
    return Holds::none;
  // The boundaries of the upper binade are the even ones. Exact cases are kept out of a family as
  // far as the precision shows them.
  if (arb_lt(distance.get(), edge.get()) != 0 && (!straddles_ || stays_even) &&
      (distance.lower() > 0 || distance.upper() < std::ldexp(1, 32 - precision))) {
    return Holds::all;
  }
  const bool long_runs = moves < std::ldexp(static_cast<double>(middle_), -bits - 9);
  return moves < slow_variation || long_runs ? Holds::runs : Holds::some;
}

int ResidueModel::slow_stride() const {
  if (variation(2) >= slow_variation / 2) return 0;
  const double slope = terms_[1].nearest();
  for (int q = 2; q <= most_slow_stride && middle_ >= UInt128{1024} * q; ++q) {
    if (std::abs(std::remainder(slope * q, 1)) > 0x1p-16) continue;
    Ball stepped = terms_[1] * q;
    wrap(stepped);
    if (stepped.upper() * static_cast<double>(middle_) / q < slow_variation / 2) return q;
  }
  return 0;
}

WrappedPolynomial ResidueModel::polynomial() const {
  WrappedPolynomial wrapped;
  for (int k = 0; k <= degree; ++k) {
    BigInteger fixed;
    arf_get_fmpz_fixed_si(fixed, arb_midref(terms_[k].get()), -Fraction::bits);
    fmpz_fdiv_r_2exp(fixed, fixed, Fraction::bits);
    std::array<ulong, Fraction::limb_count> limbs{};
    fmpz_get_ui_array(limbs.data(), limbs.size(), fixed);
    std::ranges::copy(limbs, wrapped.terms[k].limbs.begin());
  }
  wrapped.mirror();
  wrapped.advance(static_cast<std::uint64_t>(middle_));
  wrapped.mirror();
  return wrapped;
}

double ResidueModel::band(int bits) const {
  double error = 0;
  for (int k = degree; k >= 0; --k) {
    error = error * static_cast<double>(middle_) + mag_get_d(arb_radref(terms_[k].get())) +
            std::ldexp(1, -Fraction::bits);
  }
  return (std::ldexp(straddles_ ? 2 : 1, -bits) + error + remainder_) * model_slack;
}

}  // namespace fpmath::inline hard
