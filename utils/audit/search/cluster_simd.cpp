#include <algorithm>
#include <bit>
#include <cmath>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/audit/search/cluster.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/audit/search/cluster_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef FPMATH_USUAL_LANES
#define FPMATH_USUAL_LANES
namespace fpmath::inline audit {

/// What `tally_usual` works on, in any format.
struct UsualLanes {
  const double *error, *deviation, *ulp, *size;
  double* usual;
  std::uint32_t *others, *misrounded;
  std::size_t count;
  std::array<double, 2> harmless;
  bool negative;
};

}  // namespace fpmath::inline audit
#endif

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline audit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, lane_padding> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
using Doubles = hn::Vec<decltype(d)>;

HWY_INLINE Doubles all(double x) { return hn::Set(d, x); }
HWY_INLINE Doubles load(const double* numbers) { return hn::LoadU(d, numbers); }
HWY_INLINE Doubles load(const float* numbers) {
  return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, decltype(d)>(), numbers));
}

/// `LocalPolynomial::at`, one term at a time over many samples.
template <Format F>
HWY_INLINE void fill_lanes(const Cluster cluster, ClusterLanes<F>& lanes) {
  constexpr std::size_t batch = 512;
  const LocalPolynomial& polynomial = cluster.polynomial;
  HWY_ALIGN double position[batch];
  for (std::size_t first = 0; first < cluster.size; first += batch) {
    const std::size_t count = std::min(batch, cluster.size - first);
    auto* const HWY_RESTRICT inputs = lanes.inputs.data() + first;
    double* const HWY_RESTRICT high = lanes.high.data() + first;
    double* const HWY_RESTRICT low = lanes.low.data() + first;
    const auto start = [&](std::size_t i) __attribute__((always_inline)) {
      const Cluster::Sample sample = cluster.sample(first + i);
      inputs[i] = sample.encoding, position[i] = sample.position, high[i] = low[i] = 0;
    };
    const auto store = [&](std::size_t i, DoublePair value) __attribute__((always_inline)) {
      high[i] = value.high, low[i] = value.low;
    };
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) start(i);
    for (int k = 0; k < polynomial.count; ++k) {
      const DoublePair term = polynomial.terms[k];
      const auto step = [&](std::size_t i) __attribute__((always_inline)) {
        store(i, DoublePair{high[i], low[i]}.step(position[i], term));
      };
      // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside an OpenMP loop.
      if (k < polynomial.small_count) {
#pragma omp simd
        for (std::size_t i = 0; i < count; ++i) high[i] = high[i] * position[i] + term.high;
      } else {
#pragma omp simd
        for (std::size_t i = 0; i < count; ++i) step(i);
      }
    }
    const auto finish = [&](std::size_t i) __attribute__((always_inline)) {
      store(i, DoublePair::sum(high[i], low[i]));
    };
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) finish(i);
  }
}

