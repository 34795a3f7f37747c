// Everything here is measured in ULPs of the exact value, which takes the format out of it.
//
// 1. The value's binade starts at the power of two in its exponent bits, or at the smallest normal
//    number if that is more. An ULP is 2^(1 - precision) of that, so scaling by it is exact.
// 2. The scaled value is split into a whole number and a `rest` of at most about 1/2. The correct
//    result is `step` from the whole number, where `step` is the rest rounded in the mode.
// 3. The scaled result is `steps` from the whole number. It is correct if the two are equal, and
//    its error is steps - rest.
//
// `steps` is exact unless the result is binades away, and then the error is huge and its relative
// rounding is covered by `Thresholds::rounding_share`. Up to 64 ULPs, the last subtraction moves
// the error by 2^-47 at most. A rest that is `least_margin` or more from every multiple of 1/2 thus
// keeps the error on its side of each edge of the histogram, and of each sharp limit.
#include "fpmath/utils/verdict/comparer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/internal_error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/verdict/comparer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline verdict::HWY_NAMESPACE {
namespace lanes {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
constexpr hn::Rebind<float, decltype(d)> df;
using Doubles = hn::Vec<decltype(d)>;
using Mask = hn::Mask<decltype(d)>;

constexpr double least_margin = 0x1p-40;

HWY_INLINE Doubles all(double x) { return hn::Set(d, x); }
HWY_INLINE Mask all_if(bool holds) { return hn::FirstN(d, holds ? hn::Lanes(d) : 0); }
HWY_INLINE auto bits(Doubles x) { return hn::BitCast(du, x); }
HWY_INLINE Mask same_bits(Doubles a, Doubles b) {
  return hn::RebindMask(d, hn::Eq(bits(a), bits(b)));
}
HWY_INLINE double total(Doubles x) { return hn::GetLane(hn::SumOfLanes(d, x)); }
HWY_INLINE Doubles load(const double* numbers) { return hn::LoadU(d, numbers); }
HWY_INLINE Doubles load(const float* numbers) { return hn::PromoteTo(d, hn::LoadU(df, numbers)); }
HWY_INLINE void store(Doubles x, double* numbers) { hn::StoreU(x, d, numbers); }
HWY_INLINE void store(Doubles x, float* numbers) { hn::StoreU(hn::DemoteTo(df, x), df, numbers); }

/// 1 / x for a power of two. Its exponent field is e + 1023, and that of the reciprocal 1023 - e,
/// so the two add up to 2046.
HWY_INLINE Doubles reciprocal_of_power(Doubles x) {
  return hn::BitCast(d, hn::Set(du, std::uint64_t{2046} << 52) - bits(x));
}

/// `rest` rounded to a whole number, as the mode rounds a value with the sign of `value`. A tie
/// gives 0, which leaves it to the even number that `rest` was split from.
HWY_INLINE Doubles step_for(Rounding rounding, Doubles rest, Doubles value) {
  if (rounding == Rounding::nearest) return hn::Round(rest);
  // Rounding up is rounding down between two changes of sign.
  const Doubles turn = rounding == Rounding::zero ? hn::And(value, hn::SignBit(d))
                                                  : all(rounding == Rounding::up ? -0.0 : 0.0);
  return hn::Xor(hn::Floor(hn::Xor(rest, turn)), turn);
}

/// `Thresholds::Bound::at`.
HWY_INLINE Doubles bound_at(const Thresholds::Bound& bound, Doubles per_ulp, Doubles size) {
  return hn::Max(
      hn::Max(all(bound.absolute) * per_ulp, all(bound.relative) * size) + all(bound.doubt),
      all(bound.ulps));
}

/// The first of the largest in each lane.
struct Peaks {
  HWY_INLINE void add(Mask counts, Doubles size, Doubles index) {
    const Mask higher = hn::And(counts, hn::Gt(size, sizes));
    sizes = hn::IfThenElse(higher, size, sizes);
    indices = hn::IfThenElse(higher, index, indices);
  }
  [[nodiscard]] HWY_INLINE LaneSummary::Peak highest() const {
    const Doubles top = hn::MaxOfLanes(d, sizes);
    const Doubles places = hn::IfThenElse(hn::Eq(sizes, top), indices, all(stand_ins_at_once));
    return {hn::GetLane(top), static_cast<std::uint32_t>(hn::GetLane(hn::MinOfLanes(d, places)))};
  }

