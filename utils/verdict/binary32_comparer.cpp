#include "fpmath/utils/verdict/binary32_comparer.h"

#include <algorithm>
#include <cmath>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/proof/enclose.h"
#include "fpmath/utils/support/internal_error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/verdict/binary32_comparer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline verdict::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::int32_t, simd_group>;
using Ints = hn::Vec<Tag>;
constexpr Tag d;
constexpr hn::RebindToUnsigned<Tag> du;
constexpr hn::Rebind<float, Tag> df;

/// Errors are in units of 2^-24 ULP.
constexpr std::int32_t one_ulp = 1 << 24;
/// With more lanes than this to leave, the whole piece is better left to the general comparer.
constexpr std::size_t most_left = 32;
constexpr std::size_t all_left = stand_ins_at_once + 1;

HWY_INLINE Ints all(std::int32_t x) { return hn::Set(d, x); }
HWY_INLINE Ints load(const float* p) { return hn::BitCast(d, hn::LoadU(df, p)); }
template <int Bits>
HWY_INLINE Ints shift_down(Ints x) {
  return hn::BitCast(d, hn::ShiftRight<Bits>(hn::BitCast(du, x)));
}
/// Modulo 2^32. Highway's portable target adds the lanes in C++, where only unsigned sums may wrap.
HWY_INLINE std::int32_t sum(Ints x) {
  return static_cast<std::int32_t>(hn::GetLane(hn::SumOfLanes(du, hn::BitCast(du, x))));
}
HWY_INLINE bool any_negative(Ints x) { return !hn::AllFalse(d, hn::Lt(x, all(0))); }
/// Adds 1 to each lane of `counts` where x > edge.
HWY_INLINE Ints count_above(Ints counts, Ints x, std::int32_t edge) {
  return hn::Sub(counts, hn::VecFromMask(d, hn::Gt(x, all(edge))));
}

