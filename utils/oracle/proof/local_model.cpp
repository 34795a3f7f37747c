#include "fpmath/utils/oracle/proof/local_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/taylor_model.h"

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
  // Halving a model is cheap, but its remainder stays that of the wider ball. So start afresh now
  // and then.
  while (reach >= least_reach) {
    TaylorModel model(series, x, std::ldexp(1, spacing + reach), 128);
    const int next_start = reach - 16;
    const slong binade = arf_abs_bound_lt_2exp_si(arb_midref(model.centre_value().get()));
    for (; model.remainder().is_finite() && reach > next_start && reach >= least_reach; --reach) {
      if (binade > format.emax + 2 || binade < format.emin - 2 * format.precision)
        return std::nullopt;
      if (const auto exponent = ulp_exponent(model, binade, format))
        return std::pair(std::move(model), *exponent);
      model.halve();
    }
    reach = next_start;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LocalModel> LocalModel::around(const Operation& operation, const Input& centre,
                                             int wanted_reach) {
  const Function& function = *operation.function;
  const FormatLayout format = layout_of(operation.format);
  if (!function.series || operation.argument_type() != operation.format ||
      operation.result_type() != operation.format || format.precision > 53) {
    return std::nullopt;
  }
  const double x = decode(operation.format, centre[0]);
  std::vector<Ball> others;
  for (int i = 1; i < operation.arity(); ++i) {
    others.emplace_back(operation.argument_type(i).exact(centre[i]));
  }
  if (!std::isfinite(x) || !std::ranges::all_of(others, &Ball::is_finite)) return std::nullopt;
  const auto series = [&](const Series& t) { return function.series(t, others); };
  const Encoding fraction = centre[0] & (format.min_normal() - 1);
  const auto room =
      static_cast<std::uint64_t>(std::min(fraction, format.min_normal() - 1 - fraction));
  const int spacing = std::max(std::ilogb(x), format.emin) - format.fraction_width();

  LocalModel local;
  local.reach_ =
      std::min({wanted_reach, static_cast<int>(std::bit_width(room)) - 1, format.precision - 5});
  const auto fitted = fit(series, x, spacing, local.reach_, format);
  if (!fitted) return std::nullopt;
  const auto& [model, exponent] = *fitted;

  LocalPolynomial& polynomial = local.polynomial_;
  polynomial.exponent = exponent;
  polynomial.centre = static_cast<std::uint64_t>(centre[0]);
  // The encodings of negative numbers run against their order.
  polynomial.spacing = std::copysign(power_of_two(-local.reach_), x);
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
