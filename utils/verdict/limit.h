#pragma once

#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline verdict {

/// How a limit measures an error.
enum class Metric {
  /// fpmath's own ULP: `ulp_distance`.
  exact,
  /// The same, but at a power of two the ULP is the smaller of the two spacings. OpenCL's other
  /// rules hold too: a value that Annex F lists must be exact, and more may be flushed.
  opencl,
  /// The number of steps from the correctly rounded result, as in CUDA's guide.
  steps,
};

/// What every result must meet. By default, nothing.
struct Limit {
  double max_ulp = infinite_error;
  Metric metric = Metric::exact;
  bool correctly_rounded = false;
  /// The limit holds only where the first argument is in [low, high]; or, if `outside`, only where
  /// it is not.
  bool restricted = false;
  bool outside = false;
  double low = 0;
  double high = 0;
  /// Bounds on the absolute and the relative error. A result must meet one of the bounds that are
  /// set, `max_ulp` included.
  double max_abs = infinite_error;
  double max_rel = infinite_error;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_set() const {
    return correctly_rounded || bounds_error();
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
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool applies_at(double x) const {
    return !restricted || (low <= x && x <= high) != outside;
  }
};

}  // namespace fpmath::inline verdict