  Doubles sizes;
  Doubles indices;
};

/// What `measure` leaves for the passes that only faults need.
template <typename Lane>
struct Faults {
  /// Negative where a lane is left out.
  HWY_ALIGN std::array<double, stand_ins_at_once> errors;
  /// The correct result where the result is inaccurate, and a NaN elsewhere.
  HWY_ALIGN std::array<Lane, stand_ins_at_once> correct;
  /// 1 where the limit is broken, and 0 elsewhere.
  HWY_ALIGN std::array<Lane, stand_ins_at_once> broken;
  std::size_t past_half;
  double largest;
  bool any_inaccurate;
  bool any_broken;
};

/// A vector of results beside their stand-ins, by the three steps at the head of this file.
struct Placed {
  Doubles value;
  Doubles result;
  Doubles binade;
  Doubles ulp;
  Doubles per_ulp;
  /// The value's magnitude in ULPs, or that of the smallest normal number if that is more.
  Doubles size;
  Doubles rest;
  /// The correct result, in ULPs.
  Doubles correct;
  /// The signed error, and its magnitude.
  Doubles difference;
  Doubles error;
  Mask is_right;
};

/// Decides about one vector at a time. Its members are what all the vectors of a batch share.
template <typename Lane>
class VectorRules {
  static constexpr bool are_pairs = StandIns<Lane>::are_pairs;

 public:
  HWY_INLINE VectorRules(const StandIns<Lane>& stand_ins, const ComparerRules& rules)
      : rounding_(rules.rounding),
        exponent_(stand_ins.exponent),
        is_proved_(!are_pairs && stand_ins.margin == 0),
        has_tolerance_(rules.limit.has_tolerance()),
        thresholds_(rules.thresholds),
        scale_{power_of_two(-exponent_ / 2), power_of_two(exponent_ / 2 - exponent_)},
        overflowed_{rules.overflowed[0], rules.overflowed[1]} {
    const Limit& limit = rules.limit;
    const int precision = rules.format.precision;
    thresholds_.met.absolute = scaled(thresholds_.met.absolute);
    thresholds_.broken.absolute = scaled(thresholds_.broken.absolute);
    epsilon_ = all(power_of_two(1 - precision));
    least_size_ = all(power_of_two(precision - 1));
    // No pair is near the bottom of its scale, where the smallest normal number stops.
    min_normal_ = all(power_of_two(std::max(rules.format.emin - exponent_, -500)));
    // The largest number with a low part may overflow.
    largest_ = all(scaled(rules.max_normal) * (are_pairs ? 1 - 0x1p-53 : 1));
    huge_ = all(are_pairs ? infinite_error : power_of_two(rules.format.emax + 1));
    twice_margin_ = all(2 * std::max(stand_ins.margin, least_margin));
    any_nan_ = all_if(rules.any_nan);
    has_one_zero_ = all_if(!rules.format.has_minus_zero());
    is_opencl_ = all_if(limit.metric == Metric::opencl);
    counts_steps_ = all_if(limit.metric == Metric::steps && limit.max_ulp != infinite_error);
    wants_correct_ = all_if(limit.correctly_rounded);
    decides_breaches_ = all_if(!limit.restricted);
    // Below its binade a result has smaller steps, and in 8 bits it may not be `is_on_halves`.
    leaves_lower_ = hn::Or(counts_steps_, all_if(precision < 8));
    leaves_misrounded_ = all_if(!rules.takes_misrounded);
    is_choosy_ = !hn::AllFalse(d, hn::Or(hn::Or(leaves_lower_, leaves_misrounded_), is_opencl_));
  }

  /// Whether the stand-ins are proved to round as the exact values do, and so need no margin.
  [[nodiscard]] HWY_INLINE bool is_proved() const { return !are_pairs && is_proved_; }

