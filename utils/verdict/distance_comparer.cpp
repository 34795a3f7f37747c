// A lane's difference is within its *doubt* of the true one: the margin, and 2^-50 of itself (see
// `fine_difference`). Whether a result is misrounded, its bin, and whether it breaks the limit each
// change only where the error passes some bound. So a lane that is further than its doubt from all
// those bounds has the verdict that MPFR would give, and any other is left to MPFR.
#include "fpmath/utils/verdict/distance_comparer.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "fpmath/utils/oracle/proof/fine_polynomial.h"
#include "fpmath/utils/oracle/types/short_double.h"
#include "fpmath/utils/verdict/distance_judge.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline verdict {
namespace {

/// The largest of some figures, and among equals the one with the lowest input.
struct LanePeak {
  double figure = -1;
  std::uint64_t input = 0;
  std::size_t lane = 0;

  void add(double other, std::uint64_t at, std::size_t index) {
    if (other > figure || (other == figure && at < input)) *this = {other, at, index};
  }
};

/// Some lanes, and the one of them with the lowest input.
struct LaneFinding {
  std::uint64_t count = 0;
  std::uint64_t lowest = ~0ULL;
  std::uint64_t highest = 0;
  std::size_t lane = 0;

  void add(std::uint64_t input, std::size_t index) {
    ++count;
    if (input <= lowest) lowest = input, lane = index;
    highest = std::max(highest, input);
  }
};

/// `bin_of` for a finite error, without a loop. The edges are powers of two, each in the bin below.
int bin_by_exponent(double error) {
  const auto above_half = static_cast<std::int64_t>(FPBits(error).bits() - FPBits(0.5).bits() - 1);
  return error <= 0.5 ? 0 : std::min(static_cast<int>(above_half >> 52) + 1, edge_count);
}

/// Whether the integer `result` is the value rounded in the mode, given `result` minus the value,
/// which is no tie.
bool is_rounded_value(double result, double difference, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::abs(difference) < 0.5;
  if (rounding == Rounding::zero && result == 0) return std::abs(difference) < 1;
  const bool goes_up = rounding == Rounding::up || (rounding == Rounding::zero && result < 0);
  const double excess = goes_up ? difference : -difference;
  return excess >= 0 && excess < 1;
}

double whole_number(double x, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::nearbyint(x);
  return rounding == Rounding::up     ? std::ceil(x)
         : rounding == Rounding::down ? std::floor(x)
                                      : std::trunc(x);
}

}  // namespace

DistanceComparer::DistanceComparer(const Operation& operation, const Limit& limit)
    : operation_(operation),
      type_(operation.result_type()),
      limit_(limit),
      mpfr_(judge_for(operation, limit)) {}

void DistanceComparer::evaluate(const LocalPolynomial& polynomial) {
  stand_ins_.evaluate(polynomial);
  base_ = polynomial.base;
  margin_ = polynomial.margin;
  exponent_ = polynomial.exponent;
}

void DistanceComparer::unpack(const void* results) {
  const std::size_t count = stand_ins_.count;
  const auto from_pairs = [&](const auto* numbers) {
    for (std::size_t i = 0; i < count; ++i)
      first_[i] = numbers[2 * i], second_[i] = numbers[2 * i + 1];
  };
  const auto from_integers = [&]<typename Word>(const Word* words) {
    for (std::size_t i = 0; i < count; ++i) {
      // Without its low 11 bits, every integer is a double.
      const Word low = sizeof(Word) == 8 ? words[i] & 0x7ff : 0;
      first_[i] = static_cast<double>(words[i] - low), second_[i] = static_cast<double>(low);
    }
  };
  const auto from_words = [&]<typename Signed>(Signed) {
    if (type_.is_unsigned())
      return from_integers(static_cast<const std::make_unsigned_t<Signed>*>(results));
    from_integers(static_cast<const Signed*>(results));
  };
  if (type_ == FormatId::binary64) {
    std::copy_n(static_cast<const double*>(results), count, first_.begin());
  } else if (type_ == Type::pair_of(FormatId::binary64)) {
    from_pairs(static_cast<const double*>(results));
  } else if (type_.is_pair()) {
    from_pairs(static_cast<const float*>(results));
  } else if (type_.width() <= 16) {
    type_.width() == 8 ? from_words(std::int8_t{}) : from_words(std::int16_t{});
  } else {
    type_.width() == 32 ? from_words(std::int32_t{}) : from_words(std::int64_t{});
  }
}

