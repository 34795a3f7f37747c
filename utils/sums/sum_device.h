#pragma once

#include <span>

#include "fpmath/math/exact_sum.h"
#include "fpmath/math/fixed128_sum.h"

namespace fpmath::inline sums {

/// The steps of the methods that run on a GPU as well as on the CPU. Arrays are in host memory.
template <Summable F>
class SumDevice {
 public:
  virtual ~SumDevice() = default;

  virtual void add(ExactSum& sum, std::span<const F> values) = 0;
  [[nodiscard]] virtual int largest_exponent(std::span<const F> values) = 0;
  virtual void add(Fixed128Sum& sum, std::span<const F> values) = 0;
  /// One atomic addition to `sum` for each value.
  virtual void add_atomically(F& sum, std::span<const F> values) = 0;
};

}  // namespace fpmath::inline sums
