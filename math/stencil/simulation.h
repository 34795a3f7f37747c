// The velocity-stress scheme for SH waves on a staggered grid, in binary32. One step is
//
//   v += buoyancy * (D-x sx + D-y sy), and the source's sample is added to v at its node;
//   sx += stiffness_x * D+x v, and sy += stiffness_y * D+y v.
//
// Each difference sums its terms from the nearest pair outward, and nothing is fused, so the bits
// depend on neither the kernel, the instruction set nor the number of threads.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/math/stencil/layers.h"
#include "fpmath/math/stencil/plane.h"
#include "fpmath/math/stencil/problem.h"

namespace fpmath::stencil {

/// The memory variables of one half step, indexed [y][slot of x] and [slot of y][x].
struct Memory {
  Plane x, y;
};

/// A problem's coefficients, rounded to binary32, and its state. A caller may set the cells of
/// `v`, `sx` and `sy` between steps, but not their halos.
struct Simulation {
  /// Starts at rest. Memory is placed for a run on `threads` threads. Throws as `validate` does.
  explicit Simulation(Problem wanted, int threads = 1);

  Problem problem;
  Scales scales{};
  std::array<float, max_order / 2> weights{};
  /// dt / (density h); and mu dt / h, with mu the harmonic mean of the two nodes' moduli.
  Plane buoyancy, stiffness_x, stiffness_y;
  Layers layers_x, layers_y;
  /// What step n, counted from 0, adds: the wavelet at time (n + 1/2) dt.
  std::vector<float> wavelet;
  /// The receivers in each row, as indices into `problem.receivers`.
  std::vector<std::vector<int>> receivers_in_row;

  /// The steps taken.
  int step = 0;
  /// The velocity at (x, y), and the stresses at (x + 1/2, y) and (x, y + 1/2).
  Plane v, sx, sy;
  Memory velocity_memory, stress_memory;
  /// Entry r * problem.steps + n is the velocity at receiver r at time (n + 1) dt.
  std::vector<float> seismograms;
};

/// `plain` makes two passes over the grid for each step. `tuned` takes several steps in one.
enum class Kernel { plain, tuned };

inline constexpr std::array all_kernels{Kernel::plain, Kernel::tuned};

[[nodiscard]] constexpr std::string_view name(Kernel kernel) {
  return kernel == Kernel::plain ? "plain" : "tuned";
}

/// How the tuned kernel cuts up space and time. It changes only the speed. A member that is 0 is
/// chosen to suit the processor's caches and the number of threads.
struct Tiling {
  /// The most steps in one sweep.
  int depth = 0;
  /// A tile's columns and rows.
  int width = 0;
  int height = 0;
};

struct Execution {
  Kernel kernel = Kernel::tuned;
  int threads = 1;
  Denormals denormals = Denormals::ieee;
  Tiling tiling{};
};

/// Takes `steps` more steps, or as many as remain. Every thread rounds to nearest in the denormal
/// mode given, which the processor must have, and gets its own mode back afterwards.
void advance(Simulation& simulation, int steps, const Execution& execution);

/// `advance`, for a caller's own OpenMP team. All its threads must call this, and each computes in
/// the mode that it is in.
void advance_in_team(Simulation& simulation, int steps, Kernel kernel, Tiling tiling = {});

}  // namespace fpmath::stencil