void DistanceComparer::measure_by_polynomial(Rounding rounding) {
  const std::size_t count = stand_ins_.count;
  // One factor might not fit a double.
  const DoublePair scales{power_of_two(-exponent_ / 2), power_of_two(exponent_ / 2 - exponent_)};
  const double least_size = std::ldexp(1, type_.least_size_exponent() - exponent_);
  const double base = base_;
  const double* const high = stand_ins_.high.data();
  const double* const low = stand_ins_.low.data();
  const double* const first = first_.data();
  const double* const second = second_.data();
  double* const differences = differences_.data();
  double* const sizes = sizes_.data();
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    differences[i] = fine_difference(first[i], second[i], scales, base, {high[i], low[i]});
    const double size = __builtin_fabs((base + high[i]) + low[i]);
    sizes[i] = size > least_size ? size : least_size;
  }
  if (type_.is_pair()) {
    for (std::size_t i = 0; i < count; ++i)
      standings_[i] = std::abs(differences[i]) > 0.5 ? Standing::misrounded : Standing::right;
    return;
  }
  // Errors of 1/2 and 1 are edges of the histogram, which `add` keeps away from. The directed modes
  // have one more bound, at 0. An end of the type is also right for any value beyond it.
  const auto least = static_cast<double>(type_.least());
  const auto greatest = static_cast<double>(type_.greatest());
  for (std::size_t i = 0; i < count; ++i) {
    const double result = first[i] + second[i];
    const bool is_right = is_rounded_value(result, differences[i], rounding);
    const bool is_unsure =
        (rounding != Rounding::nearest && std::abs(differences[i]) <= 2 * margin_) ||
        (!is_right && (result == least || result == greatest));
    standings_[i] = is_unsure  ? Standing::unsure
                    : is_right ? Standing::right
                               : Standing::misrounded;
  }
}

void DistanceComparer::measure_by_exact_values(Rounding rounding) {
  const bool is_integer = type_.is_integer();
  // Both are exact.
  const double least = is_integer ? static_cast<double>(type_.least()) : 0;
  const double beyond = is_integer ? static_cast<double>(type_.greatest() + 1) : 0;
  for (std::size_t i = 0; i < stand_ins_.count; ++i) {
    const double value = stand_ins_.high[i];
    differences_[i] = 0;
    sizes_[i] = std::max(1.0, std::abs(value));
    if (!is_integer) {
      const bool is_value = FPBits(first_[i]).bits() == FPBits(value).bits();
      standings_[i] = is_value ? Standing::right : Standing::unsure;
      continue;
    }
    const double correct = whole_number(value, rounding);
    const DoublePair result = DoublePair::sum(first_[i], second_[i]);
    if (value == no_stand_in) {
      standings_[i] = Standing::unsure;
    } else if (correct >= least && correct < beyond) {
      differences_[i] = sum_to_odd(result.high, -value);
      standings_[i] = result.low != 0          ? Standing::unsure
                      : result.high == correct ? Standing::right
                                               : Standing::misrounded;
    } else {
      standings_[i] = Standing::right;
    }
  }
}

/// The inputs share a binade, so if any first argument is subnormal, the first or the last one is.
bool DistanceComparer::may_be_flushed(Input input, Mode mode) const {
  if (!flushes_inputs(mode.denormals)) return false;
  return std::ranges::any_of(std::array{0U, stand_ins_.count - 1}, [&](std::size_t lane) {
    input[0] = stand_ins_.inputs[lane];
    return any_flushed_input(operation_, input, [](const Input&) { return true; });
  });
}

