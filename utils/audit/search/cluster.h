// Random inputs that share one proved polynomial: the search's batch, for the CPU and the GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/proof/local_polynomial.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Only the first argument varies, among consecutive encodings of one binade.
struct Cluster {
  LocalPolynomial polynomial;
  std::uint32_t size;
  std::uint64_t first_encoding;
  /// The number of encodings, which is below 2^51.
  double width;
  /// Sample i lies at the share `phase + i * turn` modulo 1 of the width, in units of 2^-64.
  std::uint64_t phase;
  std::uint64_t turn;
  /// The polynomial's position at the first encoding, and from one to the next. Both are exact.
  double first_position;
  double spacing;

  struct Sample {
    std::uint64_t encoding;
    double position;
  };

  [[nodiscard]] FPMATH_LANE Sample sample(std::uint64_t i) const {
    constexpr double shifter = 0x1.8p52;
    const auto one_and_share =
        FPBits<double>::from_bits(0x3ffULL << 52 | (phase + i * turn) >> 12 | 1);
    const double shifted = ((one_and_share.value() - 1) * width - 0.5) + shifter;
    const double last = width - 1 + shifter;
    const FPBits<double> steps(shifted < last ? shifted : last);
    return {first_encoding + (steps.bits() - FPBits<double>(shifter).bits()),
            first_position + (steps.value() - shifter) * spacing};
  }
};

/// Vectors read whole multiples of so many numbers, of the results too.
inline constexpr std::size_t lane_padding = 8;

/// What the CPU's vectors make of a cluster, in arrays of its size. `Bits` holds an encoding.
template <Format F>
struct ClusterLanes {
  std::vector<typename FormatTraits<F>::Bits> inputs;
  /// The values of `LocalPolynomial::at`.
  std::vector<double> high, low;
  /// Of the latest results: the signed error in ULPs, with the magnitudes' sign; and how many steps
  /// the result is from the correct one. The error is NaN unless both are finite, nonzero and in
  /// one binade, and the polynomial decides.
  std::vector<double> error, deviation;
  /// The value's ULP over the polynomial's smallest, and the ULPs in the value.
  std::vector<double> ulp, size;

  /// Makes the inputs and their values.
  void fill(const Cluster& cluster);
  void compare(const Cluster& cluster, const F* results, Rounding rounding);
  /// After that, adds the lanes whose errors are small, none of the largest, and below `harmless`
  /// for a correct and for a misrounded result. It gives the others.
  [[nodiscard]] std::span<const std::uint32_t> tally_usual(const Cluster& cluster, const F* results,
                                                           std::array<double, 2> harmless,
                                                           NarrowTally& tally);

  /// Room for that.
  std::vector<double> usual;
  std::vector<std::uint32_t> others, misrounded;
};

extern template struct ClusterLanes<float>;
extern template struct ClusterLanes<double>;

/// The verdicts of a cluster in one mode, from the device that computed the results.
struct ClusterVerdicts {
  NarrowTally tally;
  /// The cases that it left to the host.
  std::vector<NarrowCase> open;
};

}  // namespace fpmath::inline audit
