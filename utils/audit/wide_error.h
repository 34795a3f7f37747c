// Errors that a double cannot hold. A verdict's figures are doubles, which are too narrow for the
// absolute error of expl(11000), or for that in ULPs of a binary64 result of 1e300 for 1e-300.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// The figures of `Verdict`, in MPFR's range of exponents.
struct WideError {
  Real ulps;
  Real absolute;
  Real relative;
};

/// Whether a verdict's figure stands for itself, and not for every larger one too.
[[nodiscard]] inline bool is_below_overflow(double figure) {
  return figure < std::numeric_limits<double>::max();
}

/// Whether a verdict's nonzero figure has neither overflowed nor underflowed.
[[nodiscard]] inline bool fits_double(double figure) {
  return std::isnormal(figure) && is_below_overflow(figure);
}

/// Nothing for an integer, for an error that is 0 or infinite, or for one that an exact value of
/// `most_bits` does not show.
[[nodiscard]] std::optional<WideError> wide_error(const Operation& operation, const Case& one,
                                                  Rounding rounding,
                                                  mpfr_prec_t most_bits = 1 << 16);

}  // namespace fpmath::inline audit
