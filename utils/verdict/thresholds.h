// When an error that is known only roughly surely meets a limit, and when it surely breaks it.
// The scalar verdict, the SIMD comparers and the GPU all take their bounds from here.
#pragma once

#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline verdict {

/// An error's *figure* is its size in ULPs, computed from a reference that rounds as the exact
/// value does and is within `tolerance` ULPs of it. A figure up to `met` surely meets the limit,
/// and one above `broken` surely breaks it. Between the two, only MPFR can tell.
///
/// A result must meet one of the limit's bounds, so each threshold is the largest of three:
///
/// - `max_ulp`. The figure is within `tolerance` of the true error, apart from its own rounding,
///   which `rounding_share` covers. But the reference lies between the same two multiples of half
///   an ULP as the exact value. If the result is such a multiple too, then so are the ends of the
///   error's interval, and a limit that is a multiple of 1/2 needs no doubt at all: it is *sharp*.
/// - `max_abs`, over the size of an ULP.
/// - `max_rel`, times the ULPs in the value. Those are uncertain by `tolerance` too.
struct Thresholds {
  /// Covers the few roundings, of 2^-53 each, in a figure and in a threshold.
  static constexpr double rounding_share = 0x1p-46;
  /// A larger figure may have been cut to fit a double, and so meets no threshold.
  static constexpr double largest_figure = 0x1p900;

  struct Bound {
    double ulps = 0;
    double absolute = 0;
    double relative = 0;
    /// In ULPs. It is added to the absolute and the relative bound.
    double doubt = 0;

    /// For a value of `size` ULPs, each of which is 1 / `per_ulp`.
    [[nodiscard]] FPMATH_HOST_DEVICE constexpr double at(double per_ulp, double size) const {
      const double by_ulp = absolute == 0 ? 0 : absolute * per_ulp;
      const double by_size = relative * size;
      const double tolerated = (by_ulp > by_size ? by_ulp : by_size) + doubt;
      return tolerated > ulps ? tolerated : ulps;
    }
  };

  Bound met;
  Bound broken;

  /// `max_ulp` stands in for the limit's own, and is in fpmath's ULPs. `on_halves` says that the
  /// result is a multiple of half an ULP, or else more than `max_sharp_error` ULPs off.
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr Thresholds of(const Limit& limit,
                                                                  double max_ulp, double tolerance,
                                                                  bool on_halves = true) {
    Thresholds both;
    if (max_ulp != infinite_error) {
      const bool sharp =
          on_halves && max_ulp <= max_sharp_error && static_cast<int>(2 * max_ulp) == 2 * max_ulp;
      const double doubt = sharp ? 0 : tolerance + max_ulp * rounding_share;
      both.met.ulps = max_ulp > doubt ? max_ulp - doubt : 0;
      both.broken.ulps = max_ulp + doubt;
    } else if (!limit.has_tolerance()) {
      both.met.ulps = both.broken.ulps = infinite_error;
    }
    if (limit.has_tolerance()) {
      const double doubt = tolerance * (1 + limit.relative()) * (1 + rounding_share);
      constexpr double less = 1 - rounding_share;
      constexpr double more = 1 + rounding_share;
      both.met = {both.met.ulps, limit.absolute() * less, limit.relative() * less, -doubt};
      both.broken = {both.broken.ulps, limit.absolute() * more, limit.relative() * more, doubt};
    }
    return both;
  }

  /// For a comparer, which knows figures but counts no steps. With a limit in steps, these hold
  /// only for results that are spaced no more finely than the exact value's ULP.
  [[nodiscard]] static constexpr Thresholds for_lanes(const Limit& limit, Rounding rounding,
                                                      double tolerance) {
    if (limit.metric != Metric::steps || limit.max_ulp == infinite_error)
      return of(limit, limit.max_ulp, tolerance);
    // The correct result is less than one ULP from the exact value, or half of one at most when
    // rounding to nearest. So a result is within n steps of it if its error is at most n, or is
    // below n + 1/2. A larger error proves nothing, since steps grow in the binades above.
    const double steps =
        static_cast<int>(limit.max_ulp < max_sharp_error ? limit.max_ulp : max_sharp_error - 1);
    Thresholds both = of(limit, steps, tolerance);
    if (rounding == Rounding::nearest) both.met.ulps += 0.5 - 0x1p-40;
    both.broken.ulps = infinite_error;
    return both;
  }
};

}  // namespace fpmath::inline verdict
