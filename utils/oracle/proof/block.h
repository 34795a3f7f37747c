// One entry of the certified oracle's table, and its evaluation on the CPU or the GPU.
// docs/internals/oracle.md derives the bounds.
#pragma once

#include <cstdint>

#include "fpmath/utils/oracle/proof/piece.h"
#include "fpmath/utils/oracle/proof/scalar_oscillator.h"
#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline oracle {

/// No stand-in is further than this many ULPs from the exact value.
inline constexpr double stand_in_tolerance = 0x1p-22;

/// An error below this is not known well enough to give the absolute or the relative error.
inline constexpr double gap_ulps = 0x1p-21;

/// Values from 2^(emax + far_overflow_binades) on are "far" beyond overflow: any result but the
/// correct one is between 2^(p-1) and 2^p ULPs from them.
inline constexpr int far_overflow_binades = 26;

/// A piece, and a way to compute a *stand-in* for the
/// function at each of its inputs: a double that, unless it is within `margin` of a multiple of
/// half an ULP, lies between the same two such multiples as the exact value, and so rounds as it
/// does. Its count is a power of two, except for `Kind::mpfr`.
struct Block : Piece {
  enum class Kind {
    /// No stand-in: each input goes to MPFR.
    mpfr,
    /// No stand-in, and an expression that could not be decided at any input that was tried. All
    /// its inputs count as undecided.
    undecided,
    /// `value` is one constant, which may be a zero, an infinity or a NaN.
    constant,
    /// A constant that stands for values far beyond overflow, whose size it does not tell.
    far_overflow,
    /// `value` at the input's position, over `divisor`.
    polynomial,
    /// `oscillator`, with `value` as its amplitude.
    oscillator,
  };

  Kind kind = Kind::mpfr;
  /// In ULPs. It is 0 where the side of every stand-in has been proved for the whole block.
  double margin = 0;
  /// 2 / count.
  double step = 0;
  Polynomial value{};
  Oscillator oscillator{};
  double divisor = 1;
  /// Bounds the absolute error of a result that is within `gap_ulps` of its stand-in.
  double gap = infinite_error;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_constant() const {
    return kind == Kind::constant || kind == Kind::far_overflow;
  }

  /// Maps the block's inputs exactly onto [-1, 1).
  [[nodiscard]] FPMATH_HOST_DEVICE double position(std::uint32_t input) const {
    return static_cast<int>(input - first) * step - 1;
  }

  [[nodiscard]] FPMATH_HOST_DEVICE double stand_in(std::uint32_t input) const {
    using scalar_oscillator::oscillator_value;
    const double u = position(input);
    if (kind != Kind::oscillator) return divisor == 1 ? value(u) : value(u) / divisor;
    const double i = static_cast<int>(input - first);
    const double amplitude = value(u);
    const double drift = oscillator.drift(u);
    using enum OscillatorShape;
    if (oscillator.shape == sine) return oscillator_value<sine>(oscillator, i, amplitude, drift);
    if (oscillator.shape == tangent)
      return oscillator_value<tangent>(oscillator, i, amplitude, drift);
    return oscillator_value<log_sine>(oscillator, i, amplitude, drift);
  }

  /// Whether the stand-in behind `reference` is sure to round as the exact value does.
  template <Format F>
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool decides(const Reference<F>& reference) const {
    return reference.offset >= margin || reference.offset <= -margin;
  }
};

}  // namespace fpmath::inline oracle