  /// Pairs are in units of 2^exponent, which may be past a double's range. So are results here, by
  /// two factors.
  [[nodiscard]] HWY_INLINE double scaled(double x) const {
    return are_pairs ? std::ldexp(x, -exponent_) : x;
  }
  [[nodiscard]] HWY_INLINE Doubles scaled(Doubles x) const {
    return are_pairs ? x * all(scale_[0]) * all(scale_[1]) : x;
  }
  [[nodiscard]] HWY_INLINE Doubles unscaled(Doubles x) const {
    return are_pairs ? x * all(1 / scale_[0]) * all(1 / scale_[1]) : x;
  }

  /// For proved values. Most values of an exact operation are numbers of the format. Others may be
  /// beyond overflow, or NaNs. In each case the correct result has an error of 0.
  [[nodiscard]] HWY_INLINE Mask is_exact(Doubles value, Doubles result) const {
    const Mask is_same = hn::And(same_bits(value, result), hn::Eq(value, value));
    if (hn::AllTrue(d, in_range(value))) return is_same;
    const Doubles overflowed =
        hn::IfThenElse(hn::Lt(value, all(0)), all(overflowed_[1]), all(overflowed_[0]));
    const Mask is_huge =
        hn::And(hn::Ge(hn::Abs(value), huge_), hn::Lt(hn::Abs(value), all(infinite_error)));
    const Mask overflows =
        hn::AndNot(hn::Eq(value, all(no_stand_in)), hn::And(is_huge, hn::Eq(result, overflowed)));
    const Mask are_nans =
        hn::AndNot(hn::Or(hn::Eq(value, value), hn::Eq(result, result)), any_nan_);
    return hn::Or(is_same, hn::Or(overflows, are_nans));
  }

  /// `low` is the second part of a pair.
  [[nodiscard]] HWY_INLINE Placed place(Doubles value, Doubles low, Doubles result) const {
    Doubles inside = value;
    // Just below a power of two, the high part is that power, and `low` has the other sign.
    if constexpr (are_pairs)
      inside = hn::BitCast(d, bits(value) - hn::ShiftRight<63>(bits(hn::Xor(value, low))));
    const Doubles binade = hn::Max(hn::And(inside, all(infinite_error)), min_normal_);
    const Doubles ulp = binade * epsilon_;
    const Doubles per_ulp = reciprocal_of_power(ulp);
    const Doubles ulps = value * per_ulp;
    const Doubles whole = hn::Round(ulps);
    Doubles rest = ulps - whole;
    if constexpr (are_pairs) rest = hn::MulAdd(low, per_ulp, rest);
    const Doubles step =
        !are_pairs && rounding_ == Rounding::nearest ? all(0) : step_for(rounding_, rest, value);
    const Doubles steps = hn::MulSub(result, per_ulp, whole);
    const Mask has_right_sign =
        hn::Or(same_bits(hn::CopySign(result, value), result), has_one_zero_);
    return {.value = value,
            .result = result,
            .binade = binade,
            .ulp = ulp,
            .per_ulp = per_ulp,
            .size = hn::Max(hn::Abs(ulps), least_size_),
            .rest = rest,
            .correct = whole + step,
            .difference = steps - rest,
            .error = hn::Abs(steps - rest),
            .is_right = hn::And(hn::Eq(steps, step), has_right_sign)};
  }

