#include "fpmath/utils/oracle/proof/local_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/fine_polynomial.h"
#include "fpmath/utils/oracle/proof/progression_series.h"

namespace fpmath::inline oracle {
namespace {

/// With fewer inputs within reach, a model costs more than it saves.
constexpr int least_reach = 6;

/// The exponent of the smallest ULP of the model's values, if they keep one sign, vary by a
/// factor of 4 at most, and the remainder is small beside that ULP. The value at the centre is
/// just below 2^binade.
std::optional<int> ulp_exponent(const TaylorModel& model, slong binade,
                                const FormatLayout& format) {
  const Ball range = times_power_of_two(model.range(), -binade);
  if (!(range.upper() < 4 * range.lower())) return std::nullopt;
  const auto lowest = static_cast<int>(binade + std::ilogb(range.lower()));
  const int exponent = std::max(lowest, format.emin) - format.fraction_width();
  if (!(times_power_of_two(model.remainder(), -exponent).upper() <= LocalModel::tolerance / 4))
    return std::nullopt;
  return exponent;
}

/// A model around `x`, and its `ulp_exponent`. `reach` is lowered until there is one.
std::optional<std::pair<TaylorModel, int>> fit(const std::function<Series(const Series&)>& series,
                                               double x, int spacing, int& reach,
                                               const FormatLayout& format) {
  std::optional<std::pair<TaylorModel, int>> fitted;
  const auto make = [&](int bits) {
    return TaylorModel(series, x, std::ldexp(1, spacing + bits), 128);
  };
  (void)halve_until(reach, least_reach, 16, make, [&](TaylorModel& model) {
    const slong binade = arf_abs_bound_lt_2exp_si(arb_midref(model.centre_value().get()));
    if (binade > format.emax + 2 || binade < format.emin - 2 * format.precision) return true;
    if (const auto exponent = ulp_exponent(model, binade, format))
      fitted.emplace(std::move(model), *exponent);
    return fitted.has_value();
  });
  return fitted;
}

/// The function of the first argument, while the others are those of `input`, and finite.
std::function<Series(const Series&)> series_of(const Operation& operation, const Input& input) {
  std::vector<Ball> others;
  for (int i = 1; i < operation.arity(); ++i)
    others.emplace_back(operation.argument_type(i).exact(input[i]));
  return [&function = *operation.function, fixed = std::move(others)](const Series& t) {
    return function.series(t, fixed);
  };
}

}  // namespace

bool LocalModel::fit_finely(const Operation& operation, const Input& centre, int spacing) {
  const Type result = operation.result_type();
  const Real x = operation.argument_type().exact(centre[0]);
  const auto series = series_of(operation, centre);
  // No double holds every integer, so the model is of f(x + t) about 0.
  const auto moved = [&](const Series& t) { return series(t + t.constant(Ball(x))); };
  // To tell the binade of cos(x), x^2 must show beside 1.
  const slong smallness = mpfr_regular_p(x.get()) ? -std::min<slong>(mpfr_get_exp(x.get()), 0) : 0;
  const slong precision = std::max<slong>(result.precision() + 80, 2 * smallness + 16);
  // A function that moves as its argument does can be followed no further in a double-double.
  if (result.precision() > 64) reach_ = std::min(reach_, 23);
  const auto make = [&](int bits) {
    return TaylorModel(moved, 0, std::ldexp(1, spacing + bits), precision);
  };
  return halve_until(reach_, least_reach, 8, make, [&](const TaylorModel& model) {
    const auto polynomial = fine_polynomial(model, result);
    if (polynomial) polynomial_ = *polynomial;
    return polynomial.has_value();
  });
}

std::optional<LocalModel> LocalModel::around(const Operation& operation, const Input& centre,
                                             int wanted_reach) {
  const Type argument = operation.argument_type();
  const Type result = operation.result_type();
  const bool is_fine = operation.is_judged_by_distance();
  // The comparer keeps an input in a word of its result's width, or of 32 bits.
  const int widest = argument.is_integer() ? 32 : std::max(32, result.width());
  const bool has_types =
      is_fine ? argument.width() <= 64 : argument.width() <= widest && result.width() <= 64;
  if (!operation.function->series || argument != operation.type || !has_types) return std::nullopt;
  if (!has_finite_arguments(operation, centre)) return std::nullopt;
  const double x = argument.approximate(centre[0]);

  LocalModel local;
  local.reach_ = std::min(wanted_reach, 48);
  int spacing = 0;
  if (!argument.is_integer()) {
    const FormatLayout own = layout_of(operation.format);
    const Encoding fraction = centre[0] & (own.min_normal() - 1);
    const auto room =
        static_cast<std::uint64_t>(std::min(fraction, own.min_normal() - 1 - fraction));
    spacing = spacing_at(argument, centre[0]);
    local.reach_ =
        std::min({wanted_reach, static_cast<int>(std::bit_width(room)) - 1, own.precision - 5});
  }
  LocalPolynomial& polynomial = local.polynomial_;
  const auto place = [&] {
    polynomial.centre = static_cast<std::uint64_t>(centre[0]);
    // The encodings of negative numbers run against their order, unless they are integers.
    polynomial.spacing = std::copysign(power_of_two(-local.reach_), argument.is_integer() ? 1 : x);
  };
  if (is_fine) {
    if (!local.fit_finely(operation, centre, spacing)) return std::nullopt;
    place();
    return local;
  }
  const auto fitted =
      fit(series_of(operation, centre), x, spacing, local.reach_, layout_of(result.format()));
  if (!fitted) return std::nullopt;
  const auto& [model, exponent] = *fitted;

  place();
  polynomial.exponent = exponent;
  polynomial.negative = arb_is_negative(model.centre_value().get()) != 0;
  Ball error = times_power_of_two(model.remainder(), -exponent);
  // The sizes of the terms so far, and of those that plain doubles can sum.
  double sum = 0;
  double small_sum = 0;
  for (std::size_t degree = model.terms().size(); degree-- > 0;) {
    Ball rest =
        times_power_of_two(model.terms()[degree], -exponent) * (polynomial.negative ? -1 : 1);
    if (polynomial.count > 0 || !(rest.upper() < tolerance / 32)) {
      DoublePair& term = polynomial.terms.at(polynomial.count++);
      term.high = rest.nearest();
      rest = rest - term.high;
      sum += std::abs(term.high);
      if (sum <= 0x1p22) {
        ++polynomial.small_count;
        small_sum = sum;
      } else {
        term.low = rest.nearest();
        rest = rest - term.low;
      }
    }
    error.widen(rest);
  }
  // Plain doubles round a term at most 26 times. In pairs, the low part stays below 2^-47 of the
  // sum, and is rounded three times in each step. The reference's offset is rounded once.
  polynomial.margin = (error.upper() + 0x1p-48 * small_sum + 0x1p-94 * sum + 0x1p-50) * 1.01;
  if (!(polynomial.margin <= tolerance)) return std::nullopt;
  return local;
}

}  // namespace fpmath::inline oracle
