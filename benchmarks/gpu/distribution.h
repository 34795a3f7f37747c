// The inputs of the GPU rows. They are the same on every device and in every run.
#pragma once

#include <cstddef>
#include <vector>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {

/// One of LLVM libc's two distributions.
struct GpuDistribution {
  enum class Kind {
    /// Uniform between the numbers `low` and `high`.
    value,
    /// A uniform exponent from `low` to `high` inclusive, with a random sign and fraction.
    /// The exponent emin - 1 gives subnormals, and never zero.
    exponent,
    /// A uniform exponent from `low` to `high` inclusive, with a random fraction and no sign.
    positive_exponent,
  };
  Kind kind = Kind::value;
  double low = 0;
  double high = 0;

  [[nodiscard]] Encoding draw(FormatId format, Random& random) const;
};

[[nodiscard]] constexpr GpuDistribution uniform_value(double low, double high) {
  return {GpuDistribution::Kind::value, low, high};
}

[[nodiscard]] constexpr GpuDistribution uniform_exponent(double low, double high) {
  return {GpuDistribution::Kind::exponent, low, high};
}

[[nodiscard]] constexpr GpuDistribution positive_exponent(double low, double high) {
  return {GpuDistribution::Kind::positive_exponent, low, high};
}

/// An `InputPool` where every argument has this distribution.
[[nodiscard]] std::vector<std::byte> draw_pool(const Operation& operation,
                                               const GpuDistribution& distribution);

/// An `InputPool` that is drawn as for the CPU's rows.
[[nodiscard]] std::vector<std::byte> draw_pool(const Operation& operation,
                                               const Workload& workload);

}  // namespace fpmath
