// Stand-ins for pow, atan2 and hypot of 16-bit numbers, whose 2^32 pairs are too many for MPFR, and
// whose binades are too short for a Taylor model each. docs/internals/oracle.md derives the bounds.
#include "fpmath/utils/oracle/functions/quick_pairs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/types/real.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/oracle/functions/quick_pairs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef FPMATH_QUICK_PAIRS_ONCE
#define FPMATH_QUICK_PAIRS_ONCE
namespace fpmath::inline oracle::quick {
namespace {

constexpr double nan = __builtin_nan("");
constexpr int most_bits = 11;
/// A relative step that is far above every error here, and far below the stand-ins' tolerance.
constexpr double nudge = 0x1p-36;
/// Adding this leaves the nearest integer in the low bits.
constexpr double integer_shift = 0x1.8p52;

/// f(start + i * step) for each i, correctly rounded.
template <std::size_t Count>
std::array<double, Count> tabulate(int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double start,
                                   double step) {
  std::array<double, Count> values{};
  for (std::size_t i = 0; i < Count; ++i) {
    Real x(53, start + static_cast<double>(i) * step);
    f(x, x, MPFR_RNDN);
    values[i] = mpfr_get_d(x, MPFR_RNDN);
  }
  return values;
}

struct PowerTables {
  std::array<double, 1536> logarithms = tabulate<1536>(mpfr_log2, 0.75, 0x1p-11);
  std::array<double, 256> powers = tabulate<256>(mpfr_exp2, 0, 0x1p-8);
};

const PowerTables& power_tables() {
  static const PowerTables tables;
  return tables;
}

const double* angle_table() {
  static const auto angles = tabulate<65>(mpfr_atan, 0, 0x1p-6);
  return angles.data();
}

}  // namespace
}  // namespace fpmath::inline oracle::quick
#endif

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline oracle::quick::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t most_lanes = 8;
constexpr hn::CappedTag<double, most_lanes> d;
constexpr hn::RebindToSigned<decltype(d)> di;
using Doubles = hn::Vec<decltype(d)>;
using Integers = hn::Vec<decltype(di)>;

HWY_INLINE Doubles all(double x) { return hn::Set(d, x); }
HWY_INLINE Integers low_bits(Doubles x, std::int64_t mask) {
  return hn::And(hn::BitCast(di, x), hn::Set(di, mask));
}

/// `value`, which is within a relative 2^-41 of the exact one, unless a number of 12 bits is too.
HWY_INLINE Doubles if_settled(Doubles value) {
  constexpr std::int64_t doubt = 1 << 13;
  const Integers low = hn::And(hn::BitCast(di, value) + hn::Set(di, doubt),
                               hn::Set(di, (std::int64_t{1} << (52 - most_bits)) - 1));
  return hn::IfThenElse(hn::RebindMask(d, hn::Gt(low, hn::Set(di, 2 * doubt))), value,
                        all(no_stand_in));
}

// In these, x and y are finite and not 0.

HWY_INLINE Doubles hypot_of(Doubles x, Doubles y) {
  const Doubles small = hn::Min(hn::Abs(x), hn::Abs(y));
  const Doubles large = hn::Max(hn::Abs(x), hn::Abs(y));
  return hn::IfThenElse(hn::Lt(small, large * all(0x1p-18)), large * all(1 + nudge),
                        if_settled(hn::Sqrt(small * small + large * large)));
}

