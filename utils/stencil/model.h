// The stencil's oracles: the scheme once more, with every operation done by MPFR. They share no
// code with the kernels, and take only the binary32 coefficients and wavelet of a simulation.
#pragma once

#include <cstdint>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/math/stencil/subnormals.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/stencil/outputs.h"

namespace fpmath::stencil {

/// The limits on the cells, and on cells times steps, of a problem for the oracles.
inline constexpr std::int64_t max_model_cells = std::int64_t{1} << 20;
inline constexpr std::int64_t max_model_updates = std::int64_t{1} << 27;

/// Throws `Error` if `problem` is past those limits.
void require_small_enough_for_model(const Problem& problem);

struct ModelRun {
  Outputs<float> outputs;
  /// The subnormal derivatives of each step.
  std::vector<SubnormalCount> of_velocity, of_stress;
};

/// All the steps of the problem, from rest, in binary32 as this processor's architecture defines
/// it for `mode`: x86 flushes what is tiny after rounding, and Arm what is tiny before.
[[nodiscard]] ModelRun run_binary32_model(const Simulation& simulation, Denormals mode);

/// All the steps of the problem, from rest, with 256 bits and no underflow.
[[nodiscard]] Outputs<Real> run_precise_model(const Simulation& simulation);

/// The true error of `outputs`: all that rounding and flushing did to them.
[[nodiscard]] Differences compare(const Outputs<float>& outputs, const Outputs<Real>& precise);

}  // namespace fpmath::stencil