bool same(const float* results, std::size_t count) {
  const FPBits<float> first(results[0]);
  const std::size_t whole = count - count % simd_group;
  for (std::size_t i = whole; i < count; ++i) {
    if (!first.same_result(FPBits<float>(results[i]))) return false;
  }
  if (first.is_nan()) {
    Ints least = all(0x7fff'ffff);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < whole; i += hn::Lanes(d)) {
      least = hn::Min(least, hn::And(load(results + i), all(0x7fff'ffff)));
    }
    return hn::AllTrue(d, hn::Gt(least, all(FPBits<float>::inf().bits())));
  }
  const Ints expected = all(static_cast<std::int32_t>(first.bits()));
  Ints changes = all(0);
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < whole; i += hn::Lanes(d)) {
    changes = hn::Or(changes, hn::Xor(load(results + i), expected));
  }
  return hn::AllTrue(d, hn::Eq(changes, all(0)));
}

std::optional<std::array<std::uint32_t, 2>> change_from_first(Piece piece, const float* results) {
  const auto first = hn::Set(du, FPBits<float>(results[0]).bits());
  auto input = hn::Iota(du, piece.first);
  auto weights = hn::Zero(du);
  auto moments = hn::Zero(du);
  Ints most = all(0);
  for (std::size_t i = 0; i < piece.count; i += hn::Lanes(d)) {
    const auto change = hn::Sub(hn::BitCast(du, load(results + i)), first);
    most = hn::Max(most, hn::And(load(results + i), all(0x7fff'ffff)));
    weights = hn::Add(weights, change);
    moments = hn::Add(moments, hn::Mul(change, input));
    input = hn::Add(input, hn::Set(du, hn::Lanes(d)));
  }
  if (!hn::AllTrue(d, hn::Lt(most, all(FPBits<float>::max_normal().bits())))) return std::nullopt;
  return std::array{2 * hn::GetLane(hn::SumOfLanes(du, weights)),
                    2 * hn::GetLane(hn::SumOfLanes(du, moments))};
}

/// A double's encoding is that of a float with 3 more bits of exponent and 29 more of fraction.
/// So after a change of bias, its upper bits are the float that lies toward zero, and its low 29
/// bits are the fraction of an ULP. Rounding boundaries are the multiples of 2^28 in those: a
/// stand-in is undecided if it is within `near` of one.
void split(const double* stand_ins, double margin, SplitStandIns& piece) {
  const auto near = static_cast<std::int32_t>(std::ceil(margin * 0x1p29));
  const auto* words = reinterpret_cast<const float*>(stand_ins);
  const std::size_t count = piece.count;
  Ints any = all(0);
  Ints least = all(0x7fff'ffff);
  Ints most = all(0);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Ints a = load(words + 2 * i);
    const Ints b = load(words + 2 * i + hn::Lanes(d));
#if HWY_TARGET == HWY_SCALAR
    const Ints low = a;
    const Ints high = b;
#else
    const Ints low = hn::ConcatEven(d, b, a);
    const Ints high = hn::ConcatOdd(d, b, a);
#endif
    const Ints sign = hn::And(high, all(hwy::LimitsMin<std::int32_t>()));
    const Ints rebiased = hn::Sub(hn::Xor(high, sign), all((1023 - 127) << 20));
    // Each term is negative if its test fails. The first two keep the exponent field in 1..253.
    const Ints to_boundary = hn::And(hn::Add(low, all(near)), all((1 << 28) - 1));
    const Ints irregular =
        hn::Or(hn::Or(hn::Sub(rebiased, all(1 << 20)), hn::Sub(all((254 << 20) - 1), rebiased)),
               hn::Sub(to_boundary, all(2 * near + 1)));
    const Ints fraction = hn::Or(shift_down<8>(hn::ShiftLeft<3>(low)), all(1));
    const Ints magnitude = hn::Or(hn::ShiftLeft<3>(rebiased), shift_down<29>(low));
    least = hn::Min(least, magnitude);
    most = hn::Max(most, magnitude);
    hn::Store(hn::Or(magnitude, sign), d, &piece.base[i]);
    hn::Store(hn::Or(fraction, hn::BroadcastSignBit(irregular)), d, &piece.fraction[i]);
    any = hn::Or(any, irregular);
  }
  piece.regular = !any_negative(any);
  piece.least = piece.regular ? hn::GetLane(hn::MinOfLanes(d, least)) : 1 << 23;
  piece.most = piece.regular ? hn::GetLane(hn::MaxOfLanes(d, most)) : (254 << 23) - 1;
}

/// How many steps the correct result is from the base: 0 or 1.
template <Rounding Mode>
HWY_INLINE Ints steps_wanted(Ints base, Ints fraction) {
  if constexpr (Mode == Rounding::nearest) return shift_down<23>(fraction);
  if constexpr (Mode == Rounding::up) return shift_down<31>(hn::Not(base));
  if constexpr (Mode == Rounding::down) return shift_down<31>(base);
  return all(0);
}

HWY_INLINE Ints excess_of(Ints steps, Ints fraction) {
  return hn::Sub(hn::ShiftLeft<24>(steps), fraction);
}
HWY_INLINE Ints error_of(Ints steps, Ints fraction) { return hn::Abs(excess_of(steps, fraction)); }

/// If `largest` beats the tally's worst, finds the first lane whose `error_at` it is.
template <typename ErrorAt>
HWY_INLINE void record_worst(const SplitStandIns& piece, const float* results, std::int32_t largest,
                             const ErrorAt& error_at, NarrowTally& tally) {
  const double error = static_cast<double>(largest) / one_ulp;
  if (error <= tally.worst.error) return;
  std::size_t i = 0;
  while (hn::AllFalse(d, hn::Eq(error_at(i), all(largest)))) i += hn::Lanes(d);
  i += hn::FindFirstTrue(d, hn::Eq(error_at(i), all(largest)));
  tally.worst = {error, {piece.first + i, FPBits<float>(results[i]).bits()}};
}

/// The sums of errors. Their figures need no more digits than a float has.
struct ErrorSums {
  hn::Vec<decltype(df)> sizes;
  hn::Vec<decltype(df)> with_signs;

  /// `excess` is the result's magnitude minus that of the stand-in.
  HWY_INLINE void add(Ints excess, Ints base) {
    const auto error = hn::ConvertTo(df, excess);
    sizes = hn::Add(sizes, hn::Abs(error));
    with_signs =
        hn::Add(with_signs, hn::Xor(error, hn::And(hn::BitCast(df, base), hn::SignBit(df))));
  }
  HWY_INLINE void add_to(NarrowTally& tally, std::size_t judged) const {
    tally.measures.inputs += judged;
    tally.measures.error_sum += static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(df, sizes)));
    tally.measures.signed_sum +=
        static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(df, with_signs)));
  }
};

/// Looks at the lanes whose absolute or relative error may be the piece's largest, unless none can
/// beat the tally's.
template <typename ErrorAt>
HWY_INLINE void record_measures(const SplitStandIns& piece, const float* results,
                                std::int32_t largest, const ErrorAt& error_at, NarrowTally& tally) {
  constexpr auto ranked = static_cast<std::int32_t>(gap_ulps * one_ulp) + 1;
  if (largest < ranked) return;
  const auto least = FPBits<float>::from_bits(piece.least);
  const auto most = FPBits<float>::from_bits(piece.most);
  const bool one_binade = least.biased_exponent() == most.biased_exponent();
  const double least_size = one_binade ? least.significand() : 0x1p23;
  const double most_ulp = power_of_two(most.ulp_exponent());
  BasicWorst<NarrowCase>& absolute = tally.measures.absolute;
  BasicWorst<NarrowCase>& relative = tally.measures.relative;
  const double error = static_cast<double>(largest) / one_ulp;
  if (error * most_ulp <= absolute.error && error / least_size <= relative.error) return;

  double needed = std::min(absolute.error / most_ulp, relative.error * least_size);
  if (one_binade) needed = std::max(needed, error * least_size / most.significand());
  const auto threshold =
      std::max(ranked, static_cast<std::int32_t>(std::max(needed, 0.0) * one_ulp));
  for (std::size_t i = 0; i < piece.count; i += hn::Lanes(d)) {
    if (hn::AllTrue(d, hn::Lt(error_at(i), all(threshold)))) continue;
    HWY_ALIGN std::array<std::int32_t, simd_group> errors;
    hn::Store(error_at(i), d, errors.data());
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      if (errors[lane] < threshold) continue;
      const auto base = FPBits<float>::from_bits(static_cast<std::uint32_t>(piece.base[i + lane]));
      const NarrowCase one{piece.first + i + lane, FPBits<float>(results[i + lane]).bits()};
      const double own = static_cast<double>(errors[lane]) / one_ulp;
      absolute.add(own * power_of_two(base.ulp_exponent()), one);
      relative.add(own / base.significand(), one);
      if (piece.least == piece.most) return;
    }
  }
}