  /// The lanes whose verdict is sure, the limit aside. The others are left to the scalar judge.
  [[nodiscard]] HWY_INLINE Mask is_sure(const Placed& at) const {
    const Doubles past_boundary = hn::Abs(at.rest + at.rest - hn::Round(at.rest + at.rest));
    Mask sure = hn::Ge(past_boundary, twice_margin_);
    if (is_proved()) {
      // On a boundary the arithmetic is exact, but OpenCL may want such a value exactly. Beside
      // one, a correct result's error can be rounded onto no edge that matters but 1/2.
      sure = hn::Or(sure, hn::AndNot(is_opencl_, hn::Eq(past_boundary, all(0))));
      sure = hn::Or(sure, hn::AndNot(hn::Eq(at.error, all(0.5)), at.is_right));
    }
    sure = hn::And(sure,
                   hn::And(in_range(at.value), hn::Lt(at.error, all(Thresholds::largest_figure))));
    // A wrong zero may be a flush, or may have only the wrong sign.
    const Mask is_zero = hn::Eq(at.result, all(0));
    const Mask is_lowest = hn::Eq(at.binade, min_normal_);
    Mask is_unusual = hn::And(is_zero, is_lowest);
    if (is_choosy_) {
      const Mask is_lower =
          hn::AndNot(is_lowest, hn::Lt(hn::CopySign(all(1), at.value) * at.result, at.binade));
      is_unusual = hn::Or(hn::Or(is_unusual, leaves_misrounded_),
                          hn::Or(hn::And(is_zero, is_opencl_), hn::And(is_lower, leaves_lower_)));
    }
    return hn::AndNot(hn::AndNot(at.is_right, is_unusual), sure);
  }

  /// Of the `sure` lanes, those that surely meet the limit and those that surely break it.
  struct Sides {
    Mask meets;
    Mask breaks;
  };
  [[nodiscard]] HWY_INLINE Sides sides_of_limit(const Placed& at, Mask sure) const {
    Doubles met = all(thresholds_.met.ulps);
    Doubles broken = all(thresholds_.broken.ulps);
    if (has_tolerance_) {
      met = bound_at(thresholds_.met, at.per_ulp, at.size);
      broken = bound_at(thresholds_.broken, at.per_ulp, at.size);
    }
    const Mask is_refused = hn::AndNot(at.is_right, wants_correct_);
    const Mask is_within = hn::Or(hn::Le(at.error, met), hn::And(at.is_right, counts_steps_));
    const Mask is_beyond = hn::Or(is_refused, hn::Gt(at.error, broken));
    return {hn::And(sure, hn::AndNot(is_refused, is_within)),
            hn::And(hn::And(sure, decides_breaches_), is_beyond)};
  }

 private:
  [[nodiscard]] HWY_INLINE Mask in_range(Doubles value) const {
    return hn::Le(hn::Abs(value), largest_);
  }

