#include "fpmath/gpu/audit/slab_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/verdict/self_check.h"
#include "fpmath/utils/verdict/thresholds.h"

namespace fpmath {
namespace {

static_assert(fused::most_terms == LocalPolynomial::most_terms && fused::bins == edge_count + 1);

/// A block's work: enough to hide its start, and little enough that a tile fills the device.
constexpr std::uint64_t most_in_slab = 1 << 23;
constexpr std::uint64_t most_in_host_job = 1 << 22;
/// The most that a run's parabola may add to the polynomial's margin.
constexpr double most_parabola_error = 0x1p-26;
/// The most by which a parabola through three evenly spaced values magnifies their errors.
constexpr double lebesgue_constant = 1.25;
static_assert(lebesgue_constant * LocalPolynomial::tolerance + most_parabola_error <
              stand_in_tolerance);

/// Sets the longest run whose parabola is good enough, if there is one, and the margin.
///
/// Let p be the polynomial, and h half of a run's length. The parabola through p at -h, 0 and h is
/// within h^3 max|p'''| / (9 sqrt 3) of p. Errors in the three values grow by at most 5/4, which is
/// Lebesgue's constant for those points. The parabola's coefficients and its value are rounded
/// fewer than 64 times, each by 2^-53 of a number below h max|p'| + 8.
bool set_run_length(const LocalPolynomial& polynomial, fused::Slab& slab) {
  // 1 / (9 sqrt 3), rounded up.
  constexpr double cubic_factor = 0.065;
  const double spacing = std::abs(polynomial.spacing);
  double first_derivative = 0;
  double third_derivative = 0;
  for (int i = 0; i < polynomial.count; ++i) {
    const int k = polynomial.count - 1 - i;
    const double size = std::abs(polynomial.terms[i].high);
    first_derivative += k * size * spacing;
    third_derivative += k * (k - 1) * (k - 2) * size * spacing * spacing * spacing;
  }
  for (slab.run_length = 2048; slab.run_length >= 16; slab.run_length /= 2) {
    const double h = slab.run_length / 2.0;
    const double error =
        cubic_factor * third_derivative * h * h * h + 0x1p-47 * (first_derivative * h + 8);
    slab.margin = lebesgue_constant * polynomial.margin + error;
    if (error <= most_parabola_error) return true;
  }
  return false;
}

/// A slab with no inputs yet.
std::optional<fused::Slab> slab_of(const LocalPolynomial& polynomial, const Input& others,
                                   int precision) {
  fused::Slab slab{};
  if (!set_run_length(polynomial, slab)) return std::nullopt;
  for (int k = 0; k < 2; ++k) slab.others[k] = static_cast<fused::Word>(others[k + 1]);
  for (int k = 0; k < polynomial.count; ++k)
    slab.terms[k] = {polynomial.terms[k].high, polynomial.terms[k].low};
  slab.term_count = polynomial.count;
  slab.centre = polynomial.centre;
  slab.spacing = polynomial.spacing;
  const int exponent = polynomial.exponent;
  slab.unit = std::ldexp(1, exponent);
  slab.per_unit[0] = power_of_two(-exponent / 2);
  slab.per_unit[1] = power_of_two(exponent / 2 - exponent) * (polynomial.negative ? -1 : 1);
  slab.binade_end = power_of_two(precision);
  return slab;
}

Limit limit_over(const Trial& trial, Encoding first, Encoding last) {
  const Type type = trial.operation().argument_type();
  const double a = type.approximate(first);
  const double b = type.approximate(last);
  return trial.limit.over(std::min(a, b), std::max(a, b));
}

/// Plans consecutive first arguments of one binade, with one combination of the others.
class RowPlanner {
 public:
  RowPlanner(const Trial& trial, const Input& others, std::uint64_t combination, SlabPlan& plan)
      : trial_(trial),
        format_(layout_of(trial.operation().format)),
        others_(others),
        combination_(combination),
        plan_(plan) {}

  /// The most inputs that one model is to cover.
  [[nodiscard]] static std::uint64_t longest_row(const Operation& operation) {
    return std::uint64_t{1} << std::min(layout_of(operation.format).precision - 4, 30);
  }

  void cover(Encoding first, std::uint64_t count) {
    // Shorter models would take more time and memory than the device saves.
    const std::uint64_t least = longest_row(trial_.operation()) >> (format_.width > 32 ? 10 : 5);
    if (try_model(first, count)) return;
    if (count <= least) return plan_.leave_to_host({first, count, combination_, 1});
    cover(first, count / 2);
    cover(first + count / 2, count - count / 2);
  }