template <Format F>
HWY_INLINE void compare_lanes(const Cluster& cluster, const F* HWY_RESTRICT results,
                              Rounding rounding, ClusterLanes<F>& lanes) {
  using Traits = FormatTraits<F>;
  const LocalPolynomial& polynomial = cluster.polynomial;
  // One factor could not hold every scale. A result whose product is inexact is in another binade.
  const double scale = std::ldexp(polynomial.negative ? -1 : 1, -polynomial.exponent / 2);
  const double second_scale = std::ldexp(1, -polynomial.exponent - -polynomial.exponent / 2);
  const double largest = std::ldexp(FPBits<F>::max_normal().to_double(), -polynomial.exponent);
  const double margin = 2 * polynomial.margin + 0x1p-40;
  const bool outward = rounding == (polynomial.negative ? Rounding::down : Rounding::up);
  const double bias = rounding == Rounding::nearest ? 0 : outward ? -0.5 : 0.5;
  const Doubles least = all(power_of_two(Traits::fraction_width));
  const auto inverse_one = hn::Set(du, std::uint64_t{2046 + Traits::fraction_width} << 52);
  for (std::size_t i = 0; i < cluster.size; i += hn::Lanes(d)) {
    const Doubles high = load(&lanes.high[i]);
    const Doubles low = load(&lanes.low[i]);
    const Doubles result = load(results + i) * all(scale) * all(second_scale);
    // Just below a power of two, `high` is that power.
    const Doubles below =
        hn::BitCast(d, hn::BitCast(du, high) - hn::ShiftRight<63>(hn::BitCast(du, low)));
    const Doubles start = hn::And(hn::Max(below, least), all(infinite_error));
    const Doubles inverse_ulp = hn::BitCast(d, inverse_one - hn::BitCast(du, start));
    const Doubles error = ((result - high) - low) * inverse_ulp;
    const Doubles past_half = hn::Abs(error + error - hn::Round(error + error));
    const auto in_binade =
        hn::And(hn::Or(hn::Ge(result, start), hn::Eq(start, least)), hn::Le(result, start + start));
    const auto finite = hn::And(hn::And(hn::Gt(result, all(0)), hn::Le(result, all(largest))),
                                hn::Lt(high, all(largest)));
    const auto decided =
        hn::And(hn::Lt(hn::Abs(error), all(0x1p10)), hn::Gt(past_half, all(margin)));
    const auto plain = hn::And(hn::And(in_binade, finite), decided);
    hn::StoreU(hn::IfThenElse(plain, error, hn::NaN(d)), d, &lanes.error[i]);
    hn::StoreU(hn::Round(error + all(bias)), d, &lanes.deviation[i]);
    hn::StoreU(start * all(power_of_two(-Traits::fraction_width)), d, &lanes.ulp[i]);
    hn::StoreU(hn::Max(high * inverse_ulp, least), d, &lanes.size[i]);
  }
  std::fill(lanes.error.begin() + cluster.size, lanes.error.end(), NAN);
}

/// Gives the numbers of `others` and of `misrounded`.
std::pair<std::size_t, std::size_t> tally_errors(const UsualLanes& lanes, NarrowTally& tally) {
  constexpr int edges = 3;
  const auto total = [&](Doubles x) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, x)); };
  const auto ranked = [&](Doubles error) HWY_ATTR {
    return hn::IfThenElseZero(hn::Gt(error, all(gap_ulps)), error);
  };
  const auto is_wrong = [&](std::size_t i)
                            HWY_ATTR { return hn::Ne(load(lanes.deviation + i), all(0)); };

  const Doubles if_right = all(std::min(lanes.harmless[0], bin_edge(edges)));
  const Doubles if_wrong = all(std::min(lanes.harmless[1], bin_edge(edges)));
  Doubles most = all(0);
  Doubles most_absolute = all(gap_ulps);
  Doubles most_relative = all(0x1p-100);
  for (std::size_t i = 0; i < lanes.count; i += hn::Lanes(d)) {
    const Doubles size = hn::Abs(load(lanes.error + i));
    const auto small = hn::Lt(size, hn::IfThenElse(is_wrong(i), if_wrong, if_right));
    const Doubles error = hn::IfThenElse(small, size, all(-1));
    hn::StoreU(error, d, lanes.usual + i);
    most = hn::Max(most, error);
    most_absolute = hn::Max(most_absolute, ranked(error) * load(lanes.ulp + i));
    most_relative = hn::Max(most_relative, ranked(error) / load(lanes.size + i));
  }
  most = hn::MaxOfLanes(d, most);
  most_absolute = hn::MaxOfLanes(d, most_absolute);
  most_relative = hn::MaxOfLanes(d, most_relative);

  Doubles sizes = all(0);
  Doubles with_signs = all(0);
  std::array<std::size_t, edges + 2> beyond{};
  std::size_t others = 0;
  std::size_t wrong = 0;
  const auto list = [&](auto chosen, std::size_t first, std::uint32_t* places, std::size_t& count)
                        HWY_ATTR {
                          std::array<std::uint8_t, 8> bits{};
                          hn::StoreMaskBits(d, chosen, bits.data());
                          for (unsigned left = bits[0]; left != 0; left &= left - 1)
                            places[count++] = first + std::countr_zero(left);
                        };
  for (std::size_t i = 0; i < lanes.count; i += hn::Lanes(d)) {
    Doubles error = load(lanes.usual + i);
    const auto lesser = hn::And(hn::Lt(ranked(error) * load(lanes.ulp + i), most_absolute),
                                hn::Lt(ranked(error) / load(lanes.size + i), most_relative));
    error = hn::IfThenElse(hn::And(lesser, hn::Lt(error, most)), error, all(-1));
    const auto usual = hn::Ge(error, all(0));
    beyond[0] += hn::CountTrue(d, usual);
    list(hn::Not(usual), i, lanes.others, others);
    list(hn::And(usual, is_wrong(i)), i, lanes.misrounded, wrong);
    for (int bin = 0; bin < edges; ++bin)
      beyond[bin + 1] += hn::CountTrue(d, hn::Gt(error, all(bin_edge(bin))));
    sizes = sizes + ranked(error);
    with_signs = with_signs + hn::CopySignToAbs(ranked(error), load(lanes.error + i));
  }
  for (int bin = 0; bin <= edges; ++bin) tally.histogram[bin] += beyond[bin] - beyond[bin + 1];
  tally.measures.error_sum += Measures::in_units(total(sizes));
  tally.measures.signed_sum += Measures::in_units(total(with_signs) * (lanes.negative ? -1 : 1));
  // The padding is among the others.
  while (others > 0 && lanes.others[others - 1] >= lanes.count) --others;
  return {others, wrong};
}