void DistanceComparer::add(const Input& others, const void* results, Mode mode, Tally& tally,
                           ErrorSink* sink) {
  unpack(results);
  margin_ > 0 ? measure_by_polynomial(mode.rounding) : measure_by_exact_values(mode.rounding);
  const auto case_at = [&](std::size_t lane) {
    return Case{{stand_ins_.inputs[lane], others[1], others[2], others[3]},
                type_.load(results, lane)};
  };
  const Thresholds thresholds = distance_thresholds(limit_, exponent_, margin_);
  const double margin = margin_;
  const double share = margin > 0 ? 0x1p-50 : 0;
  const bool takes_misrounded = !may_be_flushed(others, mode);
  const bool bounds_error = limit_.bounds_error();

  LanePeak worst;
  LanePeak relative;
  LaneFinding misrounded;
  LaneFinding breaches;
  std::vector<std::uint16_t> undecided;
  std::array<std::uint32_t, 2> fingerprint{};
  std::uint64_t judged = 0;
  double error_sum = 0;
  double signed_sum = 0;
  for (std::size_t i = 0; i < stand_ins_.count; ++i) {
    const double error = std::abs(differences_[i]);
    const double doubt = margin + share * error;
    const bool is_misrounded = standings_[i] == Standing::misrounded;
    const int bin = bin_by_exponent(error + doubt);
    const bool meets = !bounds_error || error + doubt <= thresholds.met.at(1, sizes_[i]);
    const bool breaks = (is_misrounded && limit_.correctly_rounded) ||
                        (!meets && error - doubt > thresholds.broken.at(1, sizes_[i]));
    // Where a limit depends on the arguments, its own bounds only tell what passes.
    if (standings_[i] == Standing::unsure || !(error < Thresholds::largest_figure) ||
        bin != bin_by_exponent(error - doubt) || (breaks ? limit_.restricted : !meets) ||
        (is_misrounded && !takes_misrounded)) {
      const Case one = case_at(i);
      const Verdict found = mpfr_->verdict(one.input, one.result, mode);
      tally.add_with_example(one, found);
      differences_[i] = signed_error(found);
      if (found.undecided) undecided.push_back(static_cast<std::uint16_t>(i));
      continue;
    }
    const std::uint64_t input = stand_ins_.inputs[i];
    ++judged;
    ++tally.histogram[bin];
    worst.add(error, input, i);
    if (breaks) breaches.add(input, i);
    if (is_misrounded) {
      misrounded.add(input, i);
      const std::uint32_t weight = 2 * deviation_of(type_.load(results, i)) + 1;
      fingerprint[0] += weight;
      fingerprint[1] += weight * static_cast<std::uint32_t>(input);
    }
    if (error <= gap_ulps) continue;
    relative.add(error / sizes_[i], input, i);
    const double counted = std::min(error, Measures::cap);
    error_sum += counted;
    signed_sum += std::copysign(counted, differences_[i]);
  }

  if (sink != nullptr) {
    sink->add_lanes<std::uint64_t>(others, std::span(stand_ins_.inputs).first(stand_ins_.count),
                                   differences_.data(), undecided);
  }
  if (judged == 0) return;
  tally.worst.add(worst.figure, case_at(worst.lane));
  if (relative.figure >= 0) {
    tally.measures.absolute.add(std::ldexp(worst.figure, exponent_), case_at(worst.lane));
    tally.measures.relative.add(relative.figure, case_at(relative.lane));
  }
  tally.measures.inputs += judged;
  tally.measures.error_sum += Measures::in_units(error_sum);
  tally.measures.signed_sum += Measures::in_units(signed_sum);
  if (misrounded.count > 0)
    tally.of(Outcome::inaccurate).add(misrounded.count, case_at(misrounded.lane));
  for (std::size_t k = 0; k < fingerprint.size(); ++k) tally.fingerprint[k] += fingerprint[k];
  if (breaches.count > 0)
    tally.add_breaches({breaches.count, case_at(breaches.lane)}, breaches.highest);
}

}  // namespace fpmath::inline verdict
