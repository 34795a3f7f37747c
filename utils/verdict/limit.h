#pragma once

#include <array>

#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline verdict {

/// How a limit measures an error.
enum class Metric {
  /// fpmath's own ULP: `ulp_distance`.
  exact,
  /// fpmath's ULP, but at a power of two the smaller of the two spacings. OpenCL's edge rules hold
  /// too, even if no bound is set: a value that Annex F lists must be exact, and more may be
  /// flushed.
  opencl,
  /// The number of steps from the correctly rounded result, as in CUDA's guide.
  steps,
};

/// A line of a profile: bounds as in `Limit`, and the calls that they are for.
struct LimitPiece {
  double max_ulp = infinite_error;
  double max_abs = infinite_error;
  double max_rel = infinite_error;
  /// The size of a finite first argument times this is added to `max_ulp`. For the order n of
  /// jn(n, x) and yn(n, x), the sum is rounded up.
  double ulp_per_order = 0;
  /// It is for a first argument in [low, high]; or, if `outside`, for any other. The default is
  /// for no call.
  double low = 1;
  double high = 0;
  bool outside = false;
  /// For jn(n, x) and yn(n, x): the interval is one of |x / n|, which is infinite for n = 0.
  bool by_ratio = false;
  /// `ulp_per_order` is for a real argument, so nothing is rounded up.
  bool by_size = false;
  bool correctly_rounded = false;
  /// The line says `none`, so not even a metric's edge rules hold.
  bool is_none = false;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_used() const { return low <= high; }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_whole() const {
    return low == -infinite_error && high == infinite_error && !outside;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_for(double first, double second) const {
    const double x = !by_ratio    ? first
                     : first == 0 ? infinite_error
                                  : __builtin_fabs(second / first);
    // Only the whole line, or the outside of an interval, holds a NaN.
    return is_whole() || (low <= x && x <= high) != outside;
  }
};

/// What every result must meet. By default, nothing.
struct Limit {
  static constexpr int max_pieces = 8;

  double max_ulp = infinite_error;
  Metric metric = Metric::exact;
  bool correctly_rounded = false;
  /// The limit depends on the arguments, and `at` gives it. The bounds here are then at least as
  /// strict as every piece's: a result that meets them passes, and one that does not may pass too.
  bool restricted = false;
  /// Bounds on the absolute and the relative error. A result must meet one of the bounds that are
  /// set, `max_ulp` included.
  double max_abs = infinite_error;
  double max_rel = infinite_error;
  /// If `restricted`: the first that is for a call holds there, and without one, no limit does.
  std::array<LimitPiece, max_pieces> pieces{};

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_set() const {
    return correctly_rounded || bounds_error() || metric == Metric::opencl;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool bounds_error() const {
    return max_ulp != infinite_error || has_tolerance();
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool has_tolerance() const {
    return max_abs != infinite_error || max_rel != infinite_error;
  }
  /// The two tolerances, with 0 for one that is not set.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double absolute() const {
    return max_abs != infinite_error ? max_abs : 0;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double relative() const {
    return max_rel != infinite_error ? max_rel : 0;
  }

  /// The limit for one call, which is not `restricted`. Only jn and yn need `second`.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Limit at(double first, double second = 0) const {
    if (!restricted) return *this;
    for (const LimitPiece& piece : pieces) {
      if (piece.is_for(first, second)) return of(piece, first);
    }
    return {};
  }

  /// The limit for all calls whose first argument is in [low, high]. It stays `restricted` unless
  /// one piece, or none, is for them all. A run of inputs is judged faster with it.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Limit over(double low, double high) const {
    if (!restricted || !(low <= high)) return *this;
    for (const LimitPiece& piece : pieces) {
      if (!piece.is_used()) break;
      if (piece.by_ratio || piece.ulp_per_order != 0) return *this;
      const bool within = piece.low <= low && high <= piece.high;
      if (!within && high >= piece.low && low <= piece.high) return *this;
      if (within == piece.outside) continue;
      // Edge rules alone have no bound by which a fast path could find what breaks them.
      const Limit own = of(piece, 0);
      return own.is_set() && !own.bounds_error() && !own.correctly_rounded ? *this : own;
    }
    return {};
  }

  /// A piece's bounds as a limit of their own, with this metric.
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr Limit of(const LimitPiece& piece, double order) const {
    if (piece.is_none) return {};
    double ulps = piece.max_ulp;
    if (piece.ulp_per_order != 0 && __builtin_fabs(order) < infinite_error) {
      ulps += piece.ulp_per_order * __builtin_fabs(order);
      // An infinite bound would be none, and pass a NaN.
      if (ulps > 0x1p1000) ulps = 0x1p1000;
      const double whole = ulps < 0x1p53 ? static_cast<double>(static_cast<long long>(ulps)) : ulps;
      if (whole < ulps && !piece.by_size) ulps = whole + 1;
    }
    return {.max_ulp = ulps,
            .metric = metric,
            .correctly_rounded = piece.correctly_rounded,
            .max_abs = piece.max_abs,
            .max_rel = piece.max_rel};
  }
};

}  // namespace fpmath::inline verdict
