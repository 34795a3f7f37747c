// The polynomial is in u = t / 2^reach, and in *units* of 2^-32 of the values' smallest ULP. That
// ULP is as if the format had no subnormal numbers, so the true one is never smaller. The values
// vary by a factor of 4 at most, and so are below 2^149 units in the widest format.
//
// The margin is the sum of
//
// - Lagrange's remainder, and the error of an oscillating form;
// - the distance from each coefficient's ball to the integer that stands for it, since |u| < 1;
// - 40 units for the leading terms, which add up to less than 2^53 and are summed in doubles. There
//   each is rounded, with its power of u, fewer than 39 times;
// - two units for each further step of Horner's rule, in integers. Later steps multiply that loss
//   by u.
//
// Values may *hug* a line that lies on rounding boundaries at every input, as those of sin do near
// 0. If their gap to it keeps one sign, they round as the line does when it is moved a little to
// that side. The line then takes the polynomial's place, and no step of it loses anything.
#include "fpmath/utils/oracle/proof/wide_model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/oracle/proof/progression_series.h"
#include "fpmath/utils/oracle/proof/taylor_model.h"
#include "fpmath/utils/oracle/types/big_integer.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {
namespace {

constexpr int unit_bits = 32;
/// In units: the largest remainder, and the largest gap of values that hug a line.
constexpr double most_remainder = 0x1p6;
constexpr double most_gap = 0x1p8;
/// It shows x^3 beside any x of binary64. A smaller x gets more.
constexpr slong thorough_precision = 2600;

/// The whole multiple of 2^exponent that is nearest to the midpoint.
Ball nearest_multiple(const Ball& x, int exponent) {
  Ball multiple;
  arb_set_fmpz(multiple.get(), BigInteger(times_power_of_two(x, -exponent)));
  return times_power_of_two(std::move(multiple), exponent);
}

Int128 product(std::int64_t a, std::int64_t b) { return Int128{a} * b; }

}  // namespace

bool WideModel::serves(const Operation& operation, int argument) {
  const Type result = operation.result_type();
  return !result.is_integer() && !result.is_pair() && result.width() >= 16 &&
         has_series_in(operation, argument);
}

std::optional<WideModel> WideModel::fit(const Operation& operation, const ModelRequest& request) {
  FPMATH_ASSERT(serves(operation, request.argument) && request.least_reach >= 1 &&
                request.reach <= 62);
  if (!has_finite_arguments(operation, request.centre)) return std::nullopt;
  const ProgressionSeries series(operation, request.centre, request.argument, request.stride,
                                 request.turning);
  if (series.alternates()) return std::nullopt;
  const FormatLayout format = layout_of(operation.result_type().format());
  slong precision = format.precision + 75;
  const auto make = [&](int reach) {
    const Ball radius = times_power_of_two(1, reach);
    const auto in_u = [&](const Series& u) {
      return series.at(u[0] * radius, u[1] * radius, u.length(), u.precision());
    };
    return TaylorModel(in_u, 0, 1, precision);
  };
  const slong lowest =
      request.is_thorough ? -Dyadic::most_binade : format.emin - 2 * format.precision;
  const slong highest = request.is_thorough ? Dyadic::most_binade : format.emax + 2;

  const slong most_precision = std::max<slong>(
      thorough_precision,
      Ball::precision - 2 * slong{spacing_at(operation.argument_type(request.argument),
                                             request.centre[request.argument])});

  WideModel wide;
  wide.reach_ = request.reach;
  if (request.turning != nullptr)
    wide.reach_ = std::min(wide.reach_, -2 - std::ilogb(std::max(series.angle_step(), 0x1p-70)));
  bool is_taken = false;
  (void)halve_until(wide.reach_, request.least_reach, 12, make, [&](TaylorModel& model) {
    const slong binade = arf_abs_bound_lt_2exp_si(arb_midref(model.centre_value().get()));
    if (binade < lowest || binade > highest || arb_contains_zero(model.centre_value().get()) != 0)
      return true;
    // Most halvings are for the remainder, which is the quicker to look at.
    const auto remainder_in = [&](slong exponent) {
      return times_power_of_two(model.remainder(), -exponent).upper();
    };
    if (!(remainder_in(binade - format.precision - unit_bits) <= most_remainder)) return false;
    const Ball range = times_power_of_two(model.range(), -binade);
    if (!(range.upper() < 4 * range.lower())) return false;
    wide.exponent_ =
        static_cast<int>(binade) + std::ilogb(range.lower()) - format.fraction_width() - unit_bits;
    if (!(remainder_in(wide.exponent_) <= most_remainder)) return false;
    wide.negative_ = arb_is_negative(model.centre_value().get()) != 0;
    const Ball form_error = series.form_error();
    is_taken = wide.take(model, form_error);
    while (!is_taken && request.is_thorough && wide.margin_ == 0 && precision < most_precision) {
      precision = std::min(4 * precision, most_precision);
      is_taken = wide.take(make(wide.reach_), form_error);
    }
    return true;
  });
  return is_taken ? std::optional(std::move(wide)) : std::nullopt;
}

