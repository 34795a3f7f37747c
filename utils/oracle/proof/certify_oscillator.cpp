#include "fpmath/utils/oracle/proof/certify_oscillator.h"

#include <cmath>

#include "fpmath/utils/oracle/proof/taylor_model.h"

namespace fpmath::inline oracle {
namespace {

constexpr double epsilon = 0x1p-53;
/// The relative error that an angle's absolute error may cause, in each sine.
constexpr double angle_share = 16 * epsilon;

/// `angle` modulo 2, in the three parts of an `Oscillator`. What they leave out is below 2^-111.
std::array<double, 3> split_angle(const Ball& angle) {
  const auto nearest_multiple = [](const Ball& x, double unit) {
    Ball whole = x / unit + 0.5;
    arf_floor(arb_midref(whole.get()), arb_midref(whole.get()));
    mag_zero(arb_radref(whole.get()));
    return whole * unit;
  };
  const Ball reduced = angle - nearest_multiple(angle, 2);
  const Ball high = nearest_multiple(reduced, 0x1p-29);
  const Ball middle = nearest_multiple(reduced - high, 0x1p-58);
  return {high.nearest(), middle.nearest(), (reduced - high - middle).nearest()};
}

struct Modulation {
  TaylorModel::Fit fit;
  Ball range;
};

/// A polynomial within `tolerance(range)` of `f` on the block.
template <typename Tolerance>
std::optional<Modulation> fit(Series (*f)(const Series&), double centre, double radius,
                              const Tolerance& tolerance) {
  const TaylorModel model(f, centre, radius, 96);
  const Ball range = model.range();
  const auto found = model.fit(tolerance(range));
  if (!found) return std::nullopt;
  return Modulation{*found, range};
}

}  // namespace

std::optional<Block> certify_oscillator(const Oscillation& form, Block block, double start,
                                        double spacing, int precision) {
  using enum Oscillation::Shape;
  const double sign = start > 0 ? form.positive_sign : form.negative_sign;
  const double radius = spacing * block.count / 2;
  const double centre = std::abs(start) + radius;
  Ball rate = 1;
  if (form.radians) {
    arb_const_pi(rate.get(), Ball::precision);
    rate = Ball(1) / rate;
  }
  block.kind = Block::Kind::oscillator;
  block.oscillator.start = split_angle(rate * std::abs(start) + form.offset);
  block.oscillator.rate = split_angle(rate * spacing);

  // The third part of the angle is below 2^-35, and is rounded twice.
  double angle_error = 0x1p-85;
  if (form.phase != nullptr) {
    const auto phase = fit(form.phase, centre, radius, [](const Ball& range) {
      return std::max(range.upper() * epsilon, 0x1p-75);
    });
    if (!phase || !(phase->range.upper() < 0x1p-8)) return std::nullopt;
    block.oscillator.drift = phase->fit.polynomial;
    angle_error += phase->fit.error + 3 * epsilon * phase->range.upper() + Oscillation::form_error;
  }
  block.oscillator.floor = 1.01 * angle_error / angle_share;

  // `error` is relative. The last term is for the product or the quotient.
  double error =
      (oscillator_sine_error + angle_share) * (form.shape == tangent ? 2 : 1) + 3 * epsilon;
  block.value.coefficients[0] = form.shape == vanishing ? 0x1p-300 : 1;
  if (form.amplitude != nullptr) {
    const auto amplitude = fit(form.amplitude, centre, radius,
                               [](const Ball& range) { return range.lower() * 32 * epsilon; });
    if (!amplitude) return std::nullopt;
    block.value = amplitude->fit.polynomial;
    double least = amplitude->range.lower();
    if (form.shape == log_sine) {
      // Off the poles, |sin πθ| is at least twice the spacing.
      least += std::log(2 * spacing) - 1;
      if (!(least > 1) || sign < 0 || form.radians) return std::nullopt;
      error = (error + oscillator_log_error) / least + epsilon;
    }
    error += amplitude->fit.error / least + Oscillation::form_error;
  }
  for (double& coefficient : block.value.coefficients) coefficient *= sign;
  block.oscillator.shape = form.shape == tangent    ? OscillatorShape::tangent
                           : form.shape == log_sine ? OscillatorShape::log_sine
                                                    : OscillatorShape::sine;
  // A vanishing stand-in is decided unless it is zero. The factor covers products of errors.
  block.margin = form.shape == vanishing ? 0x1p-400 : std::ldexp(error * 1.01, precision);
  if (!(block.margin <= stand_in_tolerance)) return std::nullopt;
  return block;
}

}  // namespace fpmath::inline oracle
