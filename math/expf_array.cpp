// The array form of expf, compiled once for each instruction set.
#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fpmath/math/expf.h"
#include "fpmath/math/expf_constants.h"
#include "fpmath/math/expf_rounding.h"
#include "fpmath/math/fp/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/math/expf_array.cpp"
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::expf_detail {
namespace HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

void expf_array(const float* x, float* y, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) y[i] = fpmath::expf(x[i]);
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using DoubleTag = hn::Repartition<double, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Doubles = hn::Vec<DoubleTag>;
constexpr FloatTag df;
constexpr IntTag di;
constexpr DoubleTag dd;
constexpr std::size_t max_lanes = hn::MaxLanes(df);
/// The vectors that `evaluate` takes at a time.
constexpr std::size_t block = 64;

/// Inputs are classified by their encodings, because comparing a NaN raises a flag.
HWY_INLINE Ints magnitudes(Floats x) { return hn::BitCast(di, hn::Abs(x)); }

HWY_INLINE auto above(Ints a, std::int32_t limit) {
  return hn::RebindMask(df, hn::Gt(a, hn::Set(di, limit)));
}

/// e^x within `max_error` ULPs for |x| < 128, in any rounding mode.
HWY_INLINE Doubles approximate(Doubles x) {
  // k = floor(x / ln 2 + 1/2): the sum keeps 16 bits of fraction, and the mask drops them.
  const hn::RebindToSigned<DoubleTag> dl;
  const auto factor = hn::Set(dd, log2_e);
  const auto shifted = hn::And(hn::MulAdd(x, factor, hn::Set(dd, 0x1.80000000080p36)),
                               hn::BitCast(dd, hn::Set(dl, -0x10000)));
  const auto r = hn::MulSub(x, factor, hn::Sub(shifted, hn::Set(dd, 0x1.8p36)));
  const auto r2 = hn::Mul(r, r);
  const auto linear = [&](std::size_t i) HWY_ATTR {
    return hn::MulAdd(hn::Set(dd, exp2_wide[i + 1]), r, hn::Set(dd, exp2_wide[i]));
  };
  auto p = hn::MulAdd(hn::Set(dd, exp2_wide[8]), r2, linear(6));
  p = hn::MulAdd(hn::MulAdd(hn::MulAdd(p, r2, linear(4)), r2, linear(2)), r2, linear(0));
  return hn::BitCast(dd, hn::Add(hn::BitCast(dl, p), hn::ShiftLeft<36>(hn::BitCast(dl, shifted))));
}

HWY_NOINLINE Floats lane_by_lane(Floats x) {
  HWY_ALIGN float lanes[max_lanes];
  hn::Store(x, df, lanes);
  for (std::size_t i = 0; i < hn::Lanes(df); ++i) lanes[i] = fpmath::expf(lanes[i]);
  return hn::Load(df, lanes);
}

/// e^x through binary64, where |x| >= 2^-25 and e^x is in [2^-149, 2^128).
HWY_INLINE Floats ordinary(Floats x) {
  const hn::Half<FloatTag> dh;
  const Doubles lower = approximate(hn::PromoteTo(dd, hn::LowerHalf(dh, x)));
  const Doubles upper = approximate(hn::PromoteTo(dd, hn::UpperHalf(dh, x)));
  const Ints low_words = hn::ConcatEven(di, hn::BitCast(di, upper), hn::BitCast(di, lower));
  const Ints distance =
      hn::And(hn::Add(low_words, hn::Set(di, max_error)), hn::Set(di, boundary_mask));
  if (HWY_UNLIKELY(!hn::AllFalse(di, hn::Eq(distance, hn::Zero(di))))) return lane_by_lane(x);
  return hn::Combine(df, hn::DemoteTo(dh, upper), hn::DemoteTo(dh, lower));
}

/// e^x for any x in any mode. Sets `range_error` where the scalar form sets errno.
HWY_INLINE Floats general(Floats x, bool& range_error) {
  const Ints magnitude = magnitudes(x);
  const auto negative = hn::Lt(hn::BitCast(di, x), hn::Zero(di));
  const Ints limit =
      hn::IfThenElse(negative, hn::Set(di, last_above_min_subnormal), hn::Set(di, last_finite));
  const auto huge = hn::RebindMask(df, hn::Gt(magnitude, limit));
  const auto tiny = hn::RebindMask(df, hn::Lt(magnitude, hn::Set(di, first_not_tiny)));
  const auto special = hn::Or(tiny, huge);
  if (hn::AllFalse(df, special)) return ordinary(x);

  // Each kind of lane is computed from operands that are harmless in the other lanes.
  const Floats one = hn::Set(df, 1);
  Floats y = hn::Add(one, hn::IfThenElseZero(tiny, x));
  if (!hn::AllTrue(df, special)) {
    y = hn::IfThenElse(special, y, ordinary(hn::IfThenElse(special, one, x)));
  }
  if (hn::AllFalse(df, huge)) return y;

  // The square of `root` rounds as e^x does, and raises the same flags.
  constexpr std::int32_t infinity = FPBits<float>::inf().bits();
  const auto not_finite = above(magnitude, infinity - 1);
  range_error |= !hn::AllFalse(df, hn::AndNot(not_finite, huge));
  const Floats small = hn::IfThenElse(above(magnitude, last_above_half_min_subnormal),
                                      hn::Set(df, 0x1p-100F), hn::Set(df, 0x1.4p-75F));
  Floats root = hn::IfThenElse(hn::RebindMask(df, negative), hn::IfThenZeroElse(not_finite, small),
                               hn::IfThenElse(not_finite, x, hn::Set(df, 0x1p100F)));
  root = hn::IfThenElseZero(huge, hn::IfThenElse(above(magnitude, infinity), x, root));
  return hn::IfThenElse(huge, hn::Mul(root, root), y);
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

// With an FMA and eight lanes or more, pairs of floats are faster than doubles, and settle nearly
// all vectors. A table has as many entries as one instruction can look up.

HWY_INLINE Floats set(float value) { return hn::Set(df, value); }

constexpr std::size_t entries = max_lanes == 16 ? 32 : 8;
using Table = std::array<Floats, entries / max_lanes>;

HWY_INLINE Table load_table(const std::array<float, 32>& all) {
  HWY_ALIGN float chosen[entries];
  for (std::size_t j = 0; j < entries; ++j) chosen[j] = all[j * (all.size() / entries)];
  Table table;
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = hn::Load(df, chosen + i * max_lanes);
  return table;
}

/// The multiple of 1 / `entries` that is nearest to x / ln 2, whatever the rounding mode.
struct Steps {
  /// Added to such a multiple, this leaves it in the lowest bits.
  static constexpr float shift = 0x1.8p23F / entries;
  Floats shifted;

  [[nodiscard]] HWY_INLINE Floats value() const { return hn::Sub(shifted, set(shift)); }

#if HWY_TARGET <= HWY_AVX3
  static HWY_INLINE Steps of(Floats x) {
    constexpr auto factor = static_cast<float>(log2_e);
    return {Floats{_mm512_fmadd_round_ps(x.raw, set(factor).raw, set(shift).raw,
                                         _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)}};
  }
  /// The entry for the fraction.
  [[nodiscard]] HWY_INLINE Floats look_up(const Table& table) const {
    return Floats{_mm512_permutex2var_ps(table[0].raw, hn::BitCast(di, shifted).raw, table[1].raw)};
  }
  /// y times 2 to the whole part.
  [[nodiscard]] HWY_INLINE Floats scale(Floats y) const {
    return Floats{_mm512_maskz_scalef_ps(0xffff, y.raw, value().raw)};
  }
#else
  static HWY_INLINE Steps of(Floats x) {
    constexpr auto factor = static_cast<float>(log2_e * entries);
    return {hn::MulAdd(hn::Round(hn::Mul(x, set(factor))), set(1.0F / entries), set(shift))};
  }
  [[nodiscard]] HWY_INLINE Floats look_up(const Table& table) const {
    return Floats{_mm256_permutevar8x32_ps(table[0].raw, hn::BitCast(di, shifted).raw)};
  }
  [[nodiscard]] HWY_INLINE Floats scale(Floats y) const {
    const Ints whole = hn::ShiftRight<std::countr_zero(entries)>(hn::BitCast(di, shifted));
    return hn::BitCast(df, hn::Add(hn::BitCast(di, y), hn::ShiftLeft<23>(whole)));
  }
#endif
};

/// Stores an estimate of e^x, and returns whether each lane is sure to be correctly rounded in the
/// current mode. Each x is 0 or has 2^-25 <= |x| <= 87.25. docs/internals/expf.md derives the
/// margins.
HWY_INLINE bool estimate(Floats x, Steps steps, const Table& high_table, const Table& low_table,
                         float* y) {
  // e^x = 2^m power e^(r + t) = 2^m power (1 + r + q), where r is exact and t is tiny.
  const Floats power = steps.look_up(high_table);
  const Floats r = hn::NegMulAdd(steps.value(), set(ln2_head), x);
  const Floats t = hn::NegMulAdd(steps.value(), set(ln2_tail), steps.look_up(low_table));
  // Being constexpr, these are not rounded in the caller's mode.
  constexpr std::array series{1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F};
  Floats p = entries == 32 ? set(series[2]) : hn::MulAdd(set(series[3]), r, set(series[2]));
  p = hn::MulAdd(hn::MulAdd(p, r, set(series[1])), r, set(series[0]));
  const Floats q = hn::MulAdd(hn::MulAdd(p, r, t), r, t);
  // power (1 + r + q) = high + low.
  const Floats high = hn::MulAdd(power, r, power);
  const Floats low = hn::MulAdd(power, q, hn::MulAdd(power, r, hn::Sub(power, high)));
  const Floats upper = hn::Add(high, hn::MulAdd(low, set(1 + 0x1p-20F), set(0x1p-39F)));
  const Floats lower = hn::Add(high, hn::MulSub(low, set(1 - 0x1p-20F), set(0x1p-39F)));
  hn::StoreU(steps.scale(upper), df, y);
  return hn::AllTrue(df, hn::Eq(upper, lower));
}

/// e^x for at most `block` vectors. It takes three passes, because short chains overlap better than
/// long ones, and because a branch to `general` would be mispredicted.
HWY_INLINE void evaluate(const float* x, float* y, std::size_t vectors, bool& range_error) {
  const Table high_table = load_table(exp2_high);
  const Table low_table = load_table(exp2_low);
  Floats inputs[block];  // `y` may be `x`.
  Floats safe[block];
  Steps steps[block];
  // The vectors that are left to `general`. The last one has the lowest bit.
  std::uint64_t open = 0;
  for (std::size_t i = 0; i < vectors; ++i) {
    inputs[i] = hn::LoadU(df, x + i * max_lanes);
    // One comparison tests both ends, because the sum wraps around for a large magnitude.
    constexpr std::int32_t lift = INT32_MAX - FPBits<float>(87.25F).bits();
    const auto in_range =
        above(hn::Add(magnitudes(inputs[i]), hn::Set(di, lift)), first_not_tiny - 1 + lift);
    safe[i] = hn::IfThenElseZero(in_range, inputs[i]);
    steps[i] = Steps::of(safe[i]);
    open = 2 * open + !hn::AllTrue(df, in_range);
  }
  // An estimate raises the inexact flag, which any input in range makes right.
  if (open != ~std::uint64_t{0} >> (block - vectors)) {
    std::uint64_t unsure = 0;
    for (std::size_t i = 0; i < vectors; ++i) {
      unsure = 2 * unsure + !estimate(safe[i], steps[i], high_table, low_table, y + i * max_lanes);
    }
    open |= unsure;
  }
  for (; open != 0; open &= open - 1) {
    const std::size_t i = vectors - 1 - std::countr_zero(open);
    hn::StoreU(general(inputs[i], range_error), df, y + i * max_lanes);
  }
}

#else

HWY_INLINE void evaluate(const float* x, float* y, std::size_t vectors, bool& range_error) {
  for (std::size_t i = 0; i < vectors * hn::Lanes(df); i += hn::Lanes(df)) {
    hn::StoreU(general(hn::LoadU(df, x + i), range_error), df, y + i);
  }
}

#endif

void expf_array(const float* x, float* y, std::size_t count) {
  const std::size_t lanes = hn::Lanes(df);
  bool range_error = false;
  std::size_t i = 0;
  while (count - i >= lanes) {
    const std::size_t vectors = HWY_MIN((count - i) / lanes, block);
    evaluate(x + i, y + i, vectors, range_error);
    i += vectors * lanes;
  }
  for (; i < count; ++i) y[i] = fpmath::expf(x[i]);
  if (range_error) errno = ERANGE;
}

#endif

}  // namespace HWY_NAMESPACE
}  // namespace fpmath::expf_detail
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath {
namespace expf_detail {
HWY_EXPORT(expf_array);
}  // namespace expf_detail

void expf(std::span<const float> x, std::span<float> y) {
  using namespace expf_detail;
  HWY_DYNAMIC_DISPATCH(expf_array)(x.data(), y.data(), x.size());
}

}  // namespace fpmath
#endif