  Rounding rounding_;
  int exponent_;
  bool is_proved_;
  bool has_tolerance_;
  bool is_choosy_;
  Thresholds thresholds_;
  std::array<double, 2> scale_;
  std::array<double, 2> overflowed_;
  Doubles epsilon_, least_size_, min_normal_, largest_, huge_, twice_margin_;
  Mask any_nan_, is_opencl_, counts_steps_, wants_correct_, decides_breaches_;
  Mask leaves_lower_, leaves_misrounded_, has_one_zero_;
};

template <bool Limited, typename Lane>
HWY_NOINLINE void measure(const StandIns<Lane>& stand_ins, const Lane* results,
                          const ComparerRules& comparer_rules, Faults<Lane>& faults,
                          LaneSummary& summary) {
  constexpr bool are_pairs = StandIns<Lane>::are_pairs;
  const std::size_t count = stand_ins.count;
  const VectorRules<Lane> rules(stand_ins, comparer_rules);

  const Doubles known_error = all(summary.peaks[0].size);
  const Doubles known_absolute = all(rules.scaled(summary.peaks[1].size));
  const Doubles known_relative = all(summary.peaks[2].size * (1 - 0x1p-50));
  Peaks in_ulps{all(-1), all(0)};
  Peaks absolute = in_ulps;
  Peaks relative = in_ulps;
  Doubles most = all(0);
  Doubles error_sum = all(0);
  Doubles signed_sum = all(0);
  Mask any_inaccurate = all_if(false);
  Mask any_broken = all_if(false);
  std::size_t past_half = 0;
  std::uint32_t left = 0;

  Doubles index = hn::Iota(d, 0);
  const Doubles stride = all(static_cast<double>(hn::Lanes(d)));
  for (std::size_t i = 0; i < count; i += hn::Lanes(d), index += stride) {
    const Doubles value = hn::Load(d, &stand_ins.high[i]);
    const Doubles result = rules.scaled(load(results + i));
    const Mask is_exact = rules.is_proved() ? rules.is_exact(value, result) : all_if(false);
    if (rules.is_proved() && hn::AllTrue(d, is_exact)) {
      in_ulps.add(is_exact, all(0), index);
      store(all(0), &faults.errors[i]);
      store(hn::NaN(d), &faults.correct[i]);
      if constexpr (Limited) store(all(0), &faults.broken[i]);
      continue;
    }

    Doubles low = all(0);
    if constexpr (are_pairs) low = hn::Load(d, &stand_ins.low[i]);
    const Placed at = rules.place(value, low, result);
    Mask kept = rules.is_sure(at);
    if constexpr (Limited) {
      const auto sides = rules.sides_of_limit(at, kept);
      kept = hn::Or(sides.meets, sides.breaks);
      any_broken = hn::Or(any_broken, sides.breaks);
      store(hn::IfThenElseZero(sides.breaks, all(1)), &faults.broken[i]);
    }

    const Mask is_inaccurate = hn::AndNot(at.is_right, kept);
    any_inaccurate = hn::Or(any_inaccurate, is_inaccurate);
    const Doubles correct = hn::CopySign(at.correct * at.ulp, value);
    store(rules.unscaled(hn::IfThenElse(is_inaccurate, correct, hn::NaN(d))), &faults.correct[i]);

    const Doubles counted = hn::IfThenElse(kept, at.error, hn::IfThenZeroElse(is_exact, all(-1)));
    store(counted, &faults.errors[i]);
    most = hn::Max(most, counted);
    past_half += hn::CountTrue(d, hn::Gt(counted, all(0.5)));
    const Mask is_measured = hn::Gt(counted, all(gap_ulps));
    const Doubles capped = hn::IfThenElseZero(is_measured, hn::Min(counted, all(Measures::cap)));
    error_sum += capped;
    signed_sum += hn::CopySignToAbs(capped, at.difference);
    const Mask is_large = hn::Or(hn::Ge(at.error * at.ulp, known_absolute),
                                 hn::Ge(at.error, known_relative * at.size));
    if (!hn::AllFalse(d, hn::Or(hn::Ge(counted, known_error), hn::And(is_measured, is_large)))) {
      in_ulps.add(all_if(true), counted, index);
      absolute.add(is_measured, at.error * at.ulp, index);
      relative.add(is_measured, at.error / at.size, index);
    }

    const Mask is_left = hn::Lt(counted, all(0));
    if (hn::AllFalse(d, is_left)) continue;
    std::array<std::uint8_t, 8> chosen{};
    hn::StoreMaskBits(d, is_left, chosen.data());
    for (unsigned others = chosen[0]; others != 0; others &= others - 1) {
      const std::size_t lane = i + std::countr_zero(others);
      if (lane < count) summary.left[left++] = static_cast<std::uint16_t>(lane);
    }
  }

  summary.peaks = {in_ulps.highest(), absolute.highest(), relative.highest()};
  if (are_pairs && summary.peaks[1].size > 0)
    summary.peaks[1].size = std::ldexp(summary.peaks[1].size, stand_ins.exponent);
  summary.error_sum = Measures::in_units(total(error_sum));
  summary.signed_sum = Measures::in_units(total(signed_sum));
  summary.left_count = left;
  faults.past_half = past_half;
  faults.largest = hn::GetLane(hn::MaxOfLanes(d, most));
  faults.any_inaccurate = !hn::AllFalse(d, any_inaccurate);
  faults.any_broken = !hn::AllFalse(d, any_broken);
}

/// Gives each error the sign of the result minus the stand-in. That subtraction is exact where the
/// two are close.
template <typename Lane>
HWY_INLINE void add_signs(const StandIns<Lane>& stand_ins, const Lane* results,
                          const Faults<Lane>& faults, double* signed_errors) {
  const int exponent = stand_ins.exponent;
  const std::array scale{power_of_two(-exponent / 2), power_of_two(exponent / 2 - exponent)};
  const std::size_t count = stand_ins.count;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    Doubles difference = load(results + i);
    if constexpr (StandIns<Lane>::are_pairs)
      difference = difference * all(scale[0]) * all(scale[1]);
    difference -= load(&stand_ins.high[i]);
    if constexpr (StandIns<Lane>::are_pairs) difference -= load(&stand_ins.low[i]);
    store(hn::CopySign(load(&faults.errors[i]), difference), signed_errors + i);
  }
}

