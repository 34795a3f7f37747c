// How near a value is to a rounding boundary, by MPFR.
#pragma once

#include <string_view>

#include "fpmath/utils/hard/curve.h"

namespace fpmath::inline hard {

/// A multiple of half an ULP. Midpoints are hard to round to nearest, and the format's numbers in
/// the other modes.
enum class Boundary { midpoint, number };

[[nodiscard]] constexpr std::string_view name(Boundary boundary) {
  return boundary == Boundary::midpoint ? "midpoint" : "number";
}

struct Hardness {
  enum class Kind {
    /// The value is NaN, or at least 2^(emax+1) in size.
    not_finite,
    /// It lies on a boundary.
    exact,
    inexact,
    /// An expression's value could not be found.
    undecided,
  };
  /// Stands for any larger figure too.
  static constexpr int most_bits = 4096;

  Kind kind = Kind::not_finite;
  /// The identical bits after the round bit, if it is inexact.
  int bits = 0;
  /// The nearest.
  Boundary boundary = Boundary::number;

  friend bool operator==(const Hardness&, const Hardness&) = default;
};

/// A value among the boundaries of a format.
struct Placement {
  Hardness hardness{};
  /// If not, the value had too few bits, and `hardness.bits` is a lower bound.
  bool resolved = true;
  /// The nearest boundary, and the sign of the value minus it. Without a finite value: the NaN, or
  /// an infinity of its sign.
  Real nearest;
  int side = 0;
};

/// `value` was rounded to odd, with at least four bits more than `format` has.
[[nodiscard]] Placement place(const Real& value, const FormatLayout& format);

/// The first try is precise enough for `likely_bits`.
[[nodiscard]] Hardness hardness_at(const Curve& curve, Ordinal x, int likely_bits = 48);

}  // namespace fpmath::inline hard