/// The common case, in a third of the instructions. Returns false, having tallied nothing, unless
/// every result is correct and within the cap.
template <Rounding Mode>
bool judge_correct(const SplitStandIns& piece, const float* results, std::int32_t cap,
                   NarrowTally& tally) {
  const auto error_at = [&](std::size_t i) HWY_ATTR {
    return error_of(hn::Sub(load(results + i), hn::Load(d, &piece.base[i])),
                    hn::Load(d, &piece.fraction[i]));
  };
  ErrorSums sums{hn::Zero(df), hn::Zero(df)};
  Ints wrong = all(0);
  Ints most = all(0);
  Ints above_half = all(0);
  const std::size_t count = piece.count;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Ints base = hn::Load(d, &piece.base[i]);
    const Ints wanted = steps_wanted<Mode>(base, hn::Load(d, &piece.fraction[i]));
    wrong = hn::Or(wrong, hn::Xor(hn::Sub(load(results + i), base), wanted));
    const Ints excess =
        excess_of(hn::Sub(load(results + i), base), hn::Load(d, &piece.fraction[i]));
    const Ints error = hn::Abs(excess);
    sums.add(excess, base);
    most = hn::Max(most, error);
    if constexpr (Mode != Rounding::nearest)
      above_half = count_above(above_half, error, one_ulp / 2);
  }
  const std::int32_t largest = hn::GetLane(hn::MaxOfLanes(d, most));
  if (!hn::AllTrue(d, hn::Eq(wrong, all(0))) || largest > cap) return false;
  const std::size_t above = sum(above_half);
  tally.histogram[0] += count - above;
  tally.histogram[1] += above;
  sums.add_to(tally, count);
  record_worst(piece, results, largest, error_at, tally);
  record_measures(piece, results, largest, error_at, tally);
  return true;
}