/// If it fails since the side of a gap is not known, the margin is 0.
bool WideModel::take(const TaylorModel& model, const Ball& form_error) {
  const auto in_units = [&](const Ball& x) {
    Ball units = times_power_of_two(x, -exponent_);
    if (negative_) arb_neg(units.get(), units.get());
    return units;
  };
  std::vector<Ball> terms;
  for (const Ball& term : model.terms()) terms.push_back(in_units(term));
  Ball error = in_units(model.remainder());
  error.widen(in_units(form_error));
  margin_ = infinite_error;
  if (!std::ranges::all_of(terms, &Ball::is_finite) || !error.is_finite()) return false;
  variation_ = std::ldexp(terms[1].upper() + terms[2].upper(), 1 - unit_bits);

  std::array line{nearest_multiple(terms[0], unit_bits - 1),
                  nearest_multiple(terms[1], unit_bits - 1 + reach_)};
  Ball gap = terms[0] - line[0];
  gap.widen(terms[1] - line[1]);
  for (const Ball& term : std::span(terms).subspan(2)) gap.widen(term);
  gap.widen(error);
  if (gap.upper() <= most_gap) {
    margin_ = 0;
    const bool is_exact = arb_is_zero(gap.get()) != 0;
    if (!is_exact && arb_contains_zero(gap.get()) != 0) return false;
    line[0] = line[0] + (is_exact ? 0 : arb_is_positive(gap.get()) != 0 ? 1 : -1);
    return arb_is_zero(set_terms(line, 0).get()) != 0;
  }
  error.widen(set_terms(terms, 0x1p53));
  margin_ =
      std::ldexp(error.upper() + 40 + 2 * static_cast<double>(terms.size()), -unit_bits) * 1.01;
  return margin_ <= stand_in_tolerance / 2;
}

Ball WideModel::set_terms(std::span<const Ball> terms, double most_small) {
  small_terms_.clear();
  middle_terms_.clear();
  large_terms_.clear();
  Ball error;
  double sum = 0;
  for (std::size_t degree = terms.size(); degree-- > 0;) {
    BigInteger whole(terms[degree]);
    Ball rest;
    arb_sub_fmpz(rest.get(), terms[degree].get(), whole, 64);
    error.widen(rest);
    if (fmpz_is_zero(whole) != 0 && sum == 0) continue;
    sum += terms[degree].upper() + 1;
    FPMATH_ASSERT(sum < 0x1p160);
    fmpz_fdiv_r_2exp(whole, whole, 192);
    std::array<ulong, 3> limbs{};
    fmpz_get_ui_array(limbs.data(), limbs.size(), whole);
    if (sum < most_small) {
      small_terms_.push_back(static_cast<double>(static_cast<std::int64_t>(limbs[0])));
    } else if (sum < 0x1p125) {
      middle_terms_.push_back(static_cast<Int128>(UInt128{limbs[1]} << 64 | limbs[0]));
    } else {
      large_terms_.push_back({static_cast<Int128>(UInt128{limbs[2]} << 64 | limbs[1]), limbs[0]});
    }
  }
  return error;
}

// One term at a time over all inputs, so that no step waits for another.
void WideModel::evaluate(std::span<const std::int64_t> numbers, Dyadic* values) const {
  const std::size_t count = numbers.size();
  FPMATH_ASSERT(count <= values_at_once);
  // NOLINTBEGIN(*-member-init): only the first `count` are used
  std::array<double, values_at_once> place;
  std::array<double, values_at_once> small;
  // u * 2^63.
  std::array<std::int64_t, values_at_once> position;
  std::array<Int128, values_at_once> middle;
  // NOLINTEND(*-member-init)
  for (std::size_t i = 0; i < count; ++i) {
    position[i] = numbers[i] * (std::int64_t{1} << (63 - reach_));
    place[i] = static_cast<double>(position[i]) * 0x1p-63;
    small[i] = 0;
  }
  for (const double term : small_terms_) {
    for (std::size_t i = 0; i < count; ++i) small[i] = small[i] * place[i] + term;
  }
  for (std::size_t i = 0; i < count; ++i) middle[i] = static_cast<std::int64_t>(small[i]);
  for (const Int128 term : middle_terms_) {
    for (std::size_t i = 0; i < count; ++i) {
      // Without its last bit, the lower limb is a signed number too.
      const auto upper = static_cast<std::int64_t>(middle[i] >> 64);
      const auto lower = static_cast<std::int64_t>(static_cast<std::uint64_t>(middle[i]) >> 1);
      middle[i] = product(2 * upper, position[i]) + (product(lower, position[i]) >> 62) + term;
    }
  }
  if (large_terms_.empty()) {
    for (std::size_t i = 0; i < count; ++i) values[i] = Dyadic::of(negative_, middle[i], exponent_);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto size = 2 * static_cast<std::uint64_t>(std::abs(position[i]));
    const Int128 flip = position[i] >> 63;
    Term sum{middle[i] >> 64, static_cast<std::uint64_t>(middle[i])};
    for (const Term& term : large_terms_) {
      // The product with |u| is inverted where u is negative, and 1 is added to negate it.
      const UInt128 inner =
          UInt128{static_cast<std::uint64_t>(sum.high)} * size + (UInt128{sum.low} * size >> 64);
      const Int128 high = product(2 * static_cast<std::int64_t>(sum.high >> 64),
                                  static_cast<std::int64_t>(size / 2)) +
                          static_cast<Int128>(inner >> 64);
      const UInt128 low = UInt128{static_cast<std::uint64_t>(inner ^ flip)} + term.low + (flip & 1);
      sum = {(high ^ flip) + term.high + static_cast<Int128>(low >> 64),
             static_cast<std::uint64_t>(low)};
    }
    const auto upper = static_cast<UInt128>(sum.high);
    values[i] = Dyadic::of(negative_, upper >> 64, upper << 64 | sum.low, exponent_);
  }
}

}  // namespace fpmath::inline oracle