 private:
  [[nodiscard]] Input at(Encoding x) const { return {x, others_[1], others_[2], others_[3]}; }

  /// Whether every result there is judged by its value alone, and by one limit.
  [[nodiscard]] bool is_uniform(Encoding first, Encoding last) const {
    const Operation& operation = trial_.operation();
    if (trial_.excluded && trial_.excluded->holds_between(at(first), last).value_or(true))
      return false;
    return !operation.ruling(at(first)).any_result && !operation.ruling(at(last)).any_result &&
           !limit_over(trial_, first, last).restricted;
  }

  bool try_model(Encoding first, std::uint64_t count) {
    if (!is_uniform(first, first + (count - 1))) return false;
    const std::uint64_t reach = std::bit_ceil(std::max<std::uint64_t>((count + 1) / 2, 64));
    // A model stays within the binade.
    const Encoding centre = std::min(first + reach, (first | (format_.min_normal() - 1)) - reach);
    const auto model = LocalModel::around(trial_.operation(), at(centre), std::countr_zero(reach));
    if (!model || static_cast<std::uint64_t>(model->reach()) < reach) return false;
    std::optional<fused::Slab> slab = slab_of(model->polynomial(), others_, format_.precision);
    if (!slab) return false;
    for (std::uint64_t done = 0; done < count; done += slab->count) {
      slab->first = static_cast<fused::Word>(first) + done;
      slab->count = std::min(most_in_slab, count - done);
      slab->sample = slab->first + SelfCheck::sampled(slab->first + combination_, slab->count);
      plan_.slabs.push_back(*slab);
      plan_.combinations.push_back(combination_);
    }
    return true;
  }

  const Trial& trial_;
  FormatLayout format_;
  Input others_;
  std::uint64_t combination_;
  SlabPlan& plan_;
};

}  // namespace

void SlabPlan::leave_to_host(const Tile& row) {
  for (std::uint64_t done = 0; done < row.count; done += most_in_host_job) {
    for_host.push_back(
        {row.first + done, std::min(most_in_host_job, row.count - done), row.first_combination, 1});
  }
}

SlabPlan plan_slabs(const Trial& trial, std::span<const Range> ranges, const Tile& tile,
                    int threads) {
  // With short rows, a polynomial for each would cost more than the host's sweep.
  constexpr std::uint64_t least_row = 1 << 12;
  SlabPlan plan;
  if (tile.count < least_row) {
    const std::uint64_t rows = most_in_host_job / tile.count;
    for (std::uint64_t done = 0; done < tile.combinations; done += rows) {
      plan.for_host.push_back({tile.first, tile.count, tile.first_combination + done,
                               std::min(rows, tile.combinations - done)});
    }
    return plan;
  }

  const Combinations combinations(trial.subject, ranges);
  const std::uint64_t length = RowPlanner::longest_row(trial.operation());
  const std::uint64_t in_row = (tile.count + length - 1) / length;
  std::vector<SlabPlan> parts(in_row * tile.combinations);
  parallel_for(parts.size(), threads, [&](std::size_t i, int) {
    const std::uint64_t combination = tile.first_combination + i / in_row;
    const std::uint64_t done = i % in_row * length;
    RowPlanner(trial, combinations[combination], combination, parts[i])
        .cover(tile.first + done, std::min(length, tile.count - done));
  });
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const SlabPlan& part : parts) {
    append(plan.slabs, part.slabs);
    append(plan.combinations, part.combinations);
    append(plan.for_host, part.for_host);
  }
  return plan;
}

void set_rules(const Trial& trial, Rounding rounding, fused::Slab& slab) {
  const Limit limit = limit_over(trial, slab.first, slab.first + (slab.count - 1));
  const Thresholds thresholds = Thresholds::for_lanes(limit, rounding, stand_in_tolerance);
  const auto in_units = [&](const Thresholds::Bound& bound) {
    return fused::Bound{bound.ulps, bound.absolute / slab.unit, bound.relative, bound.doubt};
  };
  slab.met = in_units(thresholds.met);
  slab.broken = in_units(thresholds.broken);
  slab.wants_correct = limit.correctly_rounded;
  const Rounding away = slab.per_unit[1] > 0 ? Rounding::up : Rounding::down;
  slab.rounding_bias = rounding == Rounding::nearest ? 0 : rounding == away ? 0.5 : -0.5;
}

}  // namespace fpmath