/// Adds the errors that are not negative, of which there are `judged`, to the histogram.
void add_to_histogram(const std::int32_t* errors, std::size_t count, std::size_t judged,
                      std::size_t above_half, std::int32_t largest, NarrowTally& tally) {
  tally.histogram[0] += judged - above_half;
  std::size_t remaining = above_half;
  for (int bin = 1; remaining > 0; ++bin) {
    const std::int32_t edge = (one_ulp / 2) << bin;
    Ints above = all(0);
    for (std::size_t i = 0; largest > edge && i < count; i += hn::Lanes(d)) {
      above = count_above(above, hn::Load(d, errors + i), edge);
    }
    tally.histogram[bin] += remaining - sum(above);
    remaining = sum(above);
  }
}

/// Whether the first or the last result is so far off that most probably are.
bool looks_rough(const SplitStandIns& piece, const float* results, std::int32_t cap) {
  return std::ranges::any_of(std::array{0U, piece.count - 1}, [&](std::uint32_t i) {
    const std::uint32_t steps = FPBits<float>(results[i]).bits() - piece.base[i];
    const std::uint32_t most = std::max(cap, 0) / one_ulp + 2;
    return steps + most > 2 * most;
  });
}

template <Rounding Mode>
std::size_t judge_any(const SplitStandIns& piece, const float* results,
                      Binary32Comparer::State& state, NarrowTally& tally) {
  if (state.expect_correct && piece.regular &&
      judge_correct<Mode>(piece, results, state.cap, tally)) {
    return 0;
  }
  state.expect_correct = false;
  if (looks_rough(piece, results, state.cap)) return all_left;
  HWY_ALIGN std::array<std::int32_t, stand_ins_at_once> errors;
  ErrorSums sums{hn::Zero(df), hn::Zero(df)};
  const std::size_t count = piece.count;
  const Ints cap = all(state.cap);
  const Ints leave_misrounded = all(state.leave_misrounded ? -1 : 0);
  Ints input = hn::BitCast(d, hn::Iota(du, piece.first));
  Ints most = all(-1);
  Ints any = all(0);
  Ints above_half = all(0);
  Ints misrounded = all(0);
  Ints weights = all(0);
  Ints moments = all(0);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Ints base = hn::Load(d, &piece.base[i]);
    const Ints fraction = hn::Load(d, &piece.fraction[i]);
    const Ints result = load(results + i);
    const Ints steps = hn::Sub(result, base);
    const Ints deviation = hn::Sub(steps, steps_wanted<Mode>(base, fraction));
    const Ints error = error_of(steps, fraction);
    const Ints wrong = hn::VecFromMask(d, hn::Ne(deviation, all(0)));
    // Steps are ULPs only within the base's binade. Each term is negative if its test fails.
    const Ints place = hn::Sub(result, hn::And(base, all(-(1 << 23))));
    const Ints outside = hn::Or(place, hn::Sub(all(1 << 23), place));
    const Ints large = hn::Or(hn::Sub(all(126), hn::Abs(steps)), hn::Sub(cap, error));
    const Ints left = hn::BroadcastSignBit(
        hn::Or(hn::Or(outside, large), hn::Or(fraction, hn::And(wrong, leave_misrounded))));

    const Ints kept = hn::Or(error, left);
    sums.add(hn::AndNot(left, excess_of(steps, fraction)), base);
    hn::Store(kept, d, &errors[i]);
    most = hn::Max(most, kept);
    any = hn::Or(any, left);
    above_half = count_above(above_half, kept, one_ulp / 2);
    const Ints counted = hn::AndNot(left, wrong);
    misrounded = hn::Sub(misrounded, counted);
    const Ints weight = hn::And(counted, hn::Sub(hn::Add(deviation, deviation), counted));
    weights = hn::Add(weights, weight);
    moments = hn::Add(moments, hn::Mul(weight, input));
    input = hn::Add(input, all(static_cast<std::int32_t>(hn::Lanes(d))));
  }

  std::size_t left = 0;
  for (std::size_t i = 0; any_negative(any) && i < count; i += hn::Lanes(d)) {
    if (!any_negative(hn::Load(d, &errors[i]))) continue;
    for (std::size_t lane = i; lane < i + hn::Lanes(d); ++lane) {
      if (errors[lane] < 0) state.left[left++] = lane;
    }
    if (left > most_left) return all_left;
  }
  const std::int32_t largest = hn::GetLane(hn::MaxOfLanes(d, most));
  state.expect_correct = sum(misrounded) == 0 && left == 0;
  if (left == count) return left;
  add_to_histogram(errors.data(), count, count - left, sum(above_half), largest, tally);
  tally.of(Outcome::inaccurate).count += sum(misrounded);
  tally.fingerprint[0] += sum(weights);
  tally.fingerprint[1] += sum(moments);
  const auto error_at = [&](std::size_t i) HWY_ATTR { return hn::Load(d, &errors[i]); };
  sums.add_to(tally, count - left);
  record_worst(piece, results, largest, error_at, tally);
  record_measures(piece, results, largest, error_at, tally);
  return left;
}

