// Random inputs that share one proved polynomial: the search's batch, for the CPU and the GPU.
#pragma once

#include <cstdint>
#include <optional>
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

  /// The encoding of sample i.
  [[nodiscard]] FPMATH_LANE std::uint64_t sample(std::uint64_t i) const {
    constexpr double shifter = 0x1.8p52;
    const auto one_and_share =
        FPBits<double>::from_bits(0x3ffULL << 52 | (phase + i * turn) >> 12 | 1);
    const double shifted = ((one_and_share.value() - 1) * width - 0.5) + shifter;
    const double last = width - 1 + shifter;
    const FPBits<double> steps(shifted < last ? shifted : last);
    return first_encoding + (steps.bits() - FPBits<double>(shifter).bits());
  }
};

/// Writes the encodings of all samples.
void write_samples(const Cluster& cluster, std::uint32_t* encodings);
void write_samples(const Cluster& cluster, std::uint64_t* encodings);

/// The verdicts of a cluster in one mode, from the device that computed the results.
struct ClusterVerdicts {
  NarrowTally tally;
  /// The cases that it left to the host.
  std::vector<NarrowCase> open;
  /// The first sample, for the self-check.
  NarrowCase first;
};

}  // namespace fpmath::inline audit