/// From the top down, since errors that are past one ULP are mostly near the largest.
template <typename Lane>
HWY_INLINE void fill_histogram(const Faults<Lane>& faults, std::size_t count,
                               LaneSummary& summary) {
  summary.histogram[0] = count - summary.left_count - faults.past_half;
  std::size_t placed = 0;
  for (int bin = bin_of(faults.largest); bin > 1 && placed < faults.past_half; --bin) {
    std::size_t beyond = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d))
      beyond += hn::CountTrue(d, hn::Gt(load(&faults.errors[i]), all(bin_edge(bin - 1))));
    summary.histogram[bin] = beyond - placed;
    placed = beyond;
  }
  summary.histogram[1] = faults.past_half - placed;
}

/// All ones or none. The compiler sees no branch in it, and so makes SIMD of the loops below.
template <typename Bits>
HWY_INLINE Bits mask_if(bool holds) {
  return Bits{0} - static_cast<Bits>(holds);
}

/// The first lane that has this input and `holds`. Most inputs are consecutive.
template <typename Lane, typename Predicate>
HWY_INLINE std::uint32_t lane_of(const StandIns<Lane>& stand_ins,
                                 typename StandIns<Lane>::Bits input, const Predicate& holds) {
  const auto fits = [&](std::size_t i) { return stand_ins.inputs[i] == input && holds(i); };
  std::size_t lane = input - stand_ins.inputs[0];
  if (lane < stand_ins.count && fits(lane)) return lane;
  for (lane = 0; !fits(lane);) ++lane;
  return lane;
}

/// `encoding` gives the low 32 bits of a number's encoding in the results' format.
template <typename Lane, typename Encoder>
HWY_INLINE void count_inaccurate(const StandIns<Lane>& stand_ins, const Lane* results,
                                 const Faults<Lane>& faults, Encoder encoding,
                                 LaneSummary& summary) {
  using Bits = typename StandIns<Lane>::Bits;
  const auto is_wrong = [&](std::size_t i) HWY_ATTR { return !FPBits(faults.correct[i]).is_nan(); };
  const std::size_t count = stand_ins.count;
  std::uint32_t wrong = 0;
  std::uint32_t weights = 0;
  std::uint32_t moments = 0;
  Bits lowest = ~Bits{0};
  for (std::size_t i = 0; i < count; ++i) {
    const Bits mask = mask_if<Bits>(is_wrong(i));
    const std::uint32_t deviation = encoding(results[i]) - encoding(faults.correct[i]);
    const std::uint32_t weight = (2 * deviation + 1) & static_cast<std::uint32_t>(mask);
    wrong += weight & 1;
    weights += weight;
    moments += weight * static_cast<std::uint32_t>(stand_ins.inputs[i]);
    lowest = std::min<Bits>(lowest, stand_ins.inputs[i] | ~mask);
  }
  summary.inaccurate = {wrong, lane_of(stand_ins, lowest, is_wrong)};
  summary.fingerprint = {weights, moments};
}

template <typename Lane>
HWY_INLINE void count_breaches(const StandIns<Lane>& stand_ins, const Faults<Lane>& faults,
                               LaneSummary& summary) {
  using Bits = typename StandIns<Lane>::Bits;
  const auto is_broken = [&](std::size_t i)
                             HWY_ATTR { return FPBits(faults.broken[i]).bits() != 0; };
  const std::size_t count = stand_ins.count;
  Bits broken = 0;
  Bits lowest = ~Bits{0};
  Bits highest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Bits mask = mask_if<Bits>(is_broken(i));
    broken -= mask;
    lowest = std::min<Bits>(lowest, stand_ins.inputs[i] | ~mask);
    highest = std::max<Bits>(highest, stand_ins.inputs[i] & mask);
  }
  summary.breaches = {static_cast<std::uint32_t>(broken), lane_of(stand_ins, lowest, is_broken)};
  summary.last_breach = highest;
}

