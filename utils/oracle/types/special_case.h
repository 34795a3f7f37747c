// What a function's definition leaves open, or fixes, at particular arguments.
#pragma once

#include <array>

#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath::inline oracle {

/// Which exception flags a call raises.
enum class Raises : std::uint8_t {
  /// Those that its exact value calls for.
  usual,
  /// None, as with `nextup`.
  nothing,
  /// Overflow for an infinite result, and underflow for one below the normal numbers, unless the
  /// arguments are equal: `nextafter`.
  at_the_ends,
  /// Inexact if the result differs from the argument: `rint`. With `exact_without_inexact`, it may.
  if_changed,
  /// Invalid, although an argument is a NaN.
  invalid,
  maybe_invalid,
  anything,
};

/// What holds for one call beyond its exact value.
struct Ruling {
  /// The result may have either sign.
  bool either_sign = false;
  /// If it is a zero, it may.
  bool either_zero = false;
  /// A NaN is right too.
  bool nan_too = false;
  /// In a mode that flushes, the smallest normal number is right for a subnormal one.
  bool may_skip_subnormals = false;
  /// Every result is right.
  bool any_result = false;
  /// It may count as a pole although an argument is infinite.
  bool may_be_pole = false;
  /// Annex F lists the value. That holds wherever an argument is a zero, an infinity or a NaN,
  /// unless it is `unlisted`.
  bool prescribed = false;
  bool unlisted = false;
  Raises raises = Raises::usual;
  /// At a domain error or a pole, errno may be EDOM, ERANGE or as it was.
  bool errno_open = false;
};

struct SpecialCase {
  /// What each argument is among. One that is left out may be anything.
  std::array<Classes, max_arguments> arguments;
  Ruling ruling;
};

}  // namespace fpmath::inline oracle
