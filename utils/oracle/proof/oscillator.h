// Stand-ins for a function that oscillates. One source serves doubles on the CPU and the GPU, and
// SIMD vectors. docs/internals/oracle.md derives the bounds.
#pragma once

#include <array>

#include "fpmath/utils/oracle/proof/polynomial.h"

namespace fpmath::inline oracle {

enum class OscillatorShape { sine, tangent, log_sine };

/// The angle at a block's i-th input is start + i * rate + drift(u), in half turns.
struct Oscillator {
  OscillatorShape shape = OscillatorShape::sine;
  /// Each is a sum of a multiple of 2^-29 of at most 1, a multiple of 2^-58 of at most 2^-30, and
  /// a rest. So the first two parts of the angle are exact for i < 2^23.
  std::array<double, 3> start{};
  std::array<double, 3> rate{};
  Polynomial drift{};
  /// A stand-in is 0, and so undecided, where the angle is nearer than this to a zero or a pole.
  double floor = 0;
};

/// The relative error of `sine_of_half_turns`, with that of its argument's three additions.
inline constexpr double oscillator_sine_error = 24 * 0x1p-53;
/// The series in r^2 of tan(πr) / r, less its poles at 1/4 and 9/4. Term j is 2/π times Hurwitz's
/// ζ(2j + 2, 5/2), which a test checks.
inline constexpr std::array far_poles{
    0x1.3fa9deeae00abp-2,  0x1.853cb3dfff577p-6,  0x1.925022aa73352p-9,
    0x1.d8367f1bd1a68p-12, 0x1.22959114cae30p-14, 0x1.6d0c7d8354987p-17,
    0x1.cefde30671bc5p-20, 0x1.26f6580538b67p-22, 0x1.78af238f55a29p-25};
/// The absolute error of `log_of_magnitude`, for arguments from 2^-32 to 2.
inline constexpr double oscillator_log_error = 0x1p-45;

}  // namespace fpmath::inline oracle
