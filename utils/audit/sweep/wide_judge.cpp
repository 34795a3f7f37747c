#include "fpmath/utils/audit/sweep/wide_judge.h"

#include <algorithm>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/audit/sweep/simd_judge.h"
#include "fpmath/utils/oracle/proof/enclose.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/audit/sweep/wide_judge.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline audit::HWY_NAMESPACE {
namespace wide {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, simd_group / 2> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
constexpr hn::Rebind<float, decltype(d)> df;
constexpr hn::CappedTag<std::uint32_t, simd_group> words;
constexpr hn::RebindToSigned<decltype(words)> signed_words;
using Doubles = hn::Vec<decltype(d)>;
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Doubles all(double x) { return hn::Set(d, x); }
HWY_INLINE double greatest(Doubles x) { return hn::GetLane(hn::MaxOfLanes(d, x)); }
HWY_INLINE double smallest(Doubles x) { return hn::GetLane(hn::MinOfLanes(d, x)); }
HWY_INLINE double total(Doubles x) { return hn::GetLane(hn::SumOfLanes(d, x)); }
HWY_INLINE std::uint32_t total_of_words(Words x) { return hn::GetLane(hn::SumOfLanes(words, x)); }
HWY_INLINE Words load_words(const float* p) {
  return hn::BitCast(words, hn::LoadU(hn::RebindToFloat<decltype(words)>(), p));
}
/// All ones where the encoding's magnitude is above `limit`.
HWY_INLINE Words above(Words x, std::int32_t limit) {
  const auto magnitude = hn::BitCast(signed_words, hn::And(x, hn::Set(words, 0x7fff'ffff)));
  return hn::BitCast(
      words, hn::VecFromMask(signed_words, hn::Gt(magnitude, hn::Set(signed_words, limit))));
}

/// A stand-in, seen from binary32. Each product with `ulp` or `per_ulp` is exact.
struct Scaled {
  HWY_INLINE explicit Scaled(Doubles value) {
    const Doubles binade = hn::Max(hn::And(value, all(infinite_error)), all(0x1p-126));
    ulp = binade * all(0x1p-23);
    per_ulp = hn::BitCast(d, hn::Set(du, std::uint64_t{2046} << 52) - hn::BitCast(du, ulp));
    ulps = value * per_ulp;
  }
  [[nodiscard]] HWY_INLINE Doubles size() const { return hn::Max(hn::Abs(ulps), all(0x1p23)); }

  Doubles ulp;
  Doubles per_ulp;
  Doubles ulps;
};

HWY_INLINE Doubles round_as(Rounding rounding, Doubles x) {
  if (rounding == Rounding::nearest) return hn::Round(x);
  if (rounding == Rounding::up) return hn::Ceil(x);
  return rounding == Rounding::down ? hn::Floor(x) : hn::Trunc(x);
}

/// The errors up to `met` surely meet the limit in ULPs, and those above `broken` surely do not.
struct Thresholds {
  double met;
  double broken;
};

Thresholds thresholds_of(const Limit& limit) {
  if (limit.max_ulp == infinite_error) {
    return limit.has_tolerance() ? Thresholds{0, 0} : Thresholds{infinite_error, infinite_error};
  }
  const double most = limit.max_ulp;
  // A step is at least half an ULP, unless the result is binades away.
  if (limit.metric == Metric::steps)
    return {std::max(std::min(most, 0x1p20) / 2 - 1, 0.0), infinite_error};
  const bool sharp = most <= max_sharp_error && static_cast<int>(2 * most) == 2 * most;
  const double doubt = sharp ? 0 : stand_in_tolerance + most * 0x1p-48;
  return {std::max(most - doubt, 0.0), most + doubt};
}

/// What the first pass leaves for the others. A lane that is left has -1 and a NaN.
struct Pass {
  HWY_ALIGN std::array<double, stand_ins_at_once> errors;
  HWY_ALIGN std::array<float, stand_ins_at_once> correct;
  double least;
  double most;
  double most_absolute;
  double most_relative;
};

template <bool Limited>
void find_errors(Piece piece, const double* stand_ins, const float* results, const WideRules& rules,
                 Pass& pass, NarrowTally& tally) {
  const Limit limit = rules.limit;
  const Rounding rounding = rules.rounding;
  const Thresholds thresholds = thresholds_of(limit);
  // Nearer to a boundary than this, the subtraction below could round onto it.
  const Doubles twice_margin = all(2 * std::max(rules.margin, 0x1p-40));
  const bool takes_exact = rules.margin == 0 && limit.metric != Metric::opencl;
  const Doubles exact_offset = all(takes_exact ? 0 : -1);
  const Doubles flushable = all(limit.metric == Metric::opencl ? infinite_error : 0x1p-126);
  Doubles least = all(infinite_error);
  Doubles most = all(-1);
  Doubles most_absolute = all(0);
  Doubles most_relative = all(0);
  Doubles sizes = all(0);
  Doubles with_signs = all(0);
  std::size_t breaches = 0;
  Doubles first_breach = all(stand_ins_at_once);
  Doubles last_breach = all(0);
  for (std::size_t i = 0; i < piece.count; i += hn::Lanes(d)) {
    const Doubles value = hn::LoadU(d, stand_ins + i);
    const Doubles result = hn::PromoteTo(d, hn::LoadU(df, results + i));
    const Scaled exact(value);
    const Doubles difference = hn::MulSub(result, exact.per_ulp, exact.ulps);
    const Doubles error = hn::Abs(difference);
    const Doubles correct = hn::CopySign(round_as(rounding, exact.ulps) * exact.ulp, value);
    const auto right = hn::RebindMask(d, hn::Eq(hn::BitCast(du, result), hn::BitCast(du, correct)));

    const Doubles halves = exact.ulps + exact.ulps;
    const Doubles offset = hn::Abs(halves - hn::Round(halves));
    const auto decided = hn::Or(hn::Ge(offset, twice_margin), hn::Eq(offset, exact_offset));
    const auto finite =
        hn::And(hn::Le(hn::Abs(value), all(0x1.fffffep127)), hn::Lt(error, all(infinite_error)));
    const auto may_be_flushed =
        hn::AndNot(right, hn::And(hn::Eq(result, all(0)), hn::Lt(hn::Abs(value), flushable)));
    auto kept = hn::AndNot(may_be_flushed, hn::And(decided, finite));

    if constexpr (Limited) {
      auto meets = hn::Le(error, all(thresholds.met));
      auto breaks = hn::Gt(error, all(thresholds.broken));
      if (limit.has_tolerance()) {
        const Doubles allowed =
            hn::Max(all(limit.absolute()) * exact.per_ulp, all(limit.relative()) * exact.size());
        const Doubles doubt = all(stand_in_tolerance * (1 + limit.relative()));
        meets = hn::Or(meets, hn::Lt(error + doubt, allowed * all(1 - 0x1p-46)));
        breaks = hn::And(breaks, hn::Gt(error - doubt, allowed * all(1 + 0x1p-46)));
      }
      if (limit.correctly_rounded) {
        meets = hn::And(meets, right);
        breaks = hn::Or(breaks, hn::Not(right));
      }
      breaks = hn::And(breaks, limit.restricted ? hn::FirstN(d, 0) : kept);
      kept = hn::And(kept, hn::Or(meets, breaks));
      if (!hn::AllFalse(d, breaks)) {
        const Doubles index = hn::Iota(d, 0) + all(static_cast<int>(i));
        breaches += hn::CountTrue(d, breaks);
        first_breach = hn::Min(first_breach, hn::IfThenElse(breaks, index, first_breach));
        last_breach = hn::IfThenElse(breaks, index, last_breach);
      }
    }

    const Doubles stored = hn::IfThenElse(kept, error, all(-1));
    hn::Store(stored, d, &pass.errors[i]);
    hn::Store(hn::DemoteTo(df, hn::IfThenElse(kept, correct, hn::NaN(d))), df, &pass.correct[i]);
    least = hn::Min(least, stored);
    most = hn::Max(most, stored);
    const auto ranked = hn::Gt(stored, all(gap_ulps));
    most_absolute = hn::Max(most_absolute, hn::IfThenElseZero(ranked, error * exact.ulp));
    most_relative = hn::Max(most_relative, hn::IfThenElseZero(ranked, error / exact.size()));
    const Doubles capped = hn::IfThenElseZero(ranked, hn::Min(error, all(Measures::cap)));
    sizes = sizes + capped;
    with_signs = with_signs + hn::CopySignToAbs(capped, difference);
  }
  pass.least = smallest(least);
  pass.most = greatest(most);
  pass.most_absolute = greatest(most_absolute);
  pass.most_relative = greatest(most_relative);
  tally.measures.error_sum += Measures::in_units(total(sizes));
  tally.measures.signed_sum += Measures::in_units(total(with_signs));
  if (breaches > 0) {
    const auto first = static_cast<std::uint32_t>(smallest(first_breach));
    tally.add_breaches({breaches, {piece.first + first, FPBits<float>(results[first]).bits()}},
                       piece.first + static_cast<std::uint32_t>(greatest(last_breach)));
  }
}

void count_misrounded(Piece piece, const float* results, const Pass& pass, NarrowTally& tally) {
  Words input = hn::Iota(words, piece.first);
  Words misrounded = hn::Zero(words);
  Words weights = hn::Zero(words);
  Words moments = hn::Zero(words);
  for (std::size_t i = 0; i < piece.count; i += hn::Lanes(words)) {
    const Words correct = load_words(&pass.correct[i]);
    const Words deviation =
        hn::AndNot(above(correct, 0x7f80'0000), load_words(results + i) - correct);
    const Words wrong = hn::Not(hn::VecFromMask(words, hn::Eq(deviation, hn::Zero(words))));
    const Words weight = deviation + deviation - wrong;
    misrounded = misrounded - wrong;
    weights = weights + weight;
    moments = moments + weight * input;
    input = input + hn::Set(words, hn::Lanes(words));
  }
  tally.of(Outcome::inaccurate).count += total_of_words(misrounded);
  tally.fingerprint[0] += total_of_words(weights);
  tally.fingerprint[1] += total_of_words(moments);
}

void add_to_bins(Piece piece, const Pass& pass, std::size_t judged, NarrowTally& tally) {
  std::size_t remaining = judged;
  for (int bin = 0; bin < edge_count && remaining > 0; ++bin) {
    const double edge = bin_edge(bin);
    if (edge < pass.least) continue;
    std::size_t beyond = 0;
    for (std::size_t i = 0; pass.most > edge && i < piece.count; i += hn::Lanes(d)) {
      beyond += hn::CountTrue(d, hn::Gt(hn::Load(d, &pass.errors[i]), all(edge)));
    }
    tally.histogram[bin] += remaining - beyond;
    remaining = beyond;
  }
  tally.histogram[edge_count] += remaining;
}

/// If `most` beats `worst`, finds the first lane with an error above `least` and that `figure`.
template <typename Figure>
HWY_INLINE void record(Piece piece, const float* results, const Pass& pass, double most,
                       double least, const Figure& figure, BasicWorst<NarrowCase>& worst) {
  for (std::size_t i = 0; most > worst.error && i < piece.count; i += hn::Lanes(d)) {
    const Doubles error = hn::Load(d, &pass.errors[i]);
    const auto found = hn::And(hn::Gt(error, all(least)), hn::Eq(figure(error, i), all(most)));
    if (hn::AllFalse(d, found)) continue;
    const std::size_t lane = i + hn::FindFirstTrue(d, found);
    worst = {most, {piece.first + lane, FPBits<float>(results[lane]).bits()}};
  }
}

}  // namespace wide

std::size_t judge_in_doubles(Piece piece, const double* stand_ins, const float* results,
                             const WideRules& rules, NarrowTally& tally, std::uint16_t* left) {
  using wide::Doubles;
  wide::Pass pass;
  (rules.limit.is_set() ? wide::find_errors<true>
                        : wide::find_errors<false>)(piece, stand_ins, results, rules, pass, tally);
  std::size_t count = 0;
  for (std::uint32_t i = 0; pass.least < 0 && i < piece.count; ++i) {
    if (pass.errors[i] < 0) left[count++] = i;
  }
  tally.measures.inputs += piece.count - count;
  wide::count_misrounded(piece, results, pass, tally);
  wide::add_to_bins(piece, pass, piece.count - count, tally);

  const auto scaled = [&](std::size_t i) HWY_ATTR {
    return wide::Scaled(hwy::HWY_NAMESPACE::LoadU(wide::d, stand_ins + i));
  };
  const auto in_ulps = [](Doubles error, std::size_t) HWY_ATTR { return error; };
  const auto absolute = [&](Doubles error, std::size_t i)
                            HWY_ATTR { return error * scaled(i).ulp; };
  const auto relative = [&](Doubles error, std::size_t i)
                            HWY_ATTR { return error / scaled(i).size(); };
  wide::record(piece, results, pass, pass.most, -1, in_ulps, tally.worst);
  if (pass.most <= gap_ulps) return count;
  wide::record(piece, results, pass, pass.most_absolute, gap_ulps, absolute,
               tally.measures.absolute);
  wide::record(piece, results, pass, pass.most_relative, gap_ulps, relative,
               tally.measures.relative);
  return count;
}

std::optional<std::array<std::uint32_t, 2>> change_from_first(Piece piece, const float* results) {
  namespace hn = hwy::HWY_NAMESPACE;
  using wide::Words;
  using wide::words;
  const Words first = hn::Set(words, FPBits<float>(results[0]).bits());
  Words input = hn::Iota(words, piece.first);
  Words large = hn::Zero(words);
  Words weights = hn::Zero(words);
  Words moments = hn::Zero(words);
  for (std::size_t i = 0; i < piece.count; i += hn::Lanes(words)) {
    const Words result = wide::load_words(results + i);
    large = hn::Or(large, wide::above(result, 0x7f7f'fffe));
    weights = weights + (result - first);
    moments = moments + (result - first) * input;
    input = input + hn::Set(words, hn::Lanes(words));
  }
  if (!hn::AllTrue(words, hn::Eq(large, hn::Zero(words)))) return std::nullopt;
  return std::array{2 * wide::total_of_words(weights), 2 * wide::total_of_words(moments)};
}

}  // namespace fpmath::inline audit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline audit {

HWY_EXPORT(judge_in_doubles);
HWY_EXPORT(change_from_first);

std::size_t judge_wide(Piece piece, const double* stand_ins, const float* results,
                       const WideRules& rules, NarrowTally& tally, std::uint16_t* left) {
  return HWY_DYNAMIC_DISPATCH(judge_in_doubles)(piece, stand_ins, results, rules, tally, left);
}

std::optional<std::array<std::uint32_t, 2>> fingerprint_change(Piece piece, const float* results) {
  return HWY_DYNAMIC_DISPATCH(change_from_first)(piece, results);
}

}  // namespace fpmath::inline audit
#endif