std::size_t judge_piece(const SplitStandIns& piece, const float* results,
                        Binary32Comparer::State& state, NarrowTally& tally) {
  constexpr std::array by_rounding{judge_any<Rounding::nearest>, judge_any<Rounding::up>,
                                   judge_any<Rounding::down>, judge_any<Rounding::zero>};
  return by_rounding[static_cast<std::size_t>(state.rounding)](piece, results, state, tally);
}

}  // namespace fpmath::inline verdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline verdict {

std::int32_t error_cap(Rounding rounding, const Limit& limit) {
  // Cutting the fraction to 24 bits adds to the tolerance. A normal number has at least 2^23 ULPs,
  // and an ULP may be of any size.
  const double met =
      Thresholds::for_lanes(limit, rounding, 2 * stand_in_tolerance).met.at(0, 0x1p23);
  return static_cast<std::int32_t>(std::min(met, max_sharp_error) * 0x1p24);
}

HWY_EXPORT(change_from_first);
HWY_EXPORT(same);
HWY_EXPORT(split);
HWY_EXPORT(judge_piece);

bool all_same(const float* results, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(same)(results, count);
}

std::optional<std::array<std::uint32_t, 2>> fingerprint_change(Piece piece, const float* results) {
  FPMATH_ASSERT(piece.count % simd_group == 0);
  return HWY_DYNAMIC_DISPATCH(change_from_first)(piece, results);
}

void split_stand_ins(const double* stand_ins, double margin, SplitStandIns& piece) {
  FPMATH_ASSERT(piece.count % simd_group == 0 && piece.count <= stand_ins_at_once);
  HWY_DYNAMIC_DISPATCH(split)(stand_ins, margin, piece);
}

Binary32Comparer::Binary32Comparer(Rounding rounding, const Limit& limit)
    : state_{rounding, error_cap(rounding, limit), limit.correctly_rounded} {}

std::optional<std::span<const std::uint16_t>> Binary32Comparer::judge(const SplitStandIns& piece,
                                                                      const float* results,
                                                                      NarrowTally& tally) {
  const std::size_t left = HWY_DYNAMIC_DISPATCH(judge_piece)(piece, results, state_, tally);
  if (left > state_.left.size()) return std::nullopt;
  return std::span(state_.left).first(left);
}

}  // namespace fpmath::inline verdict
#endif