/// For a positive x other than 1.
HWY_INLINE Doubles positive_power(Doubles x, Doubles y, const PowerTables& tables) {
  // x = 2^e m, with m in [3/4, 3/2), so 2^e is the binade of 4x/3. The 2^-30 keeps the rounded
  // product from falling short at m = 3/4.
  const Integers binade = low_bits(x * all(4.0 / 3 + 0x1p-30), std::int64_t{0x7ff} << 52);
  const Doubles exponent =
      hn::BitCast(d, hn::Or(hn::ShiftRight<52>(binade), hn::BitCast(di, all(integer_shift)))) -
      all(integer_shift + 1023);
  // The exponent fields of 2^e and 2^-e add up to 2046.
  const Doubles scaled = x * hn::BitCast(d, hn::Set(di, std::int64_t{2046} << 52) - binade);
  const Integers index = low_bits((scaled - all(0.75)) * all(0x1p11) + all(integer_shift), 2047);
  const Doubles t = y * (exponent + hn::GatherIndex(d, tables.logarithms.data(), index));

  const auto is_far = hn::Gt(hn::Abs(t), all(200));
  const Doubles near = hn::IfThenZeroElse(is_far, t);
  const Doubles shifted = near * all(256) + all(integer_shift);
  const Doubles r =
      (near - (shifted - all(integer_shift)) * all(0x1p-8)) * all(0x1.62e42fefa39efp-1);
  const Doubles series =
      all(1) + r * (all(1) + r * (all(0.5) + r * (all(1.0 / 6) + r * all(1.0 / 24))));
  const Doubles fraction =
      hn::GatherIndex(d, tables.powers.data(), low_bits(shifted, 255)) * series;
  const Integers binades = hn::ShiftLeft<44>(low_bits(shifted, 0xfff00));
  const Doubles value = if_settled(hn::BitCast(d, hn::BitCast(di, fraction) + binades));

  // Far beyond overflow, or far below the smallest subnormal.
  const Doubles far = hn::IfThenElse(hn::Gt(t, all(0)), all(0x1.00001p200), all(0x1.00001p-200));
  return hn::IfThenElse(hn::Lt(hn::Abs(t), all(nudge)), all(1) + hn::CopySign(all(nudge / 2), t),
                        hn::IfThenElse(is_far, far, value));
}

/// `negated` is the factor for a negative x.
HWY_INLINE Doubles power_of(Doubles x, Doubles y, double negated, const PowerTables& tables) {
  const auto negative = hn::Lt(x, all(0));
  if (std::isnan(negated) && hn::AllTrue(d, negative)) return all(nan);
  const Doubles size = positive_power(hn::Abs(x), y, tables);
  const Doubles kept = std::isnan(negated) ? all(nan) : size;
  return hn::IfThenElse(
      negative, hn::IfThenElse(hn::Eq(size, all(no_stand_in)), kept, size * all(negated)), size);
}

/// atan(t) for t in (0, 1].
HWY_INLINE Doubles arctangent(Doubles t, const double* angles) {
  const Doubles shifted = t * all(64) + all(integer_shift);
  const Doubles node = (shifted - all(integer_shift)) * all(0x1p-6);
  const Doubles r = (t - node) / (all(1) + t * node);
  const Doubles square = r * r;
  return hn::GatherIndex(d, angles, low_bits(shifted, 127)) +
         r * (all(1) + square * (all(-1.0 / 3) + square * (all(0.2) - square * all(1.0 / 7))));
}

HWY_INLINE Doubles angle_of(Doubles x, Doubles y, bool in_half_turns, const double* angles) {
  constexpr double pi = 0x1.921fb54442d18p+1;
  const Doubles ratio = hn::Min(hn::Abs(x), hn::Abs(y)) / hn::Max(hn::Abs(x), hn::Abs(y));
  const auto steep = hn::Gt(hn::Abs(x), hn::Abs(y));
  const auto near_zero = hn::AndNot(steep, hn::Gt(y, all(0)));
  const Doubles rest =
      arctangent(hn::IfThenElse(near_zero, ratio, hn::Max(ratio, all(nudge))), angles);
  const Doubles value = hn::IfThenElse(steep, all(pi / 2) - hn::CopySign(rest, y),
                                       hn::IfThenElse(near_zero, rest, all(pi) - rest));
  if (in_half_turns) return if_settled(hn::CopySign(value * all(1 / pi), x));
  // A ratio of 11-bit numbers is a boundary, or else a relative 2^-23 from one.
  const Doubles tiny = ratio * (all(1) - hn::Max(all(nudge), ratio * ratio * all(1.0 / 3)));
  return hn::IfThenElse(hn::And(near_zero, hn::Lt(ratio, all(0x1p-17))), hn::CopySign(tiny, x),
                        if_settled(hn::CopySign(value, x)));
}

