#include "fpmath/utils/audit/sweep/tile_simd.h"

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/verdict/tally.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/audit/sweep/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline audit::HWY_NAMESPACE {
namespace strips {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
using Doubles = hn::Vec<decltype(d)>;
using Mask = hn::Mask<decltype(d)>;

HWY_INLINE Doubles all(double x) { return hn::Set(d, x); }
HWY_INLINE double total(Doubles x) { return hn::GetLane(hn::SumOfLanes(d, x)); }
HWY_INLINE Mask same_bits(Doubles a, Doubles b) {
  return hn::RebindMask(d, hn::Eq(hn::BitCast(du, a), hn::BitCast(du, b)));
}

HWY_INLINE Doubles round_as(Rounding rounding, Doubles x) {
  if (rounding == Rounding::nearest) return hn::Round(x);
  if (rounding == Rounding::up) return hn::Ceil(x);
  return rounding == Rounding::down ? hn::Floor(x) : hn::Trunc(x);
}

/// The first of the largest in each lane.
struct Peaks {
  HWY_INLINE void add(Mask counts, Doubles size, Doubles index) {
    const Mask higher = hn::And(counts, hn::Gt(size, sizes));
    sizes = hn::IfThenElse(higher, size, sizes);
    indices = hn::IfThenElse(higher, index, indices);
  }
  [[nodiscard]] HWY_INLINE StripSummary::Peak highest() const {
    const Doubles top = hn::MaxOfLanes(d, sizes);
    const Doubles places = hn::IfThenElse(hn::Eq(sizes, top), indices, all(TileStrip::capacity));
    return {hn::GetLane(top), static_cast<std::uint32_t>(hn::GetLane(hn::MinOfLanes(d, places)))};
  }

  Doubles sizes;
  Doubles indices;
};

void summarise(TileStrip& strip, const StripRules& given, StripSummary& summary) {
  const StripRules rules = given;
  const std::uint32_t count = strip.count;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(d));
  for (std::uint32_t i = count; i % lanes != 0; ++i) strip.stand_ins[i] = no_stand_in;
  const Doubles least_size = all(power_of_two(rules.precision - 1));
  const Doubles epsilon = all(power_of_two(1 - rules.precision));
  const Mask any_nan = hn::FirstN(d, rules.any_nan ? lanes : 0);
  // In a directed mode, an error of one half may be a larger or a smaller one that was rounded.
  const Doubles doubtful = all(rules.rounding == Rounding::nearest ? -1 : 0.5);

  const Doubles known_error = all(strip.known_error);
  const Doubles known_absolute = all(strip.known_absolute);
  const Doubles known_relative = all(strip.known_relative * (1 - 0x1p-50));

  Peaks errors{all(-1), all(0)};
  Peaks absolute = errors;
  Peaks relative = errors;
  Doubles error_sum = all(0);
  Doubles signed_sum = all(0);
  std::uint32_t past_half = 0;
  std::uint32_t left = 0;
  Doubles index = hn::Iota(d, 0);
  for (std::uint32_t i = 0; i < count; i += lanes, index += all(lanes)) {
    const Doubles value = hn::Load(d, &strip.stand_ins[i]);
    const Doubles result = hn::Load(d, &strip.results[i]);
    if (hn::AllTrue(d, hn::And(same_bits(value, result), hn::Eq(value, value)))) {
      errors.add(hn::FirstN(d, lanes), all(0), index);
      continue;
    }
    const Doubles size = hn::Abs(value);
    const Mask in_range = hn::Le(size, all(rules.max_normal));
    const Doubles finite = hn::IfThenElseZero(in_range, value);
    const Doubles ulp =
        hn::Max(hn::And(finite, all(infinite_error)), all(rules.min_normal)) * epsilon;
    const Doubles ulps =
        finite * hn::BitCast(d, hn::Set(du, std::uint64_t{2046} << 52) - hn::BitCast(du, ulp));
    const Doubles rounded = round_as(rules.rounding, ulps);
    const Doubles difference = rounded - ulps;
    const Doubles error = hn::Min(hn::Abs(difference), all(1 - 0x1p-53));
    const Mask is_rounded =
        hn::And(hn::And(in_range, same_bits(result, hn::CopySign(rounded * ulp, value))),
                hn::AndNot(hn::Eq(error, doubtful), hn::Le(error, all(rules.safe_error))));

    const Doubles beyond = hn::IfThenElse(
        hn::Eq(size, all(infinite_error)), value,
        hn::IfThenElse(hn::Lt(value, all(0)), all(rules.overflowed[1]), all(rules.overflowed[0])));
    const Mask is_beyond =
        hn::AndNot(hn::Eq(value, all(no_stand_in)),
                   hn::And(hn::Ge(size, all(rules.huge)), hn::Eq(result, beyond)));
    const Mask is_nan = hn::AndNot(hn::Or(hn::Eq(value, value), hn::Eq(result, result)), any_nan);
    const Mask is_correct = hn::Or(is_rounded, hn::Or(is_beyond, is_nan));

    const Mask is_measured = hn::And(is_rounded, hn::Gt(error, all(gap_ulps)));
    const Doubles scale = hn::Max(hn::Abs(ulps), least_size);
    const Mask is_large =
        hn::Or(hn::Ge(error * ulp, known_absolute), hn::Ge(error, known_relative * scale));
    if (!hn::AllFalse(d, hn::Or(hn::Ge(error, known_error), hn::And(is_measured, is_large)))) {
      errors.add(is_correct, error, index);
      absolute.add(is_measured, error * ulp, index);
      relative.add(is_measured, error / scale, index);
    }
    const Doubles units =
        hn::IfThenElseZero(is_measured, hn::Trunc(error * all(1 / Measures::unit)));
    error_sum += units;
    signed_sum += hn::CopySign(units, difference);
    past_half += hn::CountTrue(d, hn::And(is_rounded, hn::Gt(error, all(0.5))));

    if (hn::AllTrue(d, is_correct)) continue;
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, is_correct, bits.data());
    for (std::uint32_t k = 0; k < lanes && i + k < count; ++k) {
      if ((bits[0] >> k & 1) == 0) summary.left[left++] = static_cast<std::uint16_t>(i + k);
    }
  }
  summary.past_half = past_half;
  summary.error = errors.highest();
  summary.absolute = absolute.highest();
  summary.relative = relative.highest();
  summary.error_sum = static_cast<std::int64_t>(total(error_sum));
  summary.signed_sum = static_cast<std::int64_t>(total(signed_sum));
  summary.left_count = left;
}

}  // namespace strips

void summarise_in_lanes(TileStrip& strip, const StripRules& rules, StripSummary& summary) {
  strips::summarise(strip, rules, summary);
}

}  // namespace fpmath::inline audit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline audit {

HWY_EXPORT(summarise_in_lanes);

void summarise_strip(TileStrip& strip, const StripRules& rules, StripSummary& summary) {
  HWY_DYNAMIC_DISPATCH(summarise_in_lanes)(strip, rules, summary);
}

}  // namespace fpmath::inline audit
#endif
