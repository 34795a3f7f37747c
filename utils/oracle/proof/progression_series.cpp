#include "fpmath/utils/oracle/proof/progression_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fpmath/utils/oracle/types/big_integer.h"

namespace fpmath::inline oracle {
namespace {

/// `x` / π, for an exact `x` of any size, with all of `Ball::precision` after the point.
Ball half_turns_in(const Ball& x) {
  const slong bits =
      Ball::precision + std::max<slong>(0, arf_abs_bound_lt_2exp_si(arb_midref(x.get())));
  Ball turns;
  arb_const_pi(turns.get(), bits);
  arb_div(turns.get(), x.get(), turns.get(), bits);
  return turns;
}

}  // namespace

bool has_series_in(const Operation& operation, int argument) {
  const Function& function = *operation.function;
  return !operation.argument_type(argument).is_integer() &&
         (function.series_of_any || (argument == 0 && function.series));
}

bool has_finite_arguments(const Operation& operation, const Input& input) {
  for (int k = 0; k < operation.arity(); ++k) {
    if (!std::isfinite(operation.argument_type(k).approximate(input[k]))) return false;
  }
  return true;
}

int spacing_at(Type type, Encoding x) {
  return visit_any_format(type.format(),
                          [&]<Format F>(F) { return FPBits<F>::from_bits(x).ulp_exponent(); });
}

const Oscillation* turning_at(const Operation& operation, Encoding x) {
  const Oscillation& form = operation.function->oscillation;
  const double value = operation.argument_type().approximate(x);
  const bool holds = form.radians && (value < 0 ? form.negative_sign : form.positive_sign) != 0 &&
                     std::abs(value) >= form.from;
  return holds ? &form : nullptr;
}

UInt128 resonant_stride(int spacing, UInt128 most) {
  Ball turns = half_turns_in(times_power_of_two(1, spacing));
  (void)wrap(turns);
  Real rest(320);
  arf_get_mpfr(rest, arb_midref(turns.get()), MPFR_RNDN);
  mpfr_abs(rest.get(), rest.get(), MPFR_RNDN);
  for (UInt128 earlier = 0, stride = 1;; mpfr_frac(rest, rest, MPFR_RNDN)) {
    mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
    const std::uintmax_t quotient = mpfr_get_uj(rest, MPFR_RNDZ);
    if (mpfr_fits_uintmax_p(rest, MPFR_RNDZ) == 0 || quotient > (most - earlier) / stride)
      return stride;
    earlier = std::exchange(stride, quotient * stride + earlier);
  }
}

ProgressionSeries::ProgressionSeries(const Operation& operation, const Input& centre, int argument,
                                     UInt128 stride, const Oscillation* turning)
    : function_(*operation.function), argument_(argument), turning_(turning) {
  for (int k = 0; k < operation.arity(); ++k)
    arguments_.emplace_back(operation.argument_type(k).exact(centre[k]));
  const Type type = operation.argument_type(argument);
  const bool is_below_zero = centre[argument] >= layout_of(type.format()).sign_mask();
  step_ = times_power_of_two(ball_of(stride), spacing_at(type, centre[argument]));
  // The encodings of negative numbers run against their order.
  Ball& mirrored = turning != nullptr ? arguments_[argument] : step_;
  if (is_below_zero) arb_neg(mirrored.get(), mirrored.get());
  if (turning == nullptr) return;

  angle_ = half_turns_in(arguments_[argument]);
  angle_step_ = half_turns_in(step_);
  const bool is_odd_angle = !wrap(angle_);
  const bool is_odd_step = !wrap(angle_step_);
  angle_ = angle_ + turning->offset;
  const bool is_sine = turning->shape != Oscillation::Shape::tangent;
  alternates_ = is_sine && is_odd_step;
  is_negated_ = (is_sine && is_odd_angle) !=
                ((is_below_zero ? turning->negative_sign : turning->positive_sign) < 0);
}

Series ProgressionSeries::at(const Ball& index, const Ball& scale, slong length, slong bits) const {
  const Series x(arguments_[argument_] + step_ * index, step_ * scale, length, bits);
  if (turning_ != nullptr) {
    Series angle(angle_ + angle_step_ * index, angle_step_ * scale, length, bits);
    if (turning_->phase != nullptr) angle = angle + turning_->phase(x);
    Series value =
        turning_->shape == Oscillation::Shape::tangent ? tan(angle * x.pi()) : sin_pi(angle);
    if (turning_->amplitude != nullptr) value = value * turning_->amplitude(x);
    return is_negated_ ? -value : value;
  }
  if (argument_ == 0 && function_.series)
    return function_.series(x, std::span(arguments_).subspan(1));
  std::vector<Series> all;
  for (const Ball& one : arguments_) {
    if (arb_is_zero(one.get()) != 0) return x.indeterminate();
    all.push_back(std::ssize(all) == argument_ ? x : x.constant(one));
  }
  return function_.series_of_any(all);
}

Ball ProgressionSeries::form_error() const {
  if (turning_ == nullptr || (turning_->amplitude == nullptr && turning_->phase == nullptr))
    return {};
  // All of the binade is above half of the centre. The amplitude falls there, and the sine moves by
  // π times the phase's error.
  const Ball least = times_power_of_two(arguments_[argument_], -1);
  Ball error = Ball(turning_->from) / least;
  arb_pow_ui(error.get(), error.get(), 8, 64);
  if (turning_->amplitude != nullptr)
    error = error * turning_->amplitude(Series(least, 0, 1, 64))[0];
  return error * (5 * Oscillation::form_error);
}

}  // namespace fpmath::inline oracle