/// Says whether some x is 0, 1 or -1, or not finite. The value is of no use there, but for the
/// angle or the hypot of 1 or -1.
bool in_lanes(Quick form, std::span<const double> firsts, double second, double* values) {
  const PowerTables* const tables =
      form == Quick::pow || form == Quick::powr ? &power_tables() : nullptr;
  const double* const angles = form >= Quick::atan2 ? angle_table() : nullptr;
  const bool is_whole =
      std::abs(second) >= 0x1p20 || second == (second + integer_shift) - integer_shift;
  const bool is_odd = is_whole && std::abs(second) < 0x1p20 && static_cast<int>(second) % 2 != 0;
  const double negated = !is_whole || form == Quick::powr ? nan : is_odd ? -1 : 1;
  const Doubles y = all(second);
  const std::size_t lanes = hn::Lanes(d);
  auto special = hn::FirstN(d, 0);
  for (std::size_t i = 0; i < firsts.size(); i += lanes) {
    const std::size_t count = std::min(lanes, firsts.size() - i);
    std::array<double, most_lanes> tail;  // NOLINT(*-member-init): only the last round uses it
    if (count < lanes) {
      tail.fill(2);
      std::copy_n(&firsts[i], count, tail.begin());
    }
    const Doubles given = hn::LoadU(d, count < lanes ? tail.data() : &firsts[i]);
    const Doubles size = hn::Abs(given);
    const auto regular = hn::And(hn::Gt(size, all(0)), hn::Lt(size, all(__builtin_inf())));
    special = hn::Or(special, hn::Or(hn::Not(regular), hn::Eq(size, all(1))));
    const Doubles x = hn::IfThenElse(regular, given, all(2));
    const Doubles value = tables != nullptr   ? power_of(x, y, negated, *tables)
                          : angles != nullptr ? angle_of(x, y, form == Quick::atan2pi, angles)
                                              : hypot_of(x, y);
    hn::StoreU(value, d, count < lanes ? tail.data() : values + i);
    if (count < lanes) std::copy_n(tail.begin(), count, values + i);
  }
  return !hn::AllFalse(d, special);
}

}  // namespace fpmath::inline oracle::quick::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline oracle::quick {

HWY_EXPORT(in_lanes);

namespace {

bool is_ordinary(double x) { return std::isfinite(x) && x != 0; }

/// The value at a call that the lanes do not serve, if it is plain.
double special_value(Quick form, double x, double y) {
  if (form == Quick::hypot && (std::isinf(x) || std::isinf(y))) return __builtin_inf();
  if (form == Quick::pow && (x == 1 || y == 0)) return 1;
  if (std::isunordered(x, y) || (form == Quick::powr && x < 0)) return nan;
  return form == Quick::hypot && (x == 0 || y == 0) ? std::abs(x + y) : no_stand_in;
}

}  // namespace
}  // namespace fpmath::inline oracle::quick

void fpmath::oracle::quick_pairs(Quick form, int precision, std::span<const double> x, double y,
                                 double* values) {
  using namespace quick;
  const bool side_by_side = precision <= most_bits && is_ordinary(y);
  if (side_by_side && !HWY_DYNAMIC_DISPATCH(in_lanes)(form, x, y, values)) return;
  const bool is_power = form == Quick::pow || form == Quick::powr;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!side_by_side || !is_ordinary(x[i]) || (is_power && std::abs(x[i]) == 1))
      values[i] = special_value(form, x[i], y);
  }
}
#endif