void fill32(const Cluster& cluster, ClusterLanes<float>& lanes) { fill_lanes(cluster, lanes); }
void fill64(const Cluster& cluster, ClusterLanes<double>& lanes) { fill_lanes(cluster, lanes); }
void compare32(const Cluster& cluster, const float* results, Rounding rounding,
               ClusterLanes<float>& lanes) {
  compare_lanes(cluster, results, rounding, lanes);
}
void compare64(const Cluster& cluster, const double* results, Rounding rounding,
               ClusterLanes<double>& lanes) {
  compare_lanes(cluster, results, rounding, lanes);
}

}  // namespace fpmath::inline audit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline audit {

HWY_EXPORT(tally_errors);
HWY_EXPORT(fill32);
HWY_EXPORT(fill64);
HWY_EXPORT(compare32);
HWY_EXPORT(compare64);

template <Format F>
void ClusterLanes<F>::fill(const Cluster& cluster) {
  inputs.resize(cluster.size);
  const std::size_t padded = (cluster.size + lane_padding - 1) / lane_padding * lane_padding;
  for (std::vector<double>* lane : {&high, &low, &error, &deviation, &ulp, &size, &usual})
    lane->resize(padded);
  others.resize(padded);
  misrounded.resize(padded);
  if constexpr (std::is_same_v<F, float>) {
    HWY_DYNAMIC_DISPATCH(fill32)(cluster, *this);
  } else {
    HWY_DYNAMIC_DISPATCH(fill64)(cluster, *this);
  }
}

template <Format F>
void ClusterLanes<F>::compare(const Cluster& cluster, const F* results, Rounding rounding) {
  if constexpr (std::is_same_v<F, float>) {
    HWY_DYNAMIC_DISPATCH(compare32)(cluster, results, rounding, *this);
  } else {
    HWY_DYNAMIC_DISPATCH(compare64)(cluster, results, rounding, *this);
  }
}

template <Format F>
std::span<const std::uint32_t> ClusterLanes<F>::tally_usual(const Cluster& cluster,
                                                            const F* results,
                                                            std::array<double, 2> harmless,
                                                            NarrowTally& tally) {
  const auto [left, wrong] = HWY_DYNAMIC_DISPATCH(tally_errors)(
      {error.data(), deviation.data(), ulp.data(), size.data(), usual.data(), others.data(),
       misrounded.data(), cluster.size, harmless, cluster.polynomial.negative},
      tally);
  for (const std::uint32_t i : std::span(misrounded).first(wrong)) {
    const auto weight = static_cast<std::uint32_t>(2 * static_cast<int>(deviation[i]) + 1);
    tally.fingerprint[0] += weight;
    tally.fingerprint[1] += weight * static_cast<std::uint32_t>(inputs[i]);
    tally.of(Outcome::inaccurate).add(1, {inputs[i], FPBits<F>(results[i]).bits()});
  }
  return std::span(others).first(left);
}

template struct ClusterLanes<float>;
template struct ClusterLanes<double>;

}  // namespace fpmath::inline audit
#endif
