// A binary128 value is up to 2^113 ULPs, and is wanted to 2^-22 ULP: more bits than an `Int128`
// has. But it hardly moves over a run of inputs. So its whole half ULPs at the centre are kept
// apart, and the polynomial holds the rest, in units of 2^-32 ULP.
//
// The margin is the sum of
//
// - Lagrange's remainder;
// - the distance from each coefficient's ball to the integer that stands for it, since |u| <= 1;
// - one unit for each step of Horner's rule. A step's product is exact, its shift loses less than
//   a unit, and later steps multiply that loss by u.
//
// No product overflows: the terms add up to less than 2^94 units, and a position is at most 2^31.
#include "fpmath/utils/oracle/proof/wide_model.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/oracle/proof/taylor_model.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {
namespace {

/// It leaves some 80 bits of the widest format for cancellation within a series.
constexpr slong wide_precision = 224;

/// Takes the integer nearest to the midpoint, which is below 2^126, out of `x`.
Int128 take_integer(Ball& x) {
  Real whole(128);
  arf_get_mpfr(whole, arb_midref(x.get()), MPFR_RNDN);
  mpfr_round(whole.get(), whole.get());
  x = x - Ball(whole);
  return take_nearest_integer(whole);
}

/// The function of u, where the first argument is that of `centre` plus u times 2^reach steps away
/// from zero.
TaylorModel model_around(const Operation& operation, const Input& centre, int reach) {
  const Type argument = operation.argument_type();
  const Ball x(argument.exact(centre[0]));
  // A run's radius may be beyond the range of a double.
  const Ball radius = visit_any_format(argument.format(), [&]<Format F>(F) {
    const auto bits = FPBits<F>::from_bits(centre[0]);
    return times_power_of_two(bits.is_negative() ? -1 : 1, bits.ulp_exponent() + reach);
  });
  std::vector<Ball> others;
  for (int i = 1; i < operation.arity(); ++i)
    others.emplace_back(operation.argument_type(i).exact(centre[i]));
  const auto moved = [&](const Series& u) {
    return operation.function->series(u * u.constant(radius) + u.constant(x), others);
  };
  return {moved, 0, 1, wide_precision};
}

}  // namespace

std::optional<WideModel> WideModel::over(const Operation& operation, const Input& first,
                                         std::uint32_t count) {
  const Type argument = operation.argument_type();
  if (!operation.function->series || argument.is_integer() || count < 2) return std::nullopt;
  FPMATH_ASSERT((first[0] ^ (first[0] + count - 1)) < layout_of(argument.format()).min_normal());
  WideModel wide;
  wide.centre_ = count / 2;
  Input centre = first;
  centre[0] += count / 2;
  for (int i = 0; i < operation.arity(); ++i) {
    if (!std::isfinite(operation.argument_type(i).approximate(centre[i]))) return std::nullopt;
  }

  // One value of MPFR's proposes the sign and the ULP, and spares most hopeless fits.
  const FormatLayout result = layout_of(operation.result_type().format());
  const Real value = guiding_value(operation, centre, working_precision<Float128>);
  const bool is_promising = visit_any_format(operation.result_type().format(), [&]<Format F>(F) {
    const Reference<F> exact = reference_of<F>(value);
    wide.exponent_ = exact.exponent;
    wide.negative_ = exact.negative;
    return !exact.is_huge() && std::abs(exact.offset) > stand_in_tolerance;
  });
  if (!is_promising) return std::nullopt;

  const auto reach = static_cast<int>(std::bit_width(count / 2 - 1));
  wide.step_ = std::int64_t{1} << (position_bits - reach);
  const TaylorModel model = model_around(operation, centre, reach);
  const auto in_units = [&](const Ball& x) {
    return times_power_of_two(x, unit_bits - wide.exponent_) * (wide.negative_ ? -1 : 1);
  };
  const bool is_lowest_binade = wide.exponent_ == result.emin - result.fraction_width();
  const Ball top = times_power_of_two(1, result.precision + unit_bits);
  const Ball bottom = is_lowest_binade ? 0 : times_power_of_two(top, -1);
  const Ball range = in_units(model.range());
  if (!range.is_finite() || arb_gt(range.get(), bottom.get()) == 0 ||
      arb_lt(range.get(), top.get()) == 0)
    return std::nullopt;

  Ball error = in_units(model.remainder());
  double sum = 0;
  for (std::size_t degree = model.terms().size(); degree-- > 0;) {
    Ball rest = in_units(model.terms()[degree]);
    if (degree == 0) {
      rest = times_power_of_two(rest, 1 - unit_bits);
      wide.base_ = take_integer(rest);
      rest = times_power_of_two(rest, unit_bits - 1);
    }
    sum += rest.upper();
    if (!(sum < 0x1p93)) return std::nullopt;
    const Int128 term = take_integer(rest);
    if (term != 0 || !wide.terms_.empty()) wide.terms_.push_back(term);
    error.widen(rest);
  }
  const double margin = std::ceil(error.upper()) + static_cast<double>(wide.terms_.size());
  if (!(margin <= std::ldexp(stand_in_tolerance, unit_bits))) return std::nullopt;
  wide.margin_ = static_cast<std::int64_t>(margin);
  return wide;
}

}  // namespace fpmath::inline oracle
