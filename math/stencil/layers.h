// Convolutional perfectly matched layers (CPML). Inside one, a derivative g across it updates its
// memory variable, psi = b psi + a g, and is replaced by g / K + psi.
#pragma once

#include <vector>

#include "fpmath/math/stencil/problem.h"

namespace fpmath::stencil {

/// The coefficients for each index along an axis, padded to whole cache lines.
struct Profile {
  std::vector<float> a, b, k;
};

/// The layers at the two ends of one axis.
class Layers {
 public:
  Layers() = default;
  /// An axis of `size` nodes, with layers of `low` and `problem.pml` nodes.
  Layers(int size, int low, const Problem& problem, const Scales& scales);

  /// The indices from `begin()` up to `end()` lie in neither layer.
  [[nodiscard]] int begin() const { return begin_; }
  [[nodiscard]] int end() const { return end_; }
  [[nodiscard]] bool absorbs(int i) const { return i < begin_ || i >= end_; }

  /// The interior, narrowed to whole cache lines. Only indices outside these have memory variables.
  [[nodiscard]] int aligned_begin() const { return aligned_begin_; }
  [[nodiscard]] int aligned_end() const { return aligned_end_; }
  /// Where index `i` keeps its memory variable.
  [[nodiscard]] int slot(int i) const {
    return i < aligned_begin_ ? i : i - (aligned_end_ - aligned_begin_);
  }

  /// At i, for the velocity; and at i + 1/2, for the stress.
  Profile at_nodes, at_halves;

 private:
  int begin_ = 0;
  int end_ = 0;
  int aligned_begin_ = 0;
  int aligned_end_ = 0;
};

}  // namespace fpmath::stencil
