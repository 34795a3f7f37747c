// The ways in which the learner of paths changes one argument. All is integer arithmetic, on
// ordinals or in MPFR, and so the same in every mode.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline subject {

class ArgumentMoves {
 public:
  /// `range` is in order, and not empty.
  ArgumentMoves(Type type, std::vector<Stretch> range);

  [[nodiscard]] const NumberLine& line() const { return line_; }
  /// The part of the range that holds `x`, or null.
  [[nodiscard]] const Stretch* stretch_of(Ordinal x) const;
  /// A step of 2 to this power, or more, leaves the range.
  [[nodiscard]] int bits() const { return bits_; }

  /// `x` without its fraction.
  [[nodiscard]] Ordinal whole(Ordinal x) const;

  /// `x` plus or minus a whole number, rounded. Its fraction stays, as far as it fits.
  [[nodiscard]] Ordinal shifted(Ordinal x, std::uint32_t amount, bool up) const;
  /// If a comparison's number `from` is `x` or the high half of its bits, whatever the signs: the
  /// value that makes it `to`.
  [[nodiscard]] std::optional<Ordinal> replaced(Ordinal x, Ordinal from, Ordinal to) const;

  /// A value of the range: any, a moderate or a whole one, or one at or near a special number.
  [[nodiscard]] Ordinal fresh(Random& random) const;
  /// A value at a distance of any scale from `x`, which may be outside the range. Often it keeps
  /// the low bits of `x`, or is whole if `x` is.
  [[nodiscard]] Ordinal near(Ordinal x, Random& random) const;
  /// Either of those, or `x` with another sign, exponent or end of its fraction.
  [[nodiscard]] Ordinal changed(Ordinal x, Random& random) const;

 private:
  /// `x` with this magnitude. The bits of an integer count as its magnitude.
  [[nodiscard]] Ordinal with_magnitude(Ordinal x, UInt128 magnitude) const;
  [[nodiscard]] UInt128 magnitude_of(Ordinal x) const;

  NumberLine line_;
  std::vector<Stretch> range_;
  int bits_;
  /// 0 for an integer.
  int fraction_bits_;
  Ordinal one_;
};

/// The sum, wrapped if it overflows: the ordinals of binary128 fill their type.
[[nodiscard]] inline Ordinal stepped(Ordinal x, UInt128 distance, bool up) {
  return static_cast<Ordinal>(static_cast<UInt128>(x) + (up ? distance : -distance));
}

[[nodiscard]] inline UInt128 distance_between(Ordinal a, Ordinal b) {
  return Stretch{std::min(a, b), std::max(a, b)}.width();
}

}  // namespace fpmath::inline subject