/// The encoding of a float that a narrower format holds.
struct NarrowEncoder {
  HWY_INLINE std::uint32_t operator()(float x) const {
    // Adding the smallest normal number puts a subnormal one's bits where a fraction's are.
    const float magnitude = std::abs(x);
    const bool is_subnormal = magnitude < min_normal;
    const std::uint32_t fields =
        std::bit_cast<std::uint32_t>(magnitude + (is_subnormal ? min_normal : 0)) -
        std::bit_cast<std::uint32_t>(min_normal) + (is_subnormal ? 0 : 1U << 23);
    const std::uint32_t sign = std::bit_cast<std::uint32_t>(x) >> 31 << (width - 1);
    return fields >> (24 - precision) | (sign & (fields != 0 ? ~0U : sign_of_zero));
  }

  float min_normal;
  int precision;
  int width;
  /// All ones if a zero has a sign.
  std::uint32_t sign_of_zero;
};

template <typename Lane>
HWY_INLINE void compare(StandIns<Lane>& stand_ins, const Lane* results, const ComparerRules& rules,
                        LaneSummary& summary) {
  // The lanes past the end are left out. As a pair, `no_stand_in` lies on a boundary.
  for (std::size_t i = stand_ins.count; i % hn::Lanes(d) != 0; ++i) {
    stand_ins.high[i] = no_stand_in;
    if constexpr (StandIns<Lane>::are_pairs) stand_ins.low[i] = 0;
  }
  Faults<Lane> faults;
  (rules.limit.is_set() ? measure<true, Lane> : measure<false, Lane>)(stand_ins, results, rules,
                                                                      faults, summary);
  fill_histogram(faults, stand_ins.count, summary);
  if (summary.signed_errors != nullptr)
    add_signs(stand_ins, results, faults, summary.signed_errors);
  if (faults.any_broken) count_breaches(stand_ins, faults, summary);
  if (!faults.any_inaccurate) return;
  const FormatLayout& format = rules.format;
  if constexpr (!StandIns<Lane>::are_pairs) {
    if (format.width < 32) {
      const NarrowEncoder encoder{static_cast<float>(power_of_two(format.emin)), format.precision,
                                  format.width, mask_if<std::uint32_t>(format.has_minus_zero())};
      return count_inaccurate(stand_ins, results, faults, encoder, summary);
    }
  }
  const auto own_bits = [](Lane x) { return static_cast<std::uint32_t>(FPBits(x).bits()); };
  count_inaccurate(stand_ins, results, faults, own_bits, summary);
}

}  // namespace lanes

void compare32(StandIns<float>& stand_ins, const float* results, const ComparerRules& rules,
               LaneSummary& summary) {
  lanes::compare(stand_ins, results, rules, summary);
}
void compare64(StandIns<double>& stand_ins, const double* results, const ComparerRules& rules,
               LaneSummary& summary) {
  lanes::compare(stand_ins, results, rules, summary);
}

}  // namespace fpmath::inline verdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline verdict {

HWY_EXPORT(compare32);
HWY_EXPORT(compare64);

void compare_lanes(StandIns<float>& stand_ins, const float* results, const ComparerRules& rules,
                   LaneSummary& summary) {
  FPMATH_ASSERT(stand_ins.count <= stand_ins_at_once && rules.format.width <= 32);
  FPMATH_ASSERT(stand_ins.margin <= stand_in_tolerance && stand_ins.exponent == 0);
  HWY_DYNAMIC_DISPATCH(compare32)(stand_ins, results, rules, summary);
}

void compare_lanes(StandIns<double>& stand_ins, const double* results, const ComparerRules& rules,
                   LaneSummary& summary) {
  FPMATH_ASSERT(stand_ins.count <= stand_ins_at_once && rules.format.width == 64);
  FPMATH_ASSERT(stand_ins.margin > 0 && stand_ins.margin <= stand_in_tolerance);
  HWY_DYNAMIC_DISPATCH(compare64)(stand_ins, results, rules, summary);
}

}  // namespace fpmath::inline verdict
#endif
